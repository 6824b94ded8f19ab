"""Expectation-maximisation for p(w|d) = sum_z p(w|z) p(z|d). Topics lie along rows, which are padded with zeros."""

import numpy as np

from embedtool.kernels.lanes import WIDTH, Lanes, accumulate, lane, load, splat, store, total, where
from embedtool.kernels.maths import at_least, dot, exp, log, prefetch_row
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import (
    Doubles2Out,
    DoublesOut,
    Floats,
    Floats2,
    Floats3,
    Floats3Out,
    Places2,
    Single,
)
from embedtool.kernels.visits import Tiles, current_tile, next_tile
from embedtool.runtime.compiler import Chunks, inline, kernel

FLOOR = 1e-15  # under every probability, so that no product of two is a denormal number, which would be slow
WIDE_ROWS = 17 * WIDTH  # from here up, unrolled loops gain nothing, and one compiled E step serves every width


@kernel
def expect(
    document_pulls: Floats3Out,
    likelihoods: DoublesOut,
    word_pulls: Floats3Out,
    tiles: Tiles,
    places: Places2,
    counts: Floats2,
    documents: Floats3,
    words: Floats3,
    chunks: Chunks,
) -> None:
    """The E step, fused with the sums of the M step. For each count n, with s = theta_d . phi_w:

    theta_d's pull gains phi_w n / s, phi_w's gains theta_d n / s, and the row block's likelihood gains n ln s.
    """
    width = documents.shape[2] if len(chunks) * WIDTH == WIDE_ROWS else len(chunks) * WIDTH
    while next_tile(tiles):
        row_block, column_block, _, start, stop = current_tile(tiles)
        own, first_document, first_word = (
            places[row_block],
            row_block * documents.shape[1],
            column_block * words.shape[1],
        )
        likelihood = 0.0
        for batch in range(start, stop, WIDTH):
            size, sums = min(WIDTH, stop - batch), splat(1)
            for index in range(size):
                row, column = slots_of(own[np.uint64(batch + index)])
                prefetch_row(document_pulls, (first_document + row) * width, width)
                prefetch_row(word_pulls, (first_word + column) * width, width)
                product = dot(documents, (first_document + row) * width, words, (first_word + column) * width, width)
                sums = where(1 << index, splat(product), sums)
            weights = load(counts, row_block * counts.shape[1] + batch)
            likelihood += total(weights * log(sums))
            ratios = weights / sums
            for index in range(size):
                row, column = slots_of(own[np.uint64(batch + index + WIDTH)])
                prefetch_row(documents, (first_document + row) * width, width)
                prefetch_row(words, (first_word + column) * width, width)
                row, column = slots_of(own[np.uint64(batch + index)])
                d, w, ratio = (first_document + row) * width, (first_word + column) * width, splat(lane(ratios, index))
                for k in range(0, width, WIDTH):
                    store(document_pulls, d + k, load(document_pulls, d + k) + load(words, w + k) * ratio)
                    store(word_pulls, w + k, load(word_pulls, w + k) + load(documents, d + k) * ratio)
        likelihoods[row_block] += likelihood


@inline
def tempered(probabilities: Lanes, power: np.float32) -> Lanes:
    """p^power, kept above the floor unless it is zero, as padding is."""
    floored = at_least(probabilities, FLOOR)
    return where(probabilities <= 0, probabilities, floored if power == 1 else exp(log(floored) * power))


@kernel
def maximise_documents(documents: Floats3Out, pulls: Floats3Out, sizes: Doubles2Out, power: Single) -> None:
    """theta = (theta * pull / its sum)^power. Adds the expected counts to each block's `sizes`; clears the pulls."""
    blocks, size, width = documents.shape
    for row in range(blocks * size):
        at = row * width
        length = dot(documents, at, pulls, at, width)
        if length > 0:
            for k in range(0, width, WIDTH):
                expected = load(documents, at + k) * load(pulls, at + k)
                accumulate(sizes, row // size * width + k, expected)
                store(documents, at + k, tempered(expected * (1 / length), power))
                store(pulls, at + k, splat(0))


@kernel
def maximise_words(words: Floats3Out, pulls: Floats3Out, inverse_sizes: Floats, power: Single) -> None:
    """phi = (phi * pull / the topic's size)^power. Clears the pulls."""
    width = words.shape[2]
    for at in range(0, words.size, width):
        for k in range(0, width, WIDTH):
            expected = load(words, at + k) * load(pulls, at + k)
            store(words, at + k, tempered(expected * load(inverse_sizes, k), power))
            store(pulls, at + k, splat(0))
