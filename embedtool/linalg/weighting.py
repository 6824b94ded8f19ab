"""How counts are weighted before a decomposition or a cosine."""

from typing import NamedTuple, Self

import numpy as np

from embedtool.kernels import sparse
from embedtool.linalg.selection import Selection
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix

_SCHEMES = {
    "count": sparse.COUNT,
    "tfidf": sparse.ONE_PLUS_LOG,
    "log-entropy": sparse.LOG_OF_ONE_PLUS,
    "ppmi": sparse.PPMI,
}
_CONTEXT_SMOOTHING = 0.75


class Weighting(NamedTuple):
    """A scheme with a weight for each chosen column. `numbers` gives each column's place among those, or -1."""

    name: str
    numbers: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, engine: Engine, name: str, counts: Selection) -> Self:
        documents, totals = counts.filled_rows, np.maximum(counts.column_sums, np.finfo(float).tiny)
        if name == "tfidf":
            weights = inverse_document_frequency(counts.column_entries, documents)
        elif name == "log-entropy":
            entropy = np.log(totals) - counts.column_entropy(engine) / totals
            weights = np.clip(1 - entropy / np.log(documents + 1), 0, 1)
        elif name == "ppmi":
            smoothed = totals**_CONTEXT_SMOOTHING
            weights = smoothed.sum() / smoothed
        else:
            weights = np.ones(len(totals))
        return cls(name, counts.numbers, weights)

    @classmethod
    def stored(cls, name: str, weights: np.ndarray) -> Self:
        """The weighting of a model, for counts in the model's own vocabulary."""
        return cls(name, np.arange(len(weights), dtype=np.int32), weights)

    def apply(self, counts: Matrix) -> Matrix:
        indptr = np.zeros(counts.rows + 1, np.int64)
        indices, data = np.empty(counts.entries, np.int32), np.empty(counts.entries, np.float32)
        sparse.weigh(*counts.arrays, self.numbers, _SCHEMES[self.name], self.weights, indptr, indices, data)
        for array in (indices, data):
            array.resize(indptr[-1], refcheck=False)
        return Matrix(indptr, indices, data, len(self.weights))


def inverse_document_frequency(documents_with_word: np.ndarray, documents: int) -> np.ndarray:
    return np.log((1 + documents) / (1 + documents_with_word)) + 1
