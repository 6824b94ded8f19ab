"""Products of a long basis with a block of WIDTH vectors, which are too thin for BLAS to do at full speed.

The basis is blocks x coordinates x WIDTH. A WIDTH x WIDTH matrix stays in registers, as four groups of four rows.
"""

import numpy as np

from embedtool.kernels.lanes import WIDTH, Lanes, load, splat, store
from embedtool.kernels.types import Floats2, Floats2Out, Floats3
from embedtool.runtime.compiler import inline, kernel

Four = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def _add_outer(rows: Four, factors: np.ndarray, at: int, values: Lanes) -> Four:
    a, b, c, d = rows
    return (
        a + values * factors[at],
        b + values * factors[at + 1],
        c + values * factors[at + 2],
        d + values * factors[at + 3],
    )


@inline
def _combine(rows: Four, factors: np.ndarray, at: int) -> Lanes:
    return rows[0] * factors[at] + rows[1] * factors[at + 1] + rows[2] * factors[at + 2] + rows[3] * factors[at + 3]


@inline
def _four_rows(matrix: np.ndarray, row: int) -> Four:
    at = row * WIDTH
    return load(matrix, at), load(matrix, at + WIDTH), load(matrix, at + 2 * WIDTH), load(matrix, at + 3 * WIDTH)


@kernel
def components(basis: Floats3, block: Floats2, out: Floats2Out) -> None:
    """out = basis' block."""
    for index in range(len(basis)):
        a = b = c = d = splat(0), splat(0), splat(0), splat(0)
        for coordinate in range(len(block)):
            factors, values = basis[np.uint64(index), np.uint64(coordinate)], load(block, coordinate * WIDTH)
            a, b = _add_outer(a, factors, 0, values), _add_outer(b, factors, 4, values)
            c, d = _add_outer(c, factors, 8, values), _add_outer(d, factors, 12, values)
        for row, sums in enumerate(a + b + c + d):
            store(out, (index * WIDTH + row) * WIDTH, sums)


@kernel
def subtract(basis: Floats3, amounts: Floats2, block: Floats2Out) -> None:
    """block -= basis amounts."""
    for index in range(len(basis)):
        a, b = _four_rows(amounts, index * WIDTH), _four_rows(amounts, index * WIDTH + 4)
        c, d = _four_rows(amounts, index * WIDTH + 8), _four_rows(amounts, index * WIDTH + 12)
        for coordinate in range(len(block)):
            factors = basis[np.uint64(index), np.uint64(coordinate)]
            along = (_combine(a, factors, 0) + _combine(b, factors, 4)) + (
                _combine(c, factors, 8) + _combine(d, factors, 12)
            )
            store(block, coordinate * WIDTH, load(block, coordinate * WIDTH) - along)
