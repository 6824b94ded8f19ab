"""What follows each of LDA's sweeps, and when the sweeps stop. Every sweep itself is plain Gibbs sampling."""

from dataclasses import dataclass

import numpy as np

MOST_SWEEPS = 1000  # of a run that stops by itself
_MEASURE_EVERY = 10
_SAMPLE_EVERY = 2  # neighbouring sweeps are too much alike to be worth adding
_MOST_SAMPLES = 100  # of a long run of a given length
_LEAST_GAIN = 0.01  # of log-likelihood per token in ten sweeps; beyond it held-out perplexity gains under 2% more
_LEAST_SAMPLED = 70, 100  # sweeps after the burn-in: a small corpus has noisier samples, and can afford more
_CHEAP_DRAWS = 5e7  # about a second's work
_BURN_IN, _RANDOM_BURN_IN = 30, 200  # clusters only have to mix, while random topics have to form first
_PRIORS_FROM, _RANDOM_PRIORS_FROM = 20, 100


@dataclass(frozen=True)
class Phases:
    """`done` counts finished sweeps. `sweeps` is None if the run stops by itself."""

    sweeps: int | None
    optimize_every: int
    random_start: bool
    tokens: float

    @property
    def burn_in(self) -> int:
        """The sweeps that give no sample."""
        if self.sweeps:
            return self.sweeps // (2 if self.random_start else 3)
        return _RANDOM_BURN_IN if self.random_start else _BURN_IN

    def optimizes(self, done: int) -> bool:
        """Priors that are learnt before the topics have formed hold them back."""
        first = min(_RANDOM_PRIORS_FROM if self.random_start else _PRIORS_FROM, self.burn_in)
        return bool(self.optimize_every) and done >= first and done % self.optimize_every == 0

    @property
    def can_start_broad(self) -> bool:
        """Whether priors that start too broad would be learnt, twice, before the first sample."""
        return not self.random_start and self.burn_in >= _BURN_IN and 0 < 2 * self.optimize_every <= _PRIORS_FROM

    def is_sample(self, done: int) -> bool:
        """The last sweep is always one."""
        every = max(_SAMPLE_EVERY, ((self.sweeps or 0) - self.burn_in) // _MOST_SAMPLES)
        return done > self.burn_in and ((self.sweeps or 0) - done) % every == 0

    def measures(self, done: int) -> bool:
        """Whether the log-likelihood is worked out, which costs up to a sweep's time."""
        return done in (1, self.sweeps) or done % _MEASURE_EVERY == 0 or self.optimizes(done)

    def has_settled(self, done: int, history: list[tuple[int, float]]) -> bool:
        """Whether the log-likelihood has stopped rising, judged over two intervals so that noise matters less."""
        least = self.burn_in + np.clip(_CHEAP_DRAWS / self.tokens, *_LEAST_SAMPLED)
        if self.sweeps or done < least or done % _MEASURE_EVERY:
            return False
        measured = dict(history)
        return measured[done] - measured[done - 2 * _MEASURE_EVERY] < 2 * _LEAST_GAIN
