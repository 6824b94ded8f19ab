"""Document vectors in which words outside the vocabulary count too."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from embedtool.models.projection import Projection, mean_of
from embedtool.models.spelling.ngrams import MOST_LETTERS
from embedtool.models.spelling.table import Spelling, without_empty_columns
from embedtool.runtime.matrix import Matrix


class SpeltMean(NamedTuple):
    """The mean of a document's word vectors. Counts have a column for each known word, then for each `unseen` one.

    An unseen word has the full weight of a rare one, or none if its spelling gives no vector.
    """

    known: Projection
    spelling: Spelling
    unseen: np.ndarray

    @classmethod
    def of(cls, known: Projection, spelling: Spelling, unseen: Sequence[str]) -> Self:
        return cls(known, spelling, np.array(unseen, f"U{MOST_LETTERS}"))

    def __call__(self, counts: Matrix) -> np.ndarray:
        rows, words = counts.to_scipy(), len(self.known.vectors)
        sums, weights = self.known.sums(Matrix.from_scipy(rows[:, :words]))
        used, unseen = without_empty_columns(Matrix.from_scipy(rows[:, words:]))
        vectors = self.spelling.vectors(self.unseen[used].tolist())
        return mean_of(sums + unseen @ vectors, weights + unseen @ vectors.any(1))
