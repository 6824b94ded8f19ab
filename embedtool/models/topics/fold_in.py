"""Folding in: the topic mixes of new documents."""

from typing import NamedTuple

import numpy as np

from embedtool.kernels.lanes import padded
from embedtool.models.topics import em
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import zeros


class FoldIn(NamedTuple):
    """Topic mixes for new documents, each by EM on its own with the topics fixed."""

    words: np.ndarray  # p(w|z)^power, as words x padded topics
    prior: np.ndarray
    power: float
    iterations: int
    tolerance: float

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
        mixes, prior = zeros((counts.rows, width)), np.pad(self.prior, (0, width - topics))
        mixes[:, :topics] = 1 / topics
        em.fold_in(
            *counts.arrays, self.words, prior, self.power, self.iterations, self.tolerance, mixes, zeros((2, width))
        )
        mixes[np.diff(counts.indptr) == 0] = prior / prior.sum()
        return mixes[:, :topics]
