"""Drawing from weights that lie in lanes.

The weights are added lane by lane, and each chunk's running sums are stored. Taken lane after lane, those sums rise,
so the draw is the number of them at or below a random threshold: no branch depends on the data.
"""

import numpy as np

from embedtool.kernels.bits import bit_count
from embedtool.kernels.lanes import WIDTH, Lanes, lane, load, sums_before
from embedtool.runtime.compiler import inline


@inline
def mass(lane_sums: Lanes) -> tuple[Lanes, np.float32]:
    """The weight in the lanes before each lane, and the weight in all."""
    before = sums_before(lane_sums)
    return before, lane(before + lane_sums, WIDTH - 1)


@inline
def rank(running: np.ndarray, length: int, before: Lanes, threshold: np.float32) -> int:
    """The place, lane after lane, of the weight on which `threshold` falls. Rounding can make it `length`."""
    thresholds, passed = threshold - before, 0
    for at in range(0, length, WIDTH):
        passed += bit_count(load(running, at) <= thresholds)
    return passed


def topics_by_rank(topics: int, width: int) -> np.ndarray:
    """The topic of each rank. The rank of padding, which only rounding can reach, gives the real topic before it."""
    ranked = np.append(np.arange(width).reshape(-1, WIDTH).T, width)
    return ranked[np.maximum.accumulate(np.where(ranked < topics, np.arange(width + 1), 0))].astype(np.int32)
