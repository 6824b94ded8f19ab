"""Sums over a sparse matrix, its weighting, and its products with dense matrices whose rows are padded to lanes."""

import numpy as np

from embedtool.kernels.lanes import WIDTH, load, prefetch, splat, store
from embedtool.kernels.maths import prefetch_row
from embedtool.kernels.types import (
    Doubles,
    Doubles2Out,
    Floats,
    Floats2,
    Floats2Out,
    FloatsOut,
    Ints,
    IntsOut,
    Longs,
    LongsOut,
)
from embedtool.runtime.compiler import inline, kernel

COUNT, ONE_PLUS_LOG, LOG_OF_ONE_PLUS, PPMI = range(4)
_AHEAD = 16  # entries between the prefetch of a dense row and its use


@inline
def _sublinear(count: float) -> float:
    """1 + ln x, and x itself for the fractions that an imported matrix can hold."""
    return count if count <= 1 else 1 + np.log(count)


@inline
def _weighted(scheme: int, count: float, weight: float, row_sum: float) -> float:
    if scheme == PPMI:
        ratio = count * weight / row_sum
        return np.log(ratio) if ratio > 1 else 0.0
    if scheme == LOG_OF_ONE_PLUS:
        return weight * (np.log(2.0) if count == 1 else np.log1p(count))
    return weight * (_sublinear(count) if scheme == ONE_PLUS_LOG else count)


@kernel
def margins(
    indptr: Longs, indices: Ints, data: Floats, numbers: Ints, entropy: bool, rows: Doubles2Out, columns: Doubles2Out
) -> None:
    """Each row's (entries, sum) and each column's (entries, sum, sum of x ln x), leaving out columns numbered -1."""
    for row in range(len(indptr) - 1):
        entries, total = 0, 0.0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            number, value = numbers[np.uint32(indices[entry])], np.float64(data[entry])
            if number >= 0:
                entries, total = entries + 1, total + value
                columns[np.uint32(number), 0] += 1
                columns[np.uint32(number), 1] += value
                if entropy and value != 1:
                    columns[np.uint32(number), 2] += value * np.log(value)
        rows[row, 0], rows[row, 1] = entries, total


@kernel
def weigh(
    indptr: Longs,
    indices: Ints,
    data: Floats,
    numbers: Ints,
    scheme: int,
    column_weights: Doubles,
    out_indptr: LongsOut,
    out_indices: IntsOut,
    out_data: FloatsOut,
) -> None:
    """Renumber the columns, apply a scheme and keep what is positive. The two logarithmic schemes give unit rows.

    An entry x becomes x c, (1 + ln x) c, ln(1 + x) c or ln(x c / r), for its column's weight c and its row's sum r.
    """
    written = 0
    for row in range(len(indptr) - 1):
        squares = row_sum = 0.0
        for entry in range(indptr[row], indptr[row + 1] if scheme == PPMI else 0):
            row_sum += data[np.uint64(entry)] * (numbers[np.uint32(indices[np.uint64(entry)])] >= 0)
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            number, value = numbers[np.uint32(indices[entry])], np.float64(data[entry])
            if number < 0:
                continue
            value = _weighted(scheme, value, column_weights[np.uint32(number)], row_sum)
            if value > 0:
                out_indices[np.uint64(written)], out_data[np.uint64(written)] = number, value
                squares += value * value
                written += 1
        out_indptr[row + 1] = written
        if scheme in (ONE_PLUS_LOG, LOG_OF_ONE_PLUS):
            scale = 1 / np.sqrt(squares)
            for entry in range(np.uint64(out_indptr[row]), np.uint64(written)):
                out_data[entry] *= scale


@kernel
def multiply(indptr: Longs, indices: Ints, data: Floats, dense: Floats2, out: Floats2Out) -> None:
    """out += X dense."""
    width, last = dense.shape[1], indptr[len(indptr) - 1] - 1
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            prefetch_row(dense, indices[np.uint64(min(entry + _AHEAD // 2, last))] * width, width)
            at, value = indices[np.uint64(entry)] * width, splat(data[np.uint64(entry)])
            for k in range(0, width, WIDTH):
                store(out, row * width + k, load(out, row * width + k) + load(dense, at + k) * value)


@kernel
def gram(indptr: Longs, indices: Ints, data: Floats, block: Floats2, out: Floats2Out) -> None:
    """out += X' X block, for a block of WIDTH columns. Each row of X is used twice while it is at hand."""
    last = indptr[len(indptr) - 1] - 1
    for row in range(len(indptr) - 1):
        image = splat(0)
        for entry in range(indptr[row], indptr[row + 1]):
            prefetch(block, indices[np.uint64(min(entry + _AHEAD, last))] * WIDTH)
            at = indices[np.uint64(entry)] * WIDTH
            prefetch(out, at)
            image += load(block, at) * data[np.uint64(entry)]
        for entry in range(indptr[row], indptr[row + 1]):
            at = indices[np.uint64(entry)] * WIDTH
            store(out, at, load(out, at) + image * data[np.uint64(entry)])


@kernel
def add_to_dense(indptr: Longs, indices: Ints, data: Floats, dense: Floats2Out) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            dense[row, np.uint32(indices[entry])] += data[entry]
