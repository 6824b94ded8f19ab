"""Kernels on spans of bytes, such as the lines of a word list, which spare Python an object for each."""

import numpy as np
from llvmlite import ir
from numba import types

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import Builder, Value, instruction, vector_at
from embedtool.kernels.tokens import UNKNOWN
from embedtool.kernels.types import Bytes, BytesOut, IntsOut, Longs, LongsOut
from embedtool.runtime.compiler import inline, kernel

INSIDE, BLANK, BORDER = range(3)  # the kinds of byte for `find_spans`
_NEWLINE = 10
_BLOCK = 64  # bytes that are compared at once
_KEY_BYTES = 7  # the most that leave an int64 positive
_FNV_PRIME = 0x100000001B3


@instruction(types.int64, None, types.int64, types.uint8)
def _equal_bytes(builder: Builder, data: Value, offset: Value, byte: Value) -> Value:
    """A bit for each of 64 bytes, set where the byte equals the given one."""
    values = builder.load(vector_at(builder, data, offset, _BLOCK), align=1)
    first = builder.insert_element(values.type(None), byte, ir.IntType(32)(0))
    repeated = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _BLOCK)(None))
    return builder.bitcast(builder.icmp_unsigned("==", values, repeated), ir.IntType(64))


@kernel
def find_spans(text: Bytes, signs: Bytes, pairs: Bytes, kinds: Bytes, starts: LongsOut, stops: LongsOut) -> int:
    """Find the bytes among `signs` that make a pair (a, b) with a neighbour for which pairs[256 a + b] is set.

    Each is widened on both sides, over BLANK bytes and then over INSIDE ones, and spans that meet are joined.
    Returns the number of spans, and fills `starts` and `stops` with as many as they hold.
    """
    found = stop = 0
    for block in range(0, len(text), _BLOCK):
        hits = -1  # in the last, short block, every byte is tried
        if block + _BLOCK <= len(text):
            hits = 0
            for sign in signs:
                hits |= _equal_bytes(text, block, sign)
        while hits:
            at = block + lowest_bit(hits)
            hits &= hits - 1
            if stop <= at < len(text) and _is_in_pair(text, at, pairs):
                start = _widen(text, at, -1, stop, kinds)
                if start > stop or not found:
                    found += 1
                    starts[min(found, len(starts)) - 1] = start
                stop = _widen(text, at, 1, len(text) - 1, kinds) + 1
                stops[min(found, len(stops)) - 1] = stop
    return found


@inline
def _is_in_pair(text: Bytes, at: int, pairs: Bytes) -> bool:
    before, after = text[max(at - 1, 0)], text[min(at + 1, len(text) - 1)]
    return text[at] != _NEWLINE and bool(pairs[256 * before + text[at]] | pairs[256 * text[at] + after])


@inline
def _widen(text: Bytes, at: int, step: int, limit: int, kinds: Bytes) -> int:
    while at != limit and kinds[text[at + step]] == BLANK:
        at += step
    while at != limit and kinds[text[at + step]] == INSIDE:
        at += step
    return at


@inline
def _copy(source: Bytes, start: int, stop: int, out: BytesOut, written: int) -> int:
    for k in range(stop - start):
        out[np.uint64(written + k)] = source[np.uint64(start + k)]
    return written + stop - start


@kernel
def gather(source: Bytes, starts: Longs, stops: Longs, gap: int, out: BytesOut) -> None:
    """Copy the spans one after another, leaving `gap` bytes as they are after each."""
    written = 0
    for span in range(len(starts)):
        written = _copy(source, starts[span], stops[span], out, written) + gap


@kernel
def splice(text: Bytes, starts: Longs, stops: Longs, lines: Bytes, line_starts: Longs, out: BytesOut) -> None:
    """Copy the text, with a line, less its newline, in place of each span."""
    written = at = 0
    for span in range(len(starts)):
        written = _copy(text, at, starts[span], out, written)
        written = _copy(lines, line_starts[span], line_starts[span + 1] - 1, out, written)
        at = stops[span]
    _copy(text, at, len(text), out, written)


@kernel
def prefix_keys(text: Bytes, starts: Longs, keys: LongsOut) -> None:
    """Each line's first bytes as a number, so that a line with a lower key comes first in code point order."""
    for line in range(len(keys)):
        start, last, key = starts[line], starts[line + 1] - 1, 0
        for at in range(start, start + _KEY_BYTES):
            key = key << 8 | text[np.uint64(min(at, last))] * (at < last)
        keys[line] = key


@kernel
def find_buckets(keys: Longs, borders: Longs, buckets: BytesOut) -> None:
    """How many of the sorted borders each key has reached. Their number is one less than a power of two."""
    for line in range(len(keys)):
        bucket, step = 0, (len(borders) + 1) >> 1
        while step:
            bucket += step * (borders[np.uint64(bucket + step - 1)] <= keys[line])
            step >>= 1
        buckets[line] = bucket


@kernel
def hash_lines(text: Bytes, starts: Longs, hashes: LongsOut) -> None:
    """The FNV-1a hash of each line, started from its length."""
    for line in range(len(hashes)):
        hashed = (starts[line + 1] - starts[line]) * _FNV_PRIME
        for at in range(starts[line], starts[line + 1]):
            hashed = (hashed ^ text[np.uint64(at)]) * _FNV_PRIME
        hashes[line] = hashed


@inline
def _compare(text: Bytes, starts: Longs, line: int, other_text: Bytes, other_starts: Longs, other: int) -> int:
    """Negative, zero or positive as a line comes before another, equals it or follows it. UTF-8 sorts by code point."""
    length, other_length = starts[line + 1] - starts[line], other_starts[other + 1] - other_starts[other]
    for k in range(min(length, other_length) - 1):
        difference = np.int64(text[starts[line] + k]) - np.int64(other_text[other_starts[other] + k])
        if difference:
            return 1 if difference > 0 else -1
    return length - other_length


@kernel
def sort_ties(text: Bytes, starts: Longs, keys: Longs, order: LongsOut, spare: LongsOut) -> None:
    """Finish an `order` of lines that is sorted by their `keys`, with a merge sort of each run of equal keys."""
    first = 0
    for stop in range(1, len(order) + 1):
        if stop == len(order) or keys[order[stop]] != keys[order[first]]:
            width = 1
            while width < stop - first:
                for low in range(first, stop - width, 2 * width):
                    _merge(text, starts, order, spare, low, low + width, min(low + 2 * width, stop))
                width *= 2
            first = stop


@inline
def _merge(text: Bytes, starts: Longs, order: LongsOut, spare: LongsOut, low: int, middle: int, high: int) -> None:
    for at in range(low, middle):
        spare[at] = order[at]
    left, right = low, middle
    while left < middle:
        if right < high and _compare(text, starts, order[right], text, starts, spare[left]) < 0:
            order[left + right - middle] = order[right]
            right += 1
        else:
            order[left + right - middle] = spare[left]
            left += 1


@kernel
def find_sorted(text: Bytes, starts: Longs, wanted: Bytes, wanted_starts: Longs, places: IntsOut) -> None:
    """The place of each wanted line among sorted lines, or UNKNOWN."""
    for line in range(len(places)):
        places[line] = UNKNOWN
        low, high = 0, len(starts) - 1
        while low < high:
            middle = (low + high) >> 1
            sign = _compare(text, starts, middle, wanted, wanted_starts, line)
            if sign == 0:
                places[line] = middle
                break
            low, high = (middle + 1, high) if sign < 0 else (low, middle)
