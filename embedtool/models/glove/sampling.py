"""Which cells of a tile an epoch visits: every heavy one, some of the faint ones, and some that are empty.

The chosen cells go into a queue of places and counts, in which an empty cell has the count 0.
"""

import numpy as np

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import WIDTH, load
from embedtool.kernels.random import below
from embedtool.kernels.tiles import SLOT_MASK
from embedtool.runtime.compiler import inline

LEVELS = 1024  # the bars that a faint count may have to pass
_GOLDEN_STRIDE = 633  # LEVELS / the golden ratio: its multiples are spread evenly, however few are taken
_HALF_WORD, _WORD_SHIFT, _BIT_MASK, _ONE = map(np.uint64, (32, 5, 31, 1))


def bars(sure_count: float, power: float, epoch: int) -> np.ndarray:
    """Counts to compare with, such that x passes a share min(1, (x / sure_count)^power) of them.

    Each epoch turns the table, so that a cell's visits are spread evenly over the run.
    """
    shares = ((np.arange(LEVELS) + epoch) * _GOLDEN_STRIDE % LEVELS + 0.5) / LEVELS
    return (sure_count * shares ** (1 / power) if power else 0 * shares).astype(np.float32)


@inline
def queue_filled(
    places: np.ndarray,
    counts: np.ndarray,
    start: int,
    stop: int,
    bars: np.ndarray,
    queued_places: np.ndarray,
    queued_counts: np.ndarray,
) -> int:
    """Queue the entries from `start` to `stop` that pass their bar, and return how many did."""
    queued = 0
    for batch in range(start, stop, WIDTH):
        passed = bars[np.uint64(batch // WIDTH & LEVELS - 1)] < load(counts, batch)
        passed &= (1 << min(WIDTH, stop - batch)) - 1
        while passed:
            entry = np.uint64(batch + lowest_bit(passed))
            passed &= passed - 1
            queued_places[np.uint64(queued)], queued_counts[np.uint64(queued)] = places[entry], counts[entry]
            queued += 1
    return queued


@inline
def _bit_of(place: np.uint32, salt: np.uint64, words: int) -> tuple[np.uint64, np.uint64]:
    """A place's word and bit in a filter, by multiply-shift hashing."""
    position = (np.uint64(place) * (salt | _ONE) >> _HALF_WORD) * (np.uint64(words) << _WORD_SHIFT) >> _HALF_WORD
    return position >> _WORD_SHIFT, position & _BIT_MASK


@inline
def mark_filled(tile: np.ndarray, salt: np.uint64, filled: np.ndarray) -> None:
    """Make a Bloom filter of a tile's places, with 32 bits for each. It takes 3% of empty cells for filled."""
    for word in range(len(tile)):
        filled[word] = 0
    for place in tile:
        word, bit = _bit_of(place, salt, len(tile))
        filled[word] |= _ONE << bit


@inline
def queue_empty(
    tile: np.ndarray,
    salt: np.uint64,
    filled: np.ndarray,
    draws: int,
    state: np.uint64,
    queued: int,
    queued_places: np.ndarray,
    queued_counts: np.ndarray,
) -> tuple[np.uint64, int]:
    """Pair the row of one entry with the column of another, `draws` times, and queue the cells that are empty.

    A tile is shuffled, so two runs of its entries are as good as random ones. Returns the next random state and the
    queue's length.
    """
    state, row_entry = below(state, len(tile))
    state, column_entry = below(state, len(tile))
    for _ in range(draws):
        row_entry = row_entry + 1 if row_entry + 1 < len(tile) else 0
        column_entry = column_entry + 1 if column_entry + 1 < len(tile) else 0
        place = tile[np.uint64(row_entry)] & ~SLOT_MASK | tile[np.uint64(column_entry)] & SLOT_MASK
        word, bit = _bit_of(place, salt, len(tile))
        queued_places[np.uint64(queued)], queued_counts[np.uint64(queued)] = place, 0
        queued += not filled[word] >> bit & _ONE  # without a branch, which would be mispredicted
    return state, queued
