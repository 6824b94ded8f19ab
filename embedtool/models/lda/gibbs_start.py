"""The topics that a row block's tokens start with."""

import numpy as np

from embedtool.kernels.random import below, uniform
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import Floats3, Ints, Ints2, Longs, Places, Seed, ShortsOut
from embedtool.runtime.compiler import kernel


@kernel
def from_clusters(topics: ShortsOut, places: Places, offsets: Longs, clusters: Ints, word_topics: Ints2) -> None:
    """Each token takes its word's topic, or where that is -1 its document's cluster."""
    for block in range(len(offsets) - 1):
        for token in range(np.uint64(offsets[block]), np.uint64(offsets[block + 1])):
            document, word = slots_of(places[token])
            topics[token] = clusters[document] if word_topics[block, word] < 0 else word_topics[block, word]


@kernel
def at_random(topics: ShortsOut, count: int, state: Seed) -> None:
    for token in range(len(topics)):
        state, topics[token] = below(state, count)


@kernel
def from_words(topics: ShortsOut, places: Places, offsets: Longs, cumulative: Floats3, state: Seed) -> None:
    """Each token draws from its word's cumulative p(z|w), by bisection."""
    for block in range(len(offsets) - 1):
        for token in range(np.uint64(offsets[block]), np.uint64(offsets[block + 1])):
            state, fraction = uniform(state)
            shares, low, high = cumulative[block, slots_of(places[token])[1]], 0, cumulative.shape[2] - 1
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if shares[middle] <= fraction else (low, middle)
            topics[token] = low
