"""The topics that tokens start with."""

import numpy as np

from embedtool.kernels.random import below, uniform
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import Floats3, Longs, Places, Seed, ShortsOut
from embedtool.runtime.compiler import kernel


@kernel
def first_topics(
    topics: ShortsOut, places: Places, offsets: Longs, count: int, cumulative: Floats3, state: Seed
) -> None:
    """Draw a row block's topics from each word's cumulative p(z|w), or uniformly if `cumulative` is empty."""
    for block in range(len(offsets) - 1):
        for token in range(np.uint64(offsets[block]), np.uint64(offsets[block + 1])):
            if not cumulative.size:
                state, topics[token] = below(state, count)
                continue
            state, fraction = uniform(state)
            shares, low, high = cumulative[block, slots_of(places[token])[1]], 0, count - 1
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if shares[middle] <= fraction else (low, middle)
            topics[token] = low
