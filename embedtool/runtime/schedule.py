"""The order in which GloVe, pLSA and LDA visit the tiles of a matrix.

Rows and columns are each cut into P blocks, P a power of two. Diagonal d holds the tiles (i, i XOR d), which share no
row and no column, and a pass is all P diagonals. Because of the XOR, `span` consecutive diagonals fall apart into
P / span independent squares of span x span tiles. Those squares are the tasks. Every block meets its tiles in the same
order whatever the span, so the span can follow the number of workers without changing a byte.
"""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np


class Square(NamedTuple):
    """A task: these row blocks against these column blocks.

    `order` lists each tile's row block, column block and turn, all counted from the square's own first.
    """

    rows: slice
    columns: slice
    order: np.ndarray


class Step(NamedTuple):
    """Squares that can run at the same time, and the diagonals that are done after them."""

    squares: list[Square]
    done: int


def widest_span(blocks: int, workers: int, steps: float) -> int:
    """The span that keeps every worker busy and cuts a pass into at least `steps` steps."""
    evenly_shared = workers.bit_count() == 1
    tasks = max(workers if evenly_shared else 4 * workers, steps)
    return max(blocks // power_of_two(tasks), 1)


def power_of_two(at_least: float) -> int:
    return 1 << max(int(np.ceil(at_least)) - 1, 0).bit_length()


def steps(blocks: int, widest: int, shift: int, done: int = 0) -> Iterator[Step]:
    """The rest of a pass that takes diagonal t XOR `shift` at its turn t."""
    while done < blocks:
        span = min(widest, done & -done or widest)  # a run that resumes on fewer workers first has to get in step
        far, near = divmod(done ^ shift, span)
        squares = [
            Square(_blocks(group, span), _blocks(group ^ far, span), _order(span, near))
            for group in range(blocks // span)
        ]
        done += span
        yield Step(squares, done)


def efficiency(tile_loads: np.ndarray, workers: int) -> float:
    """The share of the workers' time that a pass can use, given each tile's load and no cost for moving data."""
    blocks, elapsed = len(tile_loads), 0.0
    for step in steps(blocks, widest_span(blocks, workers, 1), 0):
        busy = np.zeros(workers)
        for square in step.squares:
            busy[busy.argmin()] += tile_loads[square.rows, square.columns].sum()
        elapsed += busy.max()
    return float(tile_loads.sum() / (elapsed * workers))


def _blocks(group: int, span: int) -> slice:
    return slice(group * span, (group + 1) * span)


@functools.lru_cache(maxsize=64)
def _order(span: int, shift: int) -> np.ndarray:
    """A square's tiles, quadrant by quadrant at every scale, so that each level of cache sees blocks used again."""
    position = np.arange(span * span)
    row, turn = np.zeros_like(position), np.zeros_like(position)
    for bit in range(span.bit_length() - 1):
        row |= (position >> 2 * bit & 1) << bit
        turn |= (position >> 2 * bit + 1 & 1) << bit
    return np.column_stack([row, row ^ turn ^ shift, turn])
