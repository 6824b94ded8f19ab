"""The order in which GloVe, pLSA and LDA visit the tiles of a matrix.

Rows and columns are each cut into P blocks, P a power of two. Diagonal d holds the tiles (i, i XOR d), which share no
row and no column, and a pass is all P diagonals. Because of the XOR, `span` consecutive diagonals fall apart into
P / span independent squares of span x span tiles, each a group of row blocks against a group of column blocks. Workers
take whole squares. Every block meets its tiles in the same order whatever the span, so the span can follow the number
of workers without changing a byte.
"""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

_GROUPS_PER_WORKER = 4  # so that a worker whose next square is not ready can take another


class Square(NamedTuple):
    """These row blocks against these column blocks."""

    rows: slice
    columns: slice


class Stage(NamedTuple):
    """Turns `start` to `stop` of a pass that takes diagonal t XOR `shift` at its turn t. Training can stop after it."""

    span: int
    shift: int
    start: int
    stop: int

    def first_squares(self, blocks: int) -> list[Square]:
        """The squares of the first `span` turns, which can all run at the same time."""
        across = (self.start ^ self.shift) // self.span * self.span
        return [
            Square(slice(row, row + self.span), slice(row ^ across, (row ^ across) + self.span))
            for row in range(0, blocks, self.span)
        ]


def power_of_two(at_least: float) -> int:
    return 1 << max(math.ceil(at_least) - 1, 0).bit_length()


def stages(blocks: int, workers: int, pauses: float, shift: int, done: int, *, in_step: bool) -> Iterator[Stage]:
    """The rest of a pass that has at least `pauses` stages, after its first `done` turns.

    Workers that keep `in_step`, as on a cluster, get a square each in a stage, or a few if they cannot share evenly.
    """
    one_each = workers == 1 or (in_step and workers.bit_count() == 1)
    span = max(blocks // power_of_two(max(workers if one_each else _GROUPS_PER_WORKER * workers, pauses)), 1)
    length = span if in_step else max(blocks // power_of_two(pauses), 1)
    while done < blocks:
        if done % span:  # a run that resumes on fewer workers takes smaller squares, until it is aligned with its own
            stage = Stage(done & -done, shift, done, done + (done & -done))
        else:
            stage = Stage(span, shift, done, (done // length + 1) * length)
        yield stage
        done = stage.stop


@functools.lru_cache(maxsize=64)
def order(span: int, shift: int) -> np.ndarray:
    """The row block, column block and turn of each tile of a square, all counted from the square's own first.

    They go quadrant by quadrant at every scale, so that each level of cache sees blocks used again.
    """
    position = np.arange(span * span)
    row, turn = np.zeros_like(position), np.zeros_like(position)
    for bit in range(span.bit_length() - 1):
        row |= (position >> 2 * bit & 1) << bit
        turn |= (position >> 2 * bit + 1 & 1) << bit
    return np.column_stack([row, row ^ turn ^ shift, turn])


def efficiency(tile_loads: np.ndarray, workers: int) -> float:
    """The most of the workers' time that a pass can use: it lasts as long as its longest chain of dependent tiles."""
    rows = np.arange(len(tile_loads))
    row_ends, column_ends = np.zeros((2, len(rows)))
    for diagonal in range(len(rows)):
        columns = rows ^ diagonal
        column_ends[columns] = row_ends = np.maximum(row_ends, column_ends[columns]) + tile_loads[rows, columns]
    return min(float(tile_loads.sum() / (row_ends.max() * workers)), 1.0)
