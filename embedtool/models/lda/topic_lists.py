"""The sparse sampler's tables: for each document or word, a list of the topics that it really has.

A block's lists lie in one int32 array, which begins with each row's (start, length). A list is chunks of WIDTH topics
followed by their WIDTH counts, and counts past its length are zero.
"""

import numpy as np

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import WIDTH, equal, load, splat
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import Floats, FloatsOut, Ints, Ints2, Ints2Out, IntsOut, Longs, LongsOut, Places2, Shorts2
from embedtool.kernels.visits import Tiles, current_tile, next_tile
from embedtool.runtime.compiler import inline, kernel


@inline
def head(lists: Ints, row: int) -> tuple[np.int64, np.int64]:
    """Where a row's list starts, and its length."""
    return np.int64(lists[np.uint64(2 * row)]), np.int64(lists[np.uint64(2 * row + 1)])


@inline
def cell(start: int, index: int) -> tuple[np.uint64, np.uint64]:
    """Where a list keeps its topic number `index`, and where its count."""
    at = start + index + (index & -WIDTH)
    return np.uint64(at), np.uint64(at + WIDTH)


@inline
def find(lists: Ints, row: int, topic: int) -> int:
    """The index of a topic in a list, or the list's length."""
    start, length = head(lists, row)
    for chunk in range(0, length, WIDTH):
        matches = equal(load(lists, start + 2 * chunk), splat(topic))
        if matches:
            return min(chunk + lowest_bit(matches), length)
    return length


@inline
def add(lists: IntsOut, row: int, index: int, topic: int, tokens: int) -> int:
    """Add tokens of the topic at `index`, which is the list's length for a new one. Returns the topic's count."""
    start, length = head(lists, row)
    topic_at, count_at = cell(start, index)
    lists[topic_at] = topic
    lists[count_at] += tokens
    lists[np.uint64(2 * row + 1)] = length + (index == length)
    return lists[count_at]


@inline
def remove(lists: IntsOut, row: int, index: int) -> tuple[int, int]:
    """Take a token from the topic at `index`. If none is left, the list's last topic takes its place.

    Returns the tokens left, and the topic that is now at `index`. Nothing branches, as no processor could foresee it.
    """
    start, length = head(lists, row)
    topic_at, count_at = cell(start, index)
    left = lists[count_at] - 1
    lists[count_at] = left
    from_topic_at, from_count_at = cell(start, index if left else length - 1)
    topic, count = lists[from_topic_at], lists[from_count_at]
    lists[from_count_at] = 0
    lists[topic_at], lists[count_at] = topic, count
    lists[np.uint64(2 * row + 1)] = length - (left == 0)
    return left, topic


@kernel
def enter(
    documents: Ints2Out, changes: Ints2Out, words: Ints2Out, tiles: Tiles, places: Places2, topics: Shorts2
) -> None:
    """Add the tiles' tokens to the counts."""
    while next_tile(tiles):
        row_block, column_block, _, start, stop = current_tile(tiles)
        document_lists, word_lists = documents[row_block], words[column_block]
        for token in range(start, stop):
            (document, word), topic = slots_of(places[row_block, token]), np.int64(topics[row_block, token])
            add(document_lists, document, find(document_lists, document, topic), topic, 1)
            add(word_lists, word, find(word_lists, word, topic), topic, 1)
            changes[row_block, topic] += 1


@kernel
def add_counts(lists: IntsOut, indptr: Longs, indices: Ints, data: Floats) -> None:
    """Add a sparse matrix, with no zeros among its entries, to one block of a table."""
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            topic = np.int64(indices[entry])
            add(lists, row, find(lists, row, topic), topic, np.int64(data[entry]))


@kernel
def list_counts(table: Ints2, size: int, rows: Longs, indptr: LongsOut, indices: IntsOut, data: FloatsOut) -> None:
    """The counts of `rows`, `size` to a block, as a sparse matrix whose rows are not sorted. Row -1 is empty."""
    written = 0
    for number, row in enumerate(rows):
        if row >= 0:
            lists = table[row // size]
            start, length = head(lists, row % size)
            for index in range(length):
                topic_at, count_at = cell(start, index)
                indices[np.uint64(written)], data[np.uint64(written)] = lists[topic_at], lists[count_at]
                written += 1
        indptr[number + 1] = written
