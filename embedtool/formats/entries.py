"""A matrix as files hold it, an entry at a time in any order, and how it is sorted into rows in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, spans_by_load
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Stash, Workspace

_BYTES_PER_ENTRY = 64  # while a task sorts it
_BYTES_PER_ROW = 32
_RUN = 2**21


class Entries(NamedTuple):
    """int32 `rows` and `columns`, from 0, and float64 `values`."""

    rows: np.ndarray
    columns: np.ndarray
    values: np.ndarray

    @classmethod
    def joined(cls, parts: list["Entries"]) -> "Entries":
        nothing = cls(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


class Run(NamedTuple):
    """Entries sorted by row, from `first` to `last`, and otherwise in the file's order."""

    first: int
    last: int
    entries: int
    stash: Stash


class Unsorted(NamedTuple):
    """A file's matrix. Its size is as the header has it, or else as far as the ids reach."""

    runs: list[Run]
    rows: int
    columns: int
    kind: str = "documents"


def set_aside(engine: Engine, blocks: Iterable[Entries]) -> tuple[list[Run], int]:
    """The entries as runs, and the number of columns that they reach."""
    runs, columns = [], 0
    for entries in engine.map(_by_row, zip(_batches(blocks, _run_size(engine.space)))):
        runs.append(Run(int(entries.rows[0]), int(entries.rows[-1]), len(entries.rows), engine.space.stash(*entries)))
        columns = max(columns, int(entries.columns.max()) + 1)
    return runs, columns


def _run_size(space: Workspace) -> int:
    return min(_RUN, space.task_bytes // _BYTES_PER_ENTRY)


def _batches(blocks: Iterable[Entries], size: int) -> Iterator[list[Entries]]:
    batch, held = [], 0
    for block in blocks:
        batch.append(block)
        if (held := held + len(block.rows)) >= size:
            yield batch
            batch, held = [], 0
    if held:
        yield batch


def _by_row(batch: list[Entries]) -> Entries:
    entries = Entries.joined(batch)
    if (entries.rows[1:] >= entries.rows[:-1]).all():
        return entries
    keys = entries.rows.astype(np.int64) << 32 | np.arange(len(entries.rows))  # far quicker than a stable argsort
    keys.sort()
    keys &= 2**32 - 1
    return Entries(*(array[keys] for array in entries))


def sorted_rows(engine: Engine, matrix: Unsorted, columns: int, name: str) -> Iterator[Matrix]:
    """Consecutive rows, with repeated entries added up and zeros left out."""
    engine.space.reserve(_BYTES_PER_ROW * matrix.rows, f"a matrix of {matrix.rows:,} rows")
    lengths = np.zeros(matrix.rows + 1, np.int64)
    for run in matrix.runs:
        lengths[run.first + 1 : run.last + 2] += np.bincount(run.stash.read()[0] - run.first)
    if (longest := int(lengths.max())) > _run_size(engine.space):
        engine.space.reserve(_BYTES_PER_ENTRY * longest * engine.workers, f"a row of {longest:,} entries")
    lengths[1:] += 1
    parts = spans_by_load(lengths.cumsum(out=lengths), _run_size(engine.space))
    calls = ((matrix.runs, rows, columns, name) for rows in parts)
    return progress.track("sorting", engine.map(_gather, calls), len(parts))


def _gather(runs: list[Run], rows: slice, columns: int, name: str) -> Matrix:
    from scipy.sparse import coo_array

    entries = Entries.joined([_share(run, rows) for run in runs if run.first < rows.stop and run.last >= rows.start])
    sparse = coo_array(
        (entries.values, (entries.rows - rows.start, entries.columns)), (rows.stop - rows.start, columns)
    )
    with np.errstate(over="ignore"):
        matrix = Matrix.from_scipy(sparse.tocsr().astype(np.float32))
    if not np.isfinite(matrix.data).all():
        raise EmbedtoolError(f"{name} repeats an entry, and the sum is too large for float32")
    return matrix


def _share(run: Run, rows: slice) -> Entries:
    arrays = run.stash.read()
    start, stop = np.searchsorted(arrays[0], np.array([rows.start, rows.stop], np.int32))
    return Entries(*(array[start:stop].copy() for array in arrays))  # a view would keep its file open
