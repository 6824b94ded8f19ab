"""Cutting a sparse matrix into tiles.

A row's or column's code is block << 16 | slot, or -1 if it is left out. An entry's place is
row slot << 16 | column slot.
"""

import numpy as np

from embedtool.kernels.random import below
from embedtool.kernels.types import (
    Doubles,
    DoublesOut,
    Floats,
    FloatsOut,
    Ints,
    IntsOut,
    Longs,
    LongsOut,
    PlacesOut,
    Seed,
)
from embedtool.runtime.compiler import inline, kernel

SLOT_BITS = 16
SLOT_MASK = (1 << SLOT_BITS) - 1


@inline
def slots_of(place: np.uint32) -> tuple[np.int64, np.int64]:
    return np.int64(place) >> SLOT_BITS, np.int64(place) & SLOT_MASK


@kernel
def deal(
    loads: Doubles, capacity: int, heap: LongsOut, block_loads: DoublesOut, sizes: LongsOut, codes: IntsOut
) -> None:
    """Give each item, heaviest first, to the lightest block that has room. `heap` starts as 0, 1, 2..."""
    for item in range(len(loads)):
        block = heap[0]
        codes[item] = block << SLOT_BITS | sizes[block]
        sizes[block] += 1
        block_loads[block] += loads[item] if sizes[block] < capacity else np.inf
        at, child = 0, 1
        while child < len(heap):
            if child + 1 < len(heap) and block_loads[heap[child + 1]] < block_loads[heap[child]]:
                child += 1
            if block_loads[heap[child]] >= block_loads[block]:
                break
            heap[at], at, child = heap[child], child, 2 * child + 1
        heap[at] = block


@inline
def _bucket(code: int, buckets_per_block: int) -> np.uint64:
    block = code >> SLOT_BITS
    return np.uint64(block if buckets_per_block == 1 else block * buckets_per_block + (code & SLOT_MASK))


@kernel
def count_buckets(
    indptr: Longs,
    indices: Ints,
    data: Floats,
    rows: Ints,
    column_codes: Ints,
    buckets_per_block: int,
    repeat: bool,
    counts: LongsOut,
) -> None:
    """Count the entries of `rows` in each column block, or in each column. With `repeat`, count their tokens."""
    for row in rows:
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            code = column_codes[np.uint32(indices[entry])]
            if code >= 0:
                counts[_bucket(code, buckets_per_block)] += np.int64(data[entry]) if repeat else 1


@kernel
def fill_buckets(
    indptr: Longs,
    indices: Ints,
    data: Floats,
    rows: Ints,
    column_codes: Ints,
    buckets_per_block: int,
    repeat: bool,
    cursors: LongsOut,
    places: PlacesOut,
    values: FloatsOut,
) -> None:
    """Write what `count_buckets` counted, each bucket from its cursor on. Tokens have no values."""
    for slot, row in enumerate(rows):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            code = column_codes[np.uint32(indices[entry])]
            if code < 0:
                continue
            bucket, place = _bucket(code, buckets_per_block), slot << SLOT_BITS | code & SLOT_MASK
            at = cursors[bucket]
            places[np.uint64(at)] = place
            if repeat:
                for copy in range(1, np.int64(data[entry])):
                    places[np.uint64(at + copy)] = place
                cursors[bucket] = at + np.int64(data[entry])
            else:
                values[np.uint64(at)] = data[entry]
                cursors[bucket] = at + 1


@kernel
def shuffle(places: PlacesOut, values: FloatsOut, offsets: Longs, state: Seed) -> None:
    """Fisher and Yates's shuffle within each tile."""
    for tile in range(len(offsets) - 1):
        for done in range(1, offsets[tile + 1] - offsets[tile]):
            state, other = below(state, done + 1)
            a, b = np.uint64(offsets[tile] + done), np.uint64(offsets[tile] + other)
            places[a], places[b] = places[b], places[a]
            if len(values):
                values[a], values[b] = values[b], values[a]
