"""LDA's joint likelihood and its Dirichlet priors, from how often each count occurs."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from embedtool.runtime.matrix import Matrix

_COMMON = 32  # counts below this are binned; larger ones are few enough to list
_STEPS = 10
_LEAST_PRIOR, _MOST_PRIOR = 1e-5, 1e3
_log_gamma = np.vectorize(math.lgamma, [float])  # SciPy's takes longer to import than these few values take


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
    from scipy.special import digamma

    return digamma(values)
