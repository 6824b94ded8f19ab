"""LDA's joint likelihood and its Dirichlet priors, from how often each count occurs."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from embedtool.linalg.selection import Selection
from embedtool.models.iterative import WarmStart
from embedtool.models.lda.fitted import LdaModel
from embedtool.models.lda.settings import LdaSettings
from embedtool.runtime.matrix import Matrix

_COMMON = 32  # counts below this are binned; larger ones are few enough to list
_STEPS = 10  # of Minka's iteration; the next update carries on from there
# The first alpha sums to half a document's mean length, up to a limit, and no topic's is large.
# Random topics need broad mixes to form. Clusters have formed, and broad mixes that stayed would blur them.
_ALPHA_SUM_PER_TOKEN, _LARGEST_ALPHA = 0.5, 0.5
_LARGEST_ALPHA_SUM, _LARGEST_RANDOM_ALPHA_SUM = 1.0, 50.0
# Yet a few sweeps at broader priors let tokens leave their document's cluster, which otherwise takes hundreds.
_BROAD_ALPHA, _BROAD_ALPHA_SUM = 0.1, 10.0
_BROAD_BETA = 0.03  # with more, the topics agree less with people's labels
_BROAD_BETA_SHARE = 0.07  # of a topic's tokens, at most; with more, small topics die
_LEAST_PRIOR, _MOST_PRIOR = 1e-5, 1e3
_DIGAMMA_SHIFT = 8  # from here up, four terms of the series are right to 1e-11
_log_gamma = np.vectorize(math.lgamma, [float])  # SciPy's takes longer to import than these few values take


def first_priors(
    settings: LdaSettings, counts: Selection, warm_start: WarmStart | None, *, random_start: bool, breadth: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's alpha, and beta: the user's, else those of an earlier model if they go on being learnt.

    A `breadth` from 0 to 1 moves the defaults towards the broad priors.
    """
    topics, beta = settings.topics, settings.beta
    limit = _LARGEST_RANDOM_ALPHA_SUM if random_start else _LARGEST_ALPHA_SUM
    each = min(min(_ALPHA_SUM_PER_TOKEN * counts.total / counts.filled_rows, limit) / topics, _LARGEST_ALPHA)
    each += breadth * max(min(_BROAD_ALPHA, _BROAD_ALPHA_SUM / topics) - each, 0)
    alpha = np.full(topics, settings.alpha or each)
    if "beta" not in settings.given:
        beta += breadth * max(min(_BROAD_BETA, _BROAD_BETA_SHARE * counts.total / topics / len(counts.kept)) - beta, 0)
    if warm_start and settings.optimize_every and isinstance(earlier := warm_start.model, LdaModel):
        alpha = alpha if settings.alpha else earlier.alpha.copy()
        beta = beta if "beta" in settings.given else earlier.figure("beta")
    return alpha, np.array([beta])


class Histogram(NamedTuple):
    """Among counts that are not zero, `counts[i]` occurs `times[i]` times in topic `topics[i]`."""

    topics: np.ndarray
    counts: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, table: Matrix) -> Self:
        counts = table.data.astype(np.int64)
        large = np.flatnonzero(counts >= _COMMON)
        bins = np.bincount(np.minimum(counts, _COMMON) * table.columns + table.indices)[: _COMMON * table.columns]
        filled = np.flatnonzero(bins)
        small = cls(filled % table.columns, filled // table.columns, bins[filled])
        return cls.joined([small, cls(table.indices[large], counts[large], np.ones(len(large), np.int64))])

    @classmethod
    def of_values(cls, values: np.ndarray) -> Self:
        counts, times = np.unique(values[values > 0].astype(np.int64), return_counts=True)
        return cls(np.zeros_like(counts), counts, times)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """The sum of histograms, in an order that does not depend on how it was divided."""
        topics, counts, times = (np.concatenate(column).astype(np.int64) for column in zip(*parts, strict=True))
        keys, inverse = np.unique(topics << 40 | counts, return_inverse=True)
        return cls(keys >> 40, keys & (2**40 - 1), np.bincount(inverse, times, len(keys)))

    def pooled(self) -> "Histogram":
        """The same counts, as if of one topic."""
        return Histogram.joined([self._replace(topics=np.zeros_like(self.topics))])

    def log_rising(self, prior: np.ndarray) -> float:
        """The sum over all counts n of ln Gamma(n + prior) - ln Gamma(prior)."""
        return float(self.times @ (_log_gamma(self.counts + prior[self.topics]) - _log_gamma(prior)[self.topics]))

    def slopes(self, prior: np.ndarray) -> np.ndarray:
        """The derivative of `log_rising` by each topic's prior."""
        terms = self.times * (_digamma(self.counts + prior[self.topics]) - _digamma(prior)[self.topics])
        return np.bincount(self.topics, terms, len(prior))


class Evidence(NamedTuple):
    """All that the likelihood depends on: histograms of n_dk, n_d, n_wk and n_k, and the number of words."""

    document_topics: Histogram
    lengths: Histogram
    word_topics: Histogram
    sizes: Histogram
    words: int

    def log_likelihood(self, alpha: np.ndarray, beta: np.ndarray) -> float:
        """ln p(words, topics | alpha, beta), as in Griffiths and Steyvers (2004). `beta` has one element."""
        documents = self.document_topics.log_rising(alpha) - self.lengths.log_rising(alpha.sum(keepdims=True))
        return documents + self.word_topics.log_rising(beta) - self.sizes.log_rising(self.words * beta)

    def better_priors(self, alpha: np.ndarray, beta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Steps of Minka's fixed-point iteration, none of which lowers the likelihood."""
        for _ in range(_STEPS):
            alpha = alpha * self.document_topics.slopes(alpha) / self.lengths.slopes(alpha.sum(keepdims=True))
            beta = beta * self.word_topics.slopes(beta) / (self.words * self.sizes.slopes(self.words * beta))
            alpha, beta = (prior.clip(_LEAST_PRIOR, _MOST_PRIOR) for prior in (alpha, beta))
        return alpha, beta


def _digamma(values: np.ndarray) -> np.ndarray:
    """psi(x) = psi(x + 1) - 1 / x, until the asymptotic series holds. Importing SciPy's would take longer."""
    shifted = values + _DIGAMMA_SHIFT
    square = 1 / shifted**2
    series = (
        np.log(shifted) - 0.5 / shifted - square * (1 / 12 - square * (1 / 120 - square * (1 / 252 - square / 240)))
    )
    return series - sum(1 / (values + step) for step in range(_DIGAMMA_SHIFT))
