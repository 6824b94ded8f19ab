"""What each of LDA's sweeps is for: burning in, learning the priors, or giving a sample to average."""

import math
from dataclasses import dataclass

_BURN_IN = 0.65  # of the sweeps
_SAMPLED_FROM = 0.35
_MOST_QUENCHED = 100  # tokens for each word; squaring distorts larger counts for longer than it helps
_LONG_RUN = 60  # sweeps, by a third of which the topics have formed
_SAMPLES = 10
_MEASURE_EVERY = 10
_HOT_ALPHA = 5.0
_HOT_BETA = 0.3  # times the root of a topic's tokens per word
_WARM_BETA = 3.0


@dataclass(frozen=True)
class Phases:
    """Sweeps count from 0. After the burn-in every sweep is plain Gibbs sampling at the current priors.

    A small beta ties each word to the topics that it happens to have, so the burn-in starts with raised priors and lets
    them fall. With fixed priors and few tokens a word, one sweep then squares p(w|z) to clear the stray counts.
    Learnt priors start broad, and need only a mild raise. A run from an earlier model has no burn-in.
    """

    sweeps: int
    optimize_every: int
    fresh: bool
    tokens_per_word: float
    topics: int

    @property
    def _burn_in(self) -> int:
        return int(_BURN_IN * self.sweeps)

    def raised(self, sweep: int, beta: float) -> tuple[float, float]:
        """The factors on alpha and beta."""
        if not self.fresh or sweep >= self._burn_in:
            return 1.0, 1.0
        heat = 1 - sweep / self._burn_in
        hot_beta = max(_HOT_BETA * math.sqrt(self.tokens_per_word / self.topics) / beta, 1.0)
        return (1.0, min(_WARM_BETA, hot_beta) ** heat) if self.optimize_every else (_HOT_ALPHA**heat, hot_beta**heat)

    def quenches(self, sweep: int) -> bool:
        suits = self.fresh and not self.optimize_every and self.sweeps >= 20 and self.tokens_per_word < _MOST_QUENCHED
        return suits and sweep == self._burn_in

    def optimizes(self, sweep: int) -> bool:
        settled = sweep >= (self._burn_in if self.fresh else 0)
        return bool(self.optimize_every) and settled and (sweep + 1) % self.optimize_every == 0

    def is_sample(self, sweep: int) -> bool:
        """In a long run with fixed priors the late burn-in counts too: its softer topics predict new text better."""
        early = not self.optimize_every and self.sweeps >= _LONG_RUN
        first = int(_SAMPLED_FROM * self.sweeps) if early else self._burn_in
        taken_later, off_beat = divmod(self.sweeps - 1 - sweep, max((self.sweeps - first) // _SAMPLES, 1))
        return sweep >= first and not off_beat and taken_later < _SAMPLES and not self.quenches(sweep)

    def measures(self, sweep: int) -> bool:
        """Whether the log-likelihood is worked out, which costs up to a sweep's time."""
        return sweep in (0, self.sweeps - 1) or (sweep + 1) % _MEASURE_EVERY == 0 or self.optimizes(sweep)
