"""The fitted map, as a model stores it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedtool.models.spelling import ngrams
from embedtool.runtime.matrix import Matrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Spelling(NamedTuple):
    """A vector for each n-gram, in one byte a value."""

    hashes: np.ndarray  # sorted
    codes: np.ndarray  # n-grams x dimensions, int8
    scales: np.ndarray  # what a code of 1 stands for in each dimension

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """The vector that each word's spelling predicts: zeros if it has no known n-gram, short if they disagree."""
        used, features = without_empty_columns(ngrams.features(words, self.hashes))
        return features @ self.codes[used].astype(np.float32) * self.scales


def without_empty_columns(matrix: Matrix) -> tuple[np.ndarray, "csr_array"]:
    """The columns that have entries, and the matrix of those alone."""
    used, columns = np.unique(matrix.indices, return_inverse=True)
    return used, matrix._replace(indices=columns.astype(np.int32), columns=len(used)).to_scipy()
