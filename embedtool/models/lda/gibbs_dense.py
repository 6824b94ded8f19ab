"""Collapsed Gibbs sampling for few topics, on tables that hold every topic's count for each document and word."""

import numpy as np

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import WIDTH, increase, load, splat, store
from embedtool.kernels.maths import prefetch_row
from embedtool.kernels.random import uniform
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import (
    Floats,
    Floats2Out,
    FloatsOut,
    Ints,
    Ints2,
    Ints2Out,
    Ints3Out,
    IntsOut,
    Longs,
    LongsOut,
    Places2,
    SeedsOut,
    Shorts2,
    Shorts2Out,
    Single,
)
from embedtool.kernels.visits import Tiles, current_tile, next_tile
from embedtool.models.lda.draw import mass, rank
from embedtool.runtime.compiler import Chunks, inline, kernel


@inline
def _count(documents: Ints2Out, words: Ints2Out, changed: IntsOut, width: int, place: int, topic: int, by: int) -> None:
    document, word = slots_of(place)
    increase(documents, document * width + topic, by)
    increase(words, word * width + topic, by)
    increase(changed, topic, by)


@kernel
def sample(
    topics: Shorts2Out,
    documents: Ints3Out,
    changes: Ints2Out,
    seeds: SeedsOut,
    words: Ints3Out,
    tiles: Tiles,
    places: Places2,
    totals: Floats,
    alpha: Floats,
    beta: Single,
    beta_sum: Single,
    by_rank: Ints,
    in_flight: int,
    work: Floats2Out,
    chunks: Chunks,
) -> None:
    """Draw each token's topic k in proportion to (n_dk + alpha_k) (n_wk + beta) / (n_k + V beta).

    n_k is `totals` plus the row block's own `changes`. `in_flight` tokens leave the counts, are drawn and return
    together, so that none waits for the one before it. `work` has two rows.
    """
    width = len(chunks) * WIDTH
    inverses, running = work[0], work[1]
    while next_tile(tiles):
        row_block, column_block, _, start, stop = current_tile(tiles)
        own, assigned, changed, state = places[row_block], topics[row_block], changes[row_block], seeds[row_block]
        document_counts, word_counts = documents[row_block], words[column_block]
        for batch in range(start, stop, in_flight):
            first, end = np.uint64(batch), np.uint64(min(batch + in_flight, stop))
            for token in range(first, end):
                _count(document_counts, word_counts, changed, width, own[token], assigned[token], -1)
            for k in range(0, width, WIDTH):
                store(inverses, k, 1 / (load(totals, k) + load(changed, k) + beta_sum))
            for token in range(first, end):
                document, word = slots_of(own[token + np.uint64(in_flight)])
                prefetch_row(document_counts, document * width, width)
                prefetch_row(word_counts, word * width, width)
                document, word = slots_of(own[token])
                sums = splat(0)
                for k in range(0, width, WIDTH):
                    in_document = load(document_counts, document * width + k) + load(alpha, k)
                    in_word = (load(word_counts, word * width + k) + beta) * load(inverses, k)
                    sums += in_document * in_word
                    store(running, k, sums)
                before, weight = mass(sums)
                state, fraction = uniform(state)
                assigned[token] = by_rank[np.uint64(rank(running, width, before, fraction * weight))]
            for token in range(first, end):
                _count(document_counts, word_counts, changed, width, own[token], assigned[token], 1)
        seeds[row_block] = state


@kernel
def enter(
    documents: Ints3Out, changes: Ints2Out, words: Ints3Out, tiles: Tiles, places: Places2, topics: Shorts2
) -> None:
    """Add the tiles' tokens to the counts."""
    while next_tile(tiles):
        row_block, column_block, _, start, stop = current_tile(tiles)
        for token in range(start, stop):
            place, topic = places[row_block, token], topics[row_block, token]
            _count(documents[row_block], words[column_block], changes[row_block], documents.shape[2], place, topic, 1)


@kernel
def add_counts(table: Ints2Out, indptr: Longs, indices: Ints, data: Floats) -> None:
    """Add a sparse matrix to one block of a table."""
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            table[row, indices[entry]] += np.int32(data[entry])


@kernel
def list_counts(table: Ints2, rows: Longs, indptr: LongsOut, indices: IntsOut, data: FloatsOut) -> None:
    """The counts of `rows` that are not zero, as a sparse matrix. Row -1 is empty."""
    width, written = table.shape[1], 0
    for index, row in enumerate(rows):
        for k in range(0, width if row >= 0 else 0, WIDTH):
            filled = 0 < load(table, row * width + k)  # noqa: SIM300 (lanes have no >)
            while filled:
                topic = np.uint64(k + lowest_bit(filled))
                filled &= filled - 1
                indices[np.uint64(written)], data[np.uint64(written)] = topic, table[np.uint64(row), topic]
                written += 1
        indptr[index + 1] = written
