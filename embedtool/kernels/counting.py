"""Rows of the word-document and word-word matrices, each summed in a dense accumulator and emitted in order.

`sums` has a cell for each word. `seen` flags the words that were added to, and `seen_groups` flags each 64 of those,
so that emitting a row takes time in proportion to its length.
"""

import numpy as np

from embedtool.kernels.bits import lowest_bit, nonzero_bytes
from embedtool.kernels.lanes import WIDTH, load, prefetch
from embedtool.kernels.tokens import END
from embedtool.kernels.types import BytesOut, Doubles, DoublesOut, FloatsOut, Ints, IntsOut, Longs, LongsOut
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
    sums: DoublesOut, seen: BytesOut, seen_groups: BytesOut, lengths: LongsOut, indices: IntsOut, data: FloatsOut,
    tokens: Ints,
) -> int:  # fmt: skip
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
def find_positions(tokens: Ints, first_word: int, cursors: LongsOut, positions: LongsOut) -> None:
    """List where each of len(cursors) words from `first_word` occurs, from that word's cursor on."""
    last_word = first_word + len(cursors) - 1
    whole = len(tokens) - len(tokens) % WIDTH
    for start in range(0, len(tokens), WIDTH):
        if start < whole:
            words = load(tokens, start)
            hits = (first_word <= words) & (words <= last_word)
        else:
            hits = 0
            for k in range(len(tokens) - whole):
                hits |= (first_word <= tokens[start + k] <= last_word) << k
        while hits:
            position = start + lowest_bit(hits)
            hits &= hits - 1
            word = np.uint64(tokens[np.uint64(position)] - first_word)
            positions[np.uint64(cursors[word])] = position
            cursors[word] += 1


@kernel
def window_rows(
    sums: DoublesOut, seen: BytesOut, seen_groups: BytesOut, lengths: LongsOut, indices: IntsOut, data: FloatsOut,
    tokens: Ints, positions: Longs, starts: Longs, before: Doubles, after: Doubles, unit: float,
) -> None:  # fmt: skip
    """For each word, add up the windows around positions[starts[word] : starts[word + 1]].

    A neighbour at distance d adds before[d - 1] or after[d - 1]. `tokens` begins and ends with END.
    """
    written = 0
    for row in range(len(lengths)):
        for index in range(starts[row], starts[row + 1]):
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
        stop = _emit(sums, seen, seen_groups, unit, indices, data, written)
        lengths[row], written = stop - written, stop
