"""Reading a table of counts, n_dk or n_wk, in ranges of rows on the engine."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.kernels.sparse import add_to_dense
from embedtool.models.lda.priors import Histogram
from embedtool.models.lda.samplers import Sampler
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix

_BYTES_PER_CELL = 16  # of a row that is listed as a sparse matrix, with its temporaries


class Table(NamedTuple):
    """A sampler's table, with `size` rows to a block. `pseudo_counts` is a table of the part that is not tokens."""

    sampler: Sampler
    size: int
    counts: np.ndarray
    pseudo_counts: np.ndarray | None = None

    def tokens(self, positions: np.ndarray) -> Matrix:
        """The tokens of these rows in each topic."""
        counts = self.sampler.counts(self.counts, self.size, positions)
        if self.pseudo_counts is None:
            return counts
        pseudo_counts = self.sampler.counts(self.pseudo_counts, self.size, positions)
        return Matrix.from_scipy(counts.to_scipy() - pseudo_counts.to_scipy())

    def histogram(self, engine: Engine) -> Histogram:
        return Histogram.joined(engine.map(_histogram, [(self, rows) for rows in self._spans(engine)]))

    def added_to(self, engine: Engine, sums: np.ndarray) -> np.ndarray:
        """Add the counts, pseudo-counts included, to an array of all blocks' rows x topics."""
        return engine.update(_add_counts, [sums], [([rows], (self, rows)) for rows in self._spans(engine)])[0]

    def listed(self, engine: Engine, positions: np.ndarray, numbers: np.ndarray) -> Iterator[Matrix]:
        """The tokens of these rows, in parts, with topic k in column `numbers[k]`."""
        parts = self._spans(engine, len(positions))
        return engine.map(_renumbered, ((self, positions[rows], numbers) for rows in parts))

    def _spans(self, engine: Engine, rows: int | None = None) -> list[slice]:
        return engine.shares(rows or len(self.counts) * self.size, _BYTES_PER_CELL * self.sampler.width)


def _histogram(table: Table, rows: slice) -> Histogram:
    return Histogram.of(table.tokens(np.arange(rows.start, rows.stop)))


def _add_counts(sums: np.ndarray, table: Table, rows: slice) -> None:
    add_to_dense(*table.sampler.counts(table.counts, table.size, np.arange(rows.start, rows.stop)).arrays, sums)


def _renumbered(table: Table, positions: np.ndarray, numbers: np.ndarray) -> Matrix:
    counts = table.tokens(positions)
    indices = numbers[counts.indices]
    order = np.argsort(counts.row_numbers() * len(numbers) + indices)
    return Matrix(counts.indptr, indices[order].astype(np.int32), counts.data[order], len(numbers))
