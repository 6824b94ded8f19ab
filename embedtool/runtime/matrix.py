"""The sparse matrix that every layer passes around."""

from typing import Any, NamedTuple

import numpy as np

from embedtool.runtime.engine import spans_by_load


class Matrix(NamedTuple):
    """Compressed sparse rows: int64 `indptr`, int32 `indices` rising within each row, float32 `data`.

    A range of rows shares `indices` and `data` with the whole, so its `indptr` need not start at 0.
    """

    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray
    columns: int

    @property
    def rows(self) -> int:
        return len(self.indptr) - 1

    @property
    def entries(self) -> int:
        return int(self.indptr[-1] - self.indptr[0])

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The three arrays, as kernels take them."""
        return self.indptr, self.indices, self.data

    def row_numbers(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(self.rows), np.diff(self.indptr))

    def part(self, rows: slice) -> "Matrix":
        return self._replace(indptr=self.indptr[rows.start : rows.stop + 1])

    def take(self, rows: np.ndarray) -> "Matrix":
        """A copy of these rows."""
        starts = self.indptr[rows]
        lengths = self.indptr[rows + 1] - starts
        indptr = np.append(0, lengths.cumsum())
        entries = np.repeat(starts - indptr[:-1], lengths) + np.arange(indptr[-1])
        return Matrix(indptr, self.indices[entries], self.data[entries], self.columns)

    def compact(self) -> "Matrix":
        """The same rows, with no entries of other rows before or after them."""
        first, last = self.indptr[0], self.indptr[-1]
        return Matrix(self.indptr - first, self.indices[first:last], self.data[first:last], self.columns)

    def spans(self, load: float, per_row: int = 0) -> list[slice]:
        """Ranges of rows with about `load` entries each, a row itself counting as `per_row` entries."""
        return spans_by_load(self.indptr - self.indptr[0] + per_row * np.arange(self.rows + 1), load)

    def to_scipy(self) -> Any:
        """A SciPy array of these rows. It may copy them, so take a `part` of a large matrix first."""
        from scipy.sparse import csr_array

        indptr, indices, data, columns = self.compact()
        return csr_array(
            (data, indices, indptr.astype(np.int32) if len(data) < 2**31 else indptr), (self.rows, columns)
        )

    @classmethod
    def from_scipy(cls, sparse: Any) -> "Matrix":
        rows = sparse.tocsr()
        rows.sum_duplicates()
        rows.eliminate_zeros()
        arrays = zip((rows.indptr, rows.indices, rows.data), (np.int64, np.int32, np.float32), strict=True)
        indptr, indices, data = (array.astype(dtype, copy=False) for array, dtype in arrays)
        return cls(indptr, indices, data, rows.shape[1])


def has_fractions(values: np.ndarray) -> bool:
    """Whether these entries are weights and not counts."""
    return bool((values != np.floor(values)).any())


def falling_order(counts: np.ndarray) -> np.ndarray:
    """The places of whole numbers from largest to smallest, and of equal ones from first to last.

    One number holds both keys, since NumPy sorts values far faster than indexes.
    """
    return np.sort(np.arange(len(counts)) - counts.astype(np.int64) * len(counts)) % max(len(counts), 1)
