"""Rows of the word-document and word-word matrices, each summed in a dense accumulator and emitted in order.

`sums` has a cell for each word. `seen` flags the words that were added to, and `seen_groups` flags each 64 of those,
so that emitting a row takes time in proportion to its length.
"""

import numpy as np

from embedtool.kernels.bits import lowest_bit, nonzero_bytes
from embedtool.kernels.lanes import prefetch
from embedtool.kernels.tokens import END
from embedtool.kernels.types import (
    BytesOut,
    Doubles,
    DoublesOut,
    FloatsOut,
    Ints,
    IntsOut,
    Longs,
    Longs2,
    LongsOut,
    Places,
    PlacesOut,
)
from embedtool.runtime.compiler import inline, kernel

GROUP = 64
_AHEAD = 12  # positions between the prefetch of a window and its use


@inline
def _add(word: int, weight: float, sums: DoublesOut, seen: BytesOut, seen_groups: BytesOut) -> None:
    cell = np.uint64(np.uint32(word))
    sums[cell] += weight
    seen[cell] = 1
    seen_groups[cell >> np.uint64(6)] = 1


@inline
def _emit(
    sums: DoublesOut, seen: BytesOut, seen_groups: BytesOut, unit: float, indices: IntsOut, data: FloatsOut, at: int
) -> int:
    """Move the accumulator's cells, divided by `unit`, to the output from `at`, and return where they end."""
    for first_group in range(0, len(seen_groups), GROUP):
        groups = nonzero_bytes(seen_groups, first_group)
        while groups:
            group = first_group + lowest_bit(groups)
            groups &= groups - 1
            seen_groups[np.uint64(group)] = 0
            words = nonzero_bytes(seen, group * GROUP)
            while words:
                word = np.uint64(group * GROUP + lowest_bit(words))
                words &= words - 1
                indices[np.uint64(at)], data[np.uint64(at)] = word, sums[word] / unit
                sums[word], seen[word] = 0, 0
                at += 1
    return at


@kernel
def document_rows(
    sums: DoublesOut,
    seen: BytesOut,
    seen_groups: BytesOut,
    lengths: LongsOut,
    indices: IntsOut,
    data: FloatsOut,
    tokens: Ints,
) -> int:
    """Count the words of each document in `tokens`, and return how many ended. An open one stays in `sums`."""
    row = written = previous = 0
    for token in tokens:
        if token != END:
            _add(token, 1.0, sums, seen, seen_groups)
        else:
            stop = written if previous == END else _emit(sums, seen, seen_groups, 1.0, indices, data, written)
            lengths[row], written = stop - written, stop
            row += 1
        previous = token
    return row


@kernel
def deal_positions(tokens: Ints, range_of: Ints, cursors: LongsOut, positions: PlacesOut) -> None:
    """List the positions by their tokens' ranges, with a counting sort. `cursors` end where the ranges do."""
    for token in tokens:
        cursors[np.uint32(range_of[token] + 1)] += 1
    for at in range(1, len(cursors)):
        cursors[at] += cursors[at - 1]
    for position in range(len(tokens)):
        own = np.uint32(range_of[tokens[position]])
        positions[np.uint64(cursors[own])] = position
        cursors[own] += 1


@kernel
def sort_positions(
    tokens: Ints, dealt: Places, stretches: Longs2, first_word: int, cursors: LongsOut, positions: LongsOut
) -> None:
    """List each word's positions from its cursor on. Those of a row (a, b, c) of `stretches` are c + dealt[a:b]."""
    for row in range(len(stretches)):
        stop, base = stretches[row, 1], stretches[row, 2]
        for at in range(stretches[row, 0], stop):
            position, word = base + dealt[np.uint64(at)], np.uint64(0)
            if len(cursors) > 1:
                prefetch(tokens, base + dealt[np.uint64(min(at + _AHEAD, stop - 1))])
                word = np.uint64(tokens[np.uint64(position)] - first_word)
            positions[np.uint64(cursors[word])] = position
            cursors[word] += 1


@inline
def _add_window(
    sums: DoublesOut,
    seen: BytesOut,
    seen_groups: BytesOut,
    tokens: Ints,
    positions: Longs,
    index: int,
    before: Doubles,
    after: Doubles,
) -> None:
    """A neighbour at distance d adds before[d - 1] or after[d - 1]. `tokens` begins and ends with END."""
    coming = positions[np.uint64(min(index + _AHEAD, len(positions) - 1))]
    prefetch(tokens, coming - len(before))
    prefetch(tokens, coming)
    prefetch(tokens, coming + len(after))
    position = positions[np.uint64(index)]
    for distance in range(len(before)):
        neighbour = tokens[np.uint64(position - 1 - distance)]
        if neighbour == END:
            break
        _add(neighbour, before[distance], sums, seen, seen_groups)
    for distance in range(len(after)):
        neighbour = tokens[np.uint64(position + 1 + distance)]
        if neighbour == END:
            break
        _add(neighbour, after[distance], sums, seen, seen_groups)


@kernel
def add_windows(
    sums: DoublesOut,
    seen: BytesOut,
    seen_groups: BytesOut,
    tokens: Ints,
    positions: Longs,
    before: Doubles,
    after: Doubles,
) -> None:
    """Add up the windows around all the positions, and leave the row in the accumulator."""
    for index in range(len(positions)):
        _add_window(sums, seen, seen_groups, tokens, positions, index, before, after)


@kernel
def window_rows(
    sums: DoublesOut,
    seen: BytesOut,
    seen_groups: BytesOut,
    lengths: LongsOut,
    indices: IntsOut,
    data: FloatsOut,
    tokens: Ints,
    positions: Longs,
    starts: Longs,
    before: Doubles,
    after: Doubles,
    unit: float,
) -> None:
    """For each word, add up the windows around positions[starts[word] : starts[word + 1]], and emit its row."""
    written = 0
    for row in range(len(lengths)):
        for index in range(starts[row], starts[row + 1]):
            _add_window(sums, seen, seen_groups, tokens, positions, index, before, after)
        stop = _emit(sums, seen, seen_groups, unit, indices, data, written)
        lengths[row], written = stop - written, stop
