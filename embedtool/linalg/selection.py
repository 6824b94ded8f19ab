"""A matrix with some of its columns chosen, and its row and column sums. The matrix itself is never copied."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from embedtool.kernels import sparse
from embedtool.linalg.sums import add_up
from embedtool.runtime.engine import Engine, spans_by_load
from embedtool.runtime.matrix import Matrix

_BYTES_PER_ROW = 64  # its sums, and the sorting that deals it to a block
_LEAST_TASK_ENTRIES, _MOST_TASKS = 2**18, 256
_ENTRIES_PER_COLUMN = 12  # in a task, which has to clear and return sums for every column


@dataclass(frozen=True)
class Selection:
    """`kept` lists the chosen columns, and `numbers` gives each column's place among them, or -1.

    The sums are over the chosen columns.
    """

    matrix: Matrix
    kept: np.ndarray
    numbers: np.ndarray
    row_entries: np.ndarray
    row_sums: np.ndarray
    column_entries: np.ndarray
    column_sums: np.ndarray

    @classmethod
    def of(cls, engine: Engine, matrix: Matrix, kept: np.ndarray | None = None) -> Self:
        kept = np.arange(matrix.columns) if kept is None else kept
        numbers = np.full(matrix.columns, -1, np.int32)
        numbers[kept] = np.arange(len(kept))
        numbers = engine.space.share(numbers)
        rows, columns = _all_margins(engine, matrix, numbers, len(kept), entropy=False)
        return cls(matrix, kept, numbers, rows[:, 0], rows[:, 1], columns[:, 0], columns[:, 1])

    def column_entropy(self, engine: Engine) -> np.ndarray:
        """Each chosen column's sum of x ln x."""
        return _all_margins(engine, self.matrix, self.numbers, len(self.kept), entropy=True)[1][:, 2]

    @property
    def filled_rows(self) -> int:
        return int(np.count_nonzero(self.row_entries))

    @property
    def entries(self) -> int:
        return int(self.column_entries.sum())

    @property
    def total(self) -> float:
        return float(self.column_sums.sum())

    def spans(self, entries: float) -> list[slice]:
        """Ranges of rows with about this many chosen entries each."""
        return spans_by_load(np.append(0, self.row_entries.cumsum()), entries)


def bookkeeping_bytes(matrix: Matrix) -> int:
    """The memory that selecting from this matrix and tiling it take, apart from the entries."""
    return _BYTES_PER_ROW * (matrix.rows + matrix.columns)


def _all_margins(
    engine: Engine, matrix: Matrix, numbers: np.ndarray, kept: int, *, entropy: bool
) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = np.zeros((matrix.rows, 2)), np.zeros((kept, 3))
    spans = matrix.spans(max(_LEAST_TASK_ENTRIES, _ENTRIES_PER_COLUMN * kept, matrix.entries / _MOST_TASKS))
    calls = ((matrix.part(span), numbers, kept, entropy) for span in spans)

    def column_parts() -> Iterator[np.ndarray]:
        for span, (row_part, column_part) in zip(spans, engine.map(_margins, calls), strict=True):
            rows[span] = row_part
            yield column_part

    return rows, add_up(engine, columns, column_parts())


def _margins(matrix: Matrix, numbers: np.ndarray, kept: int, entropy: bool) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = np.zeros((matrix.rows, 2)), np.zeros((kept, 3))
    sparse.margins(*matrix.arrays, numbers, entropy, rows, columns)
    return rows, columns
