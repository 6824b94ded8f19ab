"""Folding in: the topic mixes of new documents."""

from typing import NamedTuple

import numpy as np

from embedtool.kernels.lanes import padded
from embedtool.models.topics import em, mixes
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import zeros


class FoldIn(NamedTuple):
    """Topic mixes for new documents, each by EM on its own with the topics fixed."""

    words: np.ndarray  # p(w|z)^power, as words x padded topics
    prior: np.ndarray
    power: float
    iterations: int
    tolerance: float
    short: int = 0  # documents with up to this many distinct words are fitted by CVB0 instead

    @classmethod
    def of(
        cls,
        topic_words: np.ndarray,
        prior: np.ndarray,
        power: float = 1,
        iterations: int = 100,
        tolerance: float = 1e-3,
    ) -> "FoldIn":
        words = zeros((topic_words.shape[1], padded(len(topic_words))))
        real = np.maximum(topic_words.T, em.FLOOR, out=words[:, : len(topic_words)])
        if power != 1:
            real **= np.float32(power)
        return cls(words, prior.astype(np.float32), power, iterations, tolerance)

    def __call__(self, counts: Matrix) -> np.ndarray:
        topics, width = len(self.prior), self.words.shape[1]
        fitted, prior = zeros((counts.rows, width)), np.pad(self.prior, (0, width - topics))
        fitted[:, :topics] = 1 / topics
        entries, problem = np.diff(counts.indptr), (self.words, prior, self.iterations, self.tolerance, fitted)
        (indptr, indices, data), work = counts.arrays, zeros((2 + self.short, width))
        if len(rows := np.flatnonzero(entries > self.short)):
            mixes.by_em(indptr, indices, data, rows, *problem, self.power, work)
        if len(rows := np.flatnonzero((entries > 0) & (entries <= self.short))):
            mixes.by_leaving_one_out(indptr, indices, data, rows, *problem, work)
        fitted[entries == 0] = prior / prior.sum()
        return fitted[:, :topics]
