"""Collapsed Gibbs sampling for many topics, on lists of the topics that each document and word really has.

A block's lists lie in one int32 array, which begins with each row's (start, length). A list is chunks of WIDTH topics
followed by their WIDTH counts, and counts past its length are zero.
"""

import numpy as np

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import WIDTH, equal, gather, load, prefetch, splat, store
from embedtool.kernels.random import uniform
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import (
    Floats,
    Floats2Out,
    FloatsOut,
    Ints,
    Ints2,
    Ints2Out,
    IntsOut,
    Longs,
    LongsOut,
    Places2,
    SeedsOut,
    Shorts2,
    Shorts2Out,
    Single,
)  # fmt: skip
from embedtool.kernels.visits import Tiles, current_tile, next_tile
from embedtool.models.lda.draw import mass, rank
from embedtool.runtime.compiler import inline, kernel

_AHEAD = 6  # tokens between the prefetch of a document's list and its use


@inline
def _head(lists: Ints, row: int) -> tuple[np.int64, np.int64]:
    return np.int64(lists[np.uint64(2 * row)]), np.int64(lists[np.uint64(2 * row + 1)])


@inline
def _cell(start: int, index: int) -> tuple[np.uint64, np.uint64]:
    """Where a list keeps its topic number `index`, and where its count."""
    at = start + index + (index & -WIDTH)
    return np.uint64(at), np.uint64(at + WIDTH)


@inline
def _find(lists: Ints, start: int, length: int, topic: int) -> int:
    """The index of a topic in a list, or the list's length."""
    for chunk in range(0, length, WIDTH):
        matches = equal(load(lists, start + 2 * chunk), splat(topic))
        if matches:
            return min(chunk + lowest_bit(matches), length)
    return length


@inline
def _add(lists: IntsOut, row: int, topic: int, index: int, tokens: int) -> None:
    """Add tokens of a topic, whose index in the list is given, or is -1 if it has to be found."""
    start, length = _head(lists, row)
    if index < 0:
        index = _find(lists, start, length, topic)
    topic_at, count_at = _cell(start, index)
    lists[topic_at] = topic
    lists[count_at] += tokens
    lists[np.uint64(2 * row + 1)] = length + (index == length)


@inline
def _remove(lists: IntsOut, row: int, topic: int) -> None:
    start, length = _head(lists, row)
    topic_at, count_at = _cell(start, _find(lists, start, length, topic))
    lists[count_at] -= 1
    if lists[count_at] == 0:
        last_topic_at, last_count_at = _cell(start, length - 1)
        lists[topic_at], lists[count_at] = lists[last_topic_at], lists[last_count_at]
        lists[last_count_at] = 0
        lists[np.uint64(2 * row + 1)] = length - 1


@kernel
def sample(
    topics: Shorts2Out, documents: Ints2Out, changes: Ints2Out, seeds: SeedsOut, words: Ints2Out,
    tiles: Tiles, places: Places2, totals: Floats, alpha: Floats, beta: Single, beta_sum: Single,
    by_rank: Ints, word_counts: IntsOut, work: Floats2Out,
) -> None:  # fmt: skip
    """Draw each token's topic k in proportion to n_dk phi_k + alpha_k phi_k, phi_k = (n_wk + beta) / (n_k + V beta).

    A tile's tokens come word by word. The word's counts are spread into `word_counts`, which starts and ends as zeros,
    and phi and the sum of the second term are kept up to date. So most draws touch only the document's own topics.
    `work` has two rows.
    """
    phi, running = work[0], work[1]
    while next_tile(tiles):
        row_block, column_block, _, token, stop = current_tile(tiles)
        own, assigned, changed, state = places[row_block], topics[row_block], changes[row_block], seeds[row_block]
        document_lists, word_lists = documents[row_block], words[column_block]
        model = phi, alpha, word_counts, totals, changed, beta, beta_sum
        prior_mass = 0.0
        for k in range(len(phi) if token < stop else 0):
            phi[k] = 0
            prior_mass += _refresh(model, k)
        while token < stop:
            word, first = slots_of(own[token])[1], token
            prior_mass += _spread(model, word_lists, word)
            while token < stop and slots_of(own[np.uint64(token)])[1] == word:
                prefetch(document_lists, 2 * slots_of(own[np.uint64(token + 2 * _AHEAD)])[0])
                coming = _head(document_lists, slots_of(own[np.uint64(token + _AHEAD)])[0])[0]
                for line in range(4):
                    prefetch(document_lists, coming + line * WIDTH)
                document, topic = slots_of(own[np.uint64(token)])[0], np.int64(assigned[np.uint64(token)])
                _remove(document_lists, document, topic)
                prior_mass += _shift(model, topic, -1)
                state, fraction = uniform(state)
                topic, index = _draw(document_lists, document, model, prior_mass, fraction, by_rank, running)
                _add(document_lists, document, topic, index, 1)
                prior_mass += _shift(model, topic, 1)
                assigned[np.uint64(token)] = topic
                token += 1
            prior_mass += _collect(model, word_lists, word, assigned, first, token)
        seeds[row_block] = state


@inline
def _refresh(model: tuple, topic: int) -> float:
    """Bring phi_k up to date, and return the change in alpha_k phi_k."""
    phi, alpha, word_counts, totals, changed, beta, beta_sum = model
    k = np.uint64(topic)
    in_word = (np.float32(word_counts[k]) + beta) / (totals[k] + np.float32(changed[k]) + beta_sum)
    old, phi[k] = phi[k], in_word
    return alpha[k] * (np.float64(phi[k]) - old)


@inline
def _shift(model: tuple, topic: int, by: int) -> float:
    word_counts, changed = model[2], model[4]
    word_counts[np.uint64(topic)] += by
    changed[np.uint64(topic)] += by
    return _refresh(model, topic)


@inline
def _spread(model: tuple, lists: IntsOut, word: int) -> float:
    """Move a word's counts from its list to `word_counts`."""
    (start, length), word_counts, change = _head(lists, word), model[2], 0.0
    for index in range(length):
        topic_at, count_at = _cell(start, index)
        word_counts[np.uint32(lists[topic_at])], lists[count_at] = lists[count_at], 0
        change += _refresh(model, lists[topic_at])
    return change


@inline
def _collect(model: tuple, lists: IntsOut, word: int, assigned: np.ndarray, first: int, stop: int) -> float:
    """Move the counts back. Each is of a topic that the list had, or that one of tokens `first` to `stop` now has."""
    (start, length), word_counts, change = _head(lists, word), model[2], 0.0
    kept = 0
    for index in range(length + stop - first):
        topic = (
            np.int64(lists[_cell(start, index)[0]]) if index < length else np.int64(assigned[first + index - length])
        )
        if word_counts[np.uint64(topic)]:
            topic_at, count_at = _cell(start, kept)
            lists[topic_at], lists[count_at] = topic, word_counts[np.uint64(topic)]
            word_counts[np.uint64(topic)] = 0
            change += _refresh(model, topic)
            kept += 1
    lists[np.uint64(2 * word + 1)] = kept
    return change


@inline
def _draw(
    lists: Ints, document: int, model: tuple, prior_mass: float, fraction: np.float32, by_rank: Ints, running: FloatsOut
) -> tuple[np.int64, np.int64]:
    """A topic, and its index in the document's list, or -1 if it came from the prior."""
    (start, length), phi, alpha = _head(lists, document), model[0], model[1]
    sums = splat(0)
    for chunk in range(0, length, WIDTH):
        sums += load(lists, start + 2 * chunk + WIDTH) * gather(phi, lists, start + 2 * chunk)
        store(running, chunk, sums)
    before, own_mass = mass(sums)
    threshold = fraction * (own_mass + np.float32(prior_mass))
    if threshold < own_mass:
        chunks = np.uint32((length + WIDTH - 1) // WIDTH)
        place = np.uint32(rank(running, length, before, threshold))
        index = min(np.int64(place % chunks) * WIDTH + np.int64(place // chunks), length - 1)
        return np.int64(lists[_cell(start, index)[0]]), index
    sums = splat(0)
    for k in range(0, len(phi), WIDTH):
        sums += load(alpha, k) * load(phi, k)
        store(running, k, sums)
    return np.int64(by_rank[rank(running, len(phi), mass(sums)[0], threshold - own_mass)]), np.int64(-1)


@kernel
def enter(
    documents: Ints2Out, changes: Ints2Out, words: Ints2Out, tiles: Tiles, places: Places2, topics: Shorts2
) -> None:
    """Add the tiles' tokens to the counts."""
    while next_tile(tiles):
        row_block, column_block, _, start, stop = current_tile(tiles)
        for token in range(start, stop):
            (document, word), topic = slots_of(places[row_block, token]), np.int64(topics[row_block, token])
            _add(documents[row_block], document, topic, -1, 1)
            _add(words[column_block], word, topic, -1, 1)
            changes[row_block, topic] += 1


@kernel
def add_counts(lists: IntsOut, indptr: Longs, indices: Ints, data: Floats) -> None:
    """Add a sparse matrix, with no zeros among its entries, to one block of a table."""
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            _add(lists, row, np.int64(indices[entry]), -1, np.int64(data[entry]))


@kernel
def list_counts(table: Ints2, size: int, rows: Longs, indptr: LongsOut, indices: IntsOut, data: FloatsOut) -> None:
    """The counts of `rows`, `size` to a block, as a sparse matrix whose rows are not sorted. Row -1 is empty."""
    written = 0
    for number, row in enumerate(rows):
        if row >= 0:
            lists = table[row // size]
            start, length = _head(lists, row % size)
            for index in range(length):
                topic_at, count_at = _cell(start, index)
                indices[np.uint64(written)], data[np.uint64(written)] = lists[topic_at], lists[count_at]
                written += 1
        indptr[number + 1] = written
