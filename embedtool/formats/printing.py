"""Writing numbers as text that reads back as the same float32."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.kernels import decimals
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.matrix import Matrix

_BLOCK = 2**17
_BYTES_PER_NUMBER = 128  # its text, and the copies of it that joining lines makes
_NUMBERS_PER_LABEL = 4


class Table(NamedTuple):
    """Labelled rows to write. `heading` names the labels, and `column` a dimension."""

    labels: Iterator[str]
    vectors: np.ndarray
    heading: str
    column: str


def _block_size(engine: Engine) -> int:
    return max(min(_BLOCK, engine.space.task_bytes // _BYTES_PER_NUMBER), 1)


def blocks(engine: Engine, vectors: np.ndarray) -> Iterator[np.ndarray]:
    parts = spans(len(vectors), _block_size(engine) // (vectors.shape[1] + _NUMBERS_PER_LABEL))
    return progress.track("writing", (vectors[rows] for rows in parts), len(parts))


def labelled_blocks(
    engine: Engine, labels: Iterator[str], vectors: np.ndarray
) -> Iterator[tuple[list[str], np.ndarray]]:
    return ((list(itertools.islice(labels, len(block))), block) for block in blocks(engine, vectors))


def number_lines(engine: Engine, vectors: np.ndarray, separator: str) -> Iterator[bytes]:
    return engine.map(_numbers, ((block, separator) for block in blocks(engine, vectors)))


def labelled_lines(engine: Engine, labels: Iterator[str], vectors: np.ndarray, separator: str) -> Iterator[bytes]:
    return engine.map(_labelled, ((*block, separator) for block in labelled_blocks(engine, labels, vectors)))


def entry_lines(engine: Engine, matrix: Matrix, *, by_row: bool) -> Iterator[bytes]:
    """A line for each entry, or for each row: see `decimals.write_entries`."""
    parts = matrix.spans(_block_size(engine), per_row=1)
    calls = ((matrix.part(rows), rows.start, by_row) for rows in parts)
    return progress.track("writing", engine.map(_entries, calls), len(parts))


def _numbers(block: np.ndarray, separator: str) -> bytes:
    out = np.empty(decimals.WIDEST * block.size, np.uint8)
    return out[: decimals.write_rows(block, ord(separator), out)].tobytes()


def _labelled(labels: list[str], block: np.ndarray, separator: str) -> bytes:
    lines = _numbers(block, separator).splitlines(keepends=True)
    return b"".join([(label + separator).encode() + line for label, line in zip(labels, lines, strict=True)])


def _entries(matrix: Matrix, first: int, by_row: bool) -> bytes:
    out = np.empty(decimals.WIDEST * (3 * matrix.entries + matrix.rows), np.uint8)
    return out[: decimals.write_entries(*matrix.arrays, first, by_row, out)].tobytes()
