"""A matrix made of the rows of an old one and a new one, which is how `add` brings a model up to date."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.kernels.types import Floats, FloatsOut, Ints, IntsOut, Longs, LongsOut
from embedtool.runtime.compiler import kernel
from embedtool.runtime.engine import Engine, Output, spans_by_load
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Workspace
from embedtool.store.draft import Rows

ABSENT = -1
_TASK_ENTRIES = 2**19  # few enough that a task's rows are still in the cache when they are written
_ENTRY_BYTES = 8


class Source(NamedTuple):
    """A matrix, and the row of it that goes into each row of the result, or ABSENT."""

    matrix: Matrix
    rows: np.ndarray

    def lengths(self) -> np.ndarray:
        return np.append(np.diff(self.matrix.indptr), 0)[self.rows]  # ABSENT takes the last


def merged_rows(engine: Engine, old: Source, new: Source, columns: np.ndarray | None = None) -> Iterator[Rows]:
    """The result's rows. `columns` renumbers the old matrix's columns in the same order, and drops the ABSENT ones."""
    space = engine.space
    columns = space.share(np.arange(old.matrix.columns, dtype=np.int32) if columns is None else columns)
    load = np.append(0, (old.lengths() + new.lengths() + 1).cumsum())
    calls = (
        (
            space,
            *(Source(matrix, rows[span]) for matrix, rows in (old, new)),
            columns,
            load[span.stop] - load[span.start],
        )
        for span in spans_by_load(load, min(_TASK_ENTRIES, space.task_bytes // _ENTRY_BYTES))
    )
    return engine.map(_merge, calls)


def spread_rows(engine: Engine, source: Source) -> Iterator[Rows]:
    """One matrix's rows in their places, with empty ones between."""
    return merged_rows(engine, source, source._replace(rows=np.full_like(source.rows, ABSENT)))


def merge_dense(
    engine: Engine, out: np.ndarray, old: np.ndarray, new: np.ndarray, old_rows: np.ndarray, new_rows: np.ndarray
) -> None:
    spans = engine.shares(len(out), out[0].nbytes)
    engine.run(_take_rows, [(Output(out[rows]), old, new, old_rows[rows], new_rows[rows]) for rows in spans])


def _take_rows(out: np.ndarray, old: np.ndarray, new: np.ndarray, old_rows: np.ndarray, new_rows: np.ndarray) -> None:
    old.take(old_rows, 0, out, mode="clip")
    out[new_rows != ABSENT] = new[new_rows[new_rows != ABSENT]]


def _merge(space: Workspace, old: Source, new: Source, columns: np.ndarray, room: int) -> Rows:
    lengths, indices, data = np.empty(len(old.rows), np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
    used = _merge_rows(*old.matrix.arrays, old.rows, columns, *new.matrix.arrays, new.rows, lengths, indices, data)
    return Rows(lengths, space.hand_over(indices[:used], data[:used]))


@kernel
def _merge_rows(
    old_indptr: Longs,
    old_indices: Ints,
    old_data: Floats,
    old_rows: Ints,
    columns: Ints,
    new_indptr: Longs,
    new_indices: Ints,
    new_data: Floats,
    new_rows: Ints,
    lengths: LongsOut,
    indices: IntsOut,
    data: FloatsOut,
) -> int:
    """Copy each old row, then work the new one into it from the end, so that only what follows a new entry moves."""
    used = 0
    for row in range(len(lengths)):
        first, old, new = used, old_rows[row], new_rows[row]
        if old != ABSENT:
            for entry in range(np.uint64(old_indptr[old]), np.uint64(old_indptr[old + 1])):
                column = columns[np.uint32(old_indices[entry])]
                indices[np.uint64(used)], data[np.uint64(used)] = column, old_data[entry]
                used += column != ABSENT
        if new != ABSENT:
            unmoved, start = used, new_indptr[new]
            used += new_indptr[new + 1] - start
            for entry in range(new_indptr[new + 1] - 1, start - 1, -1):
                earlier = entry - start  # new entries that are yet to be placed before this one
                while unmoved > first and indices[unmoved - 1] > new_indices[entry]:
                    indices[unmoved + earlier], data[unmoved + earlier] = indices[unmoved - 1], data[unmoved - 1]
                    unmoved -= 1
                indices[unmoved + earlier], data[unmoved + earlier] = new_indices[entry], new_data[entry]
        lengths[row] = used - first
    return used
