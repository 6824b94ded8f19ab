"""Compare two tools' co-occurrence cells, and compute GloVe's cost from saved parameters."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from .corpus import MIN_COUNT
from .folders import read_entries, read_lines
from .objectives import products
from .table import Figures, verdict

WINDOW = 15
X_MAX = 10
POWER = 0.75
COUNT_OPTIONS = ("--tokenizer", "whitespace", "--min-count", MIN_COUNT, "--window", WINDOW)


@dataclass(frozen=True)
class Cells:
    """A word-word matrix as coordinates."""

    words: list[str]
    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def load(cls, counts: Path) -> "Cells":
        """Read one of our counts folders."""
        return cls(read_lines(counts / "vocab.txt"), *read_entries(counts / "cooccurrence"))

    def matrix(self) -> csr_array:
        """The matrix with its words in alphabetical order, which is the same for every tool."""
        rank = np.argsort(sorted(range(len(self.words)), key=self.words.__getitem__)).astype(np.int32)
        return csr_array((self.values, (rank[self.rows], rank[self.columns])), shape=(len(rank), len(rank)))

    def compare(self, other: "Cells") -> Figures:
        """Whether both hold the same cells, and the largest relative difference between their values."""
        ours, theirs = self.matrix(), other.matrix()
        same_places = np.array_equal(ours.indptr, theirs.indptr) and np.array_equal(ours.indices, theirs.indices)
        if sorted(self.words) != sorted(other.words) or not same_places:
            return {"same cells": verdict(False)}
        return {"same cells": verdict(True), "worst difference": float(np.abs(ours.data / theirs.data - 1).max())}


@dataclass(frozen=True)
class Parameters:
    """A GloVe model's two sets of vectors and biases."""

    words: list[str]
    center: np.ndarray
    context: np.ndarray
    center_biases: np.ndarray
    context_biases: np.ndarray

    @classmethod
    def load(cls, model: Path) -> "Parameters":
        """Read one of our GloVe folders."""
        names = ("center_vectors", "context_vectors", "center_biases", "context_biases")
        return cls(read_lines(model / "vocab.txt"), *(np.load(model / f"{name}.npy") for name in names))

    def cost(self, cells: Cells) -> float:
        """The mean of f(x) (w . c + b_w + b_c - log x)^2 / 2 over cells that have this model's word order."""
        fitted = products(cells.rows, cells.columns, self.center, self.context)
        fitted += self.center_biases[cells.rows] + self.context_biases[cells.columns]
        weights = np.minimum(1, cells.values / X_MAX) ** POWER
        return float(np.mean(weights * (fitted - np.log(cells.values)) ** 2) / 2)
