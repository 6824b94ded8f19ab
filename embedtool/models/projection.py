"""Document vectors as weighted sums of word vectors."""

from typing import NamedTuple, Self

import numpy as np

from embedtool.kernels.lanes import padded
from embedtool.linalg.products import project
from embedtool.linalg.weighting import Weighting
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import zeros

_COMMON_WORD = 1e-3  # Arora, Liang and Ma (2017): a word with share p of the corpus weighs a / (a + p)


class Projection(NamedTuple):
    """Weighted counts times word vectors, with each dimension then scaled."""

    weighting: Weighting
    vectors: np.ndarray  # padded to lanes
    scale: np.ndarray
    mean: bool

    @classmethod
    def of(cls, weighting: Weighting, word_vectors: np.ndarray, scale: np.ndarray, *, mean: bool = False) -> Self:
        vectors = zeros((len(word_vectors), padded(len(scale))))
        vectors[:, : len(scale)] = word_vectors
        return cls(weighting, vectors, scale, mean)

    @classmethod
    def mean_of_words(cls, word_vectors: np.ndarray, counts: np.ndarray) -> Self:
        """The mean of a document's word vectors, in which frequent words count for less."""
        weights = _COMMON_WORD / (_COMMON_WORD + counts / max(counts.sum(), 1))
        scale = np.ones(word_vectors.shape[1], np.float32)
        return cls.of(Weighting.stored("count", weights), word_vectors, scale, mean=True)

    def __call__(self, counts: Matrix) -> np.ndarray:
        return mean_of(*self.sums(counts)) if self.mean else self.sums(counts)[0]

    def sums(self, counts: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """Each document's weighted sum of vectors, and the sum of its weights."""
        weighted = self.weighting.apply(counts)
        sums = project(weighted, self.vectors)[:, : len(self.scale)] * self.scale
        return sums, np.bincount(weighted.row_numbers(), weighted.data, counts.rows)


def mean_of(sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The sums over their weights, in place. A document with no weight keeps its zeros."""
    sums /= np.where(weights > 0, weights, 1)[:, None]
    return sums
