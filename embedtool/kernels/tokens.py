"""Kernels on streams of token ids, in which END closes each document."""

import numpy as np

from embedtool.kernels.types import Bytes, BytesOut, Ints, IntsOut, Longs, Longs2Out, LongsOut
from embedtool.runtime.compiler import inline, kernel

END = -1
UNKNOWN = -2
_NEWLINE = 10
_EXACT_LENGTH = 7  # up to this many bytes, the base-257 hash is the string itself
_ID = 0x7FFFFFFF
_SCRAMBLE = np.int64(0x1E3779B97F4A7C15)


@kernel
def intern(
    text: Bytes,
    classes: Bytes,
    slots: Longs2Out,
    pool: BytesOut,
    starts: LongsOut,
    ids: IntsOut,
    state: LongsOut,
    grow: bool,
) -> None:
    """Split `text`, which ends in a separator, and write each piece's number among the distinct pieces to `ids`.

    `classes` maps a byte to what stands for it, to 0 if it separates pieces, or to a newline if it ends a document.
    `slots` is a hash table of (hash, length << 32 | number), and `pool` holds the distinct pieces, a line each, from
    `starts`. `state` is (bytes read, ids written, distinct pieces). The kernel stops early when `starts` is full.
    """
    at, written, distinct = state[0], state[1], state[2]
    mask = len(slots) - 1
    while at < len(text) and distinct + 1 < len(starts):
        byte = classes[text[np.uint64(at)]]
        at += 1
        if byte != 0 and byte != _NEWLINE:
            first = at - 1
            hashed = 0
            while byte != 0 and byte != _NEWLINE:
                hashed = hashed * 257 + byte
                byte = classes[text[np.uint64(at)]]
                at += 1
            length = at - 1 - first
            slot = np.uint64((hashed * _SCRAMBLE >> 32) & mask)
            while slots[slot, 1] and not (
                slots[slot, 0] == hashed
                and slots[slot, 1] >> 32 == length
                and (length <= _EXACT_LENGTH or _same(text, first, length, classes, pool, starts[slots[slot, 1] & _ID]))
            ):
                slot = np.uint64((np.int64(slot) + 1) & mask)
            if not slots[slot, 1] and grow:
                slots[slot, 0], slots[slot, 1] = hashed, length << 32 | distinct
                _append(text, first, length, classes, pool, starts[distinct])
                starts[distinct + 1] = starts[distinct] + length + 1
                distinct += 1
            ids[np.uint64(written)] = slots[slot, 1] & _ID if slots[slot, 1] else UNKNOWN
            written += 1
        if byte == _NEWLINE:
            ids[np.uint64(written)] = END
            written += 1
    state[0], state[1], state[2] = at, written, distinct


@inline
def _same(text: Bytes, first: int, length: int, classes: Bytes, pool: Bytes, start: int) -> bool:
    """Whether a piece equals a pooled one with its hash, which fixes the last bytes given those before them."""
    k = 0
    while k < length - _EXACT_LENGTH and classes[text[np.uint64(first + k)]] == pool[np.uint64(start + k)]:
        k += 1
    return k == length - _EXACT_LENGTH


@inline
def _append(text: Bytes, first: int, length: int, classes: Bytes, pool: BytesOut, start: int) -> None:
    for k in range(length):
        pool[np.uint64(start + k)] = classes[text[np.uint64(first + k)]]
    pool[start + length] = _NEWLINE


@kernel
def tally(tokens: Ints, counts: LongsOut) -> None:
    """Count each id. The last cell of `counts` takes END."""
    for token in tokens:
        counts[token] += 1


@kernel
def add_counts(ids: Ints, counts: Longs, totals: LongsOut) -> None:
    """Add each count to the total of its id."""
    for at in range(len(ids)):
        totals[np.uint32(ids[at])] += counts[at]


@kernel
def expand(tokens: Ints, starts: Longs, words: Ints, out: IntsOut) -> None:
    """Replace each id t by words[starts[t] : starts[t + 1]]."""
    written = np.uint64(0)
    for token in tokens:
        if token == END:
            out[written] = END
            written += np.uint64(1)
            continue
        first, stop = starts[np.uint32(token)], starts[np.uint32(token) + np.uint32(1)]
        while first < stop:
            out[written] = words[np.uint64(first)]
            written += np.uint64(1)
            first += 1


@kernel
def renumber(tokens: Ints, numbers: Ints, out: IntsOut) -> None:
    """Replace each id t by numbers[t], and drop it if that is UNKNOWN. `numbers` ends with END's own entry."""
    written = 0
    for token in tokens:
        if written == len(out):
            break
        out[np.uint64(written)] = numbers[token]
        written += numbers[token] != UNKNOWN


@kernel
def join_pairs(tokens: Ints, starts: Longs, seconds: Ints, phrases: Ints, out: IntsOut) -> int:
    """From left to right, replace each listed pair by its phrase's id, and return the new length.

    The pairs that begin with word t end with seconds[starts[t] : starts[t + 1]], which is sorted, and their
    ids are in the same places of `phrases`.
    """
    at = written = 0
    while at < len(tokens):
        token = tokens[at]
        at += 1
        if token != END and at < len(tokens):
            low, high = starts[token], starts[token + 1]
            while high - low > 1:
                middle = (low + high) >> 1
                low, high = (middle, high) if seconds[middle] <= tokens[at] else (low, middle)
            if low < high and seconds[low] == tokens[at]:
                token = phrases[low]
                at += 1
        out[written] = token
        written += 1
    return written
