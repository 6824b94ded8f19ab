"""Inverting document-word matrices into postings: for each word, the documents that hold it and how often.

This is a counting sort in two passes. First each stretch of documents deals its entries into buckets, which are ranges
of words. Then each bucket is sorted by word. Both keep the documents' order, so the result is the same however the work
is cut.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from embedtool.kernels.types import Floats, FloatsOut, Ints, Ints2, Ints2Out, IntsOut, Longs, LongsOut
from embedtool.runtime.compiler import kernel
from embedtool.runtime.engine import Engine, Output
from embedtool.runtime.matrix import Matrix

Create = Callable[[str, tuple[int, ...], type], np.ndarray]  # makes a named array for tasks to fill

_WORD, _DOCUMENT, _COUNT = range(3)  # the columns of a dealt entry; the count is a float32's bits
_TASK_ENTRIES = 2**18  # a bucket's postings then fit the processor's cache
_ENTRY_BYTES = 12
_MOST_BUCKETS = 1024  # dealing writes to every bucket at once, and slows when they outnumber the cache's lines
_SAMPLES = 32  # entries looked at for each bucket, to give the buckets like sizes


class Part(NamedTuple):
    """The counts of some words in all the documents. `words` gives each column's row in the postings."""

    counts: Matrix
    words: np.ndarray


def invert(engine: Engine, parts: Sequence[Part], words: int, create: Create) -> tuple[Matrix, np.ndarray]:
    """The postings of parts that share no word, and each document's sum of counts."""
    documents, entries = parts[0].counts.rows, sum(part.counts.entries for part in parts)
    size = min(max(_TASK_ENTRIES, entries // _MOST_BUCKETS), engine.space.task_bytes // _ENTRY_BYTES)
    edges = _bucket_edges(parts, words, size)
    buckets = engine.space.share(np.repeat(np.arange(len(edges) - 1, dtype=np.int32), np.diff(edges)))
    dealt = engine.space.array((entries, 3), np.int32)

    calls, stretches, first = [], [], 0
    for counts, own_words in parts:
        numbers = engine.space.share(own_words)
        for rows in counts.spans(size, per_row=1):
            stretch = counts.part(rows)
            out = Output(dealt[first : first + stretch.entries])
            calls.append((out, stretch, rows.start, numbers, buckets, len(edges) - 1))
            stretches.append((rows, first))
            first += stretch.entries
    lengths, bounds = np.zeros(documents, np.float32), np.zeros((len(edges), len(calls)), np.int64)
    for at, (own_bounds, own_lengths) in enumerate(engine.map(_deal, calls)):
        rows, first = stretches[at]
        lengths[rows] += own_lengths
        bounds[:, at] = first + own_bounds

    indptr = create("indptr", (words + 1,), np.int64)
    indices, data = create("indices", (entries,), np.int32), create("data", (entries,), np.float32)
    offsets = (bounds - bounds[0]).sum(1).tolist()

    def sorting(bucket: int, word: int, stop: int) -> tuple[object, ...]:
        own = slice(offsets[bucket], offsets[bucket + 1])
        starts = indptr[word : stop + (stop == words)]  # the last bucket also writes the end
        return *map(Output, (starts, indices[own], data[own])), dealt, bounds[bucket : bucket + 2], word, own.start

    engine.run(_sort, [sorting(bucket, *own) for bucket, own in enumerate(pairwise(edges.tolist()))])
    return Matrix(indptr, indices, data, documents), lengths


def _bucket_edges(parts: Sequence[Part], words: int, size: int) -> np.ndarray:
    """Each bucket's first word, and then the number of words."""
    step = max(size // _SAMPLES, 1)
    sample = np.concatenate([numbers[counts.compact().indices[::step]] for counts, numbers in parts])
    return np.unique([0, *np.sort(sample)[::_SAMPLES], words])


def _deal(
    out: np.ndarray, counts: Matrix, first_row: int, numbers: np.ndarray, buckets: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Returns where each bucket begins in `out`, and the rows' sums."""
    bounds, lengths = np.zeros(count + 2, np.int64), np.zeros(counts.rows, np.float32)
    if len(out):  # on a cluster an empty output is no file, and arrives read-only
        _deal_entries(*counts.arrays, first_row, numbers, buckets, bounds, lengths, out)
    return bounds[:-1], lengths


def _sort(
    indptr: np.ndarray,
    documents: np.ndarray,
    counts: np.ndarray,
    dealt: np.ndarray,
    bounds: np.ndarray,
    first_word: int,
    first_entry: int,
) -> None:
    cursors = np.zeros(len(indptr) + 2, np.int64)
    if len(documents):
        _sort_bucket(dealt, bounds[0], bounds[1], first_word, cursors, documents, counts)
    indptr[:] = first_entry + cursors[: len(indptr)]


# Both kernels count key k in cursors[k + 2]. After a running sum, cursors[k + 1] is where k's entries go, and it
# advances as they are written, to end as the start of k + 1.


@kernel
def _deal_entries(
    indptr: Longs,
    indices: Ints,
    data: Floats,
    first_row: int,
    numbers: Ints,
    buckets: Ints,
    cursors: LongsOut,
    lengths: FloatsOut,
    out: Ints2Out,
) -> None:
    for entry in range(np.uint64(indptr[0]), np.uint64(indptr[len(indptr) - 1])):
        cursors[np.uint32(buckets[np.uint32(numbers[np.uint32(indices[entry])])] + 2)] += 1
    for bucket in range(1, len(cursors)):
        cursors[bucket] += cursors[bucket - 1]
    for row in range(len(indptr) - 1):
        length = 0.0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            word = numbers[np.uint32(indices[entry])]
            cursor = np.uint32(buckets[np.uint32(word)] + 1)
            at = np.uint64(cursors[cursor])
            cursors[cursor] += 1
            out[at, _WORD], out[at, _DOCUMENT] = word, first_row + row
            out[at, _COUNT] = np.float32(data[entry]).view(np.int32)
            length += data[entry]
        lengths[row] = length


@kernel
def _sort_bucket(
    dealt: Ints2, starts: Longs, stops: Longs, first_word: int, cursors: LongsOut, documents: IntsOut, counts: FloatsOut
) -> None:
    for stretch in range(len(starts)):
        for entry in range(np.uint64(starts[stretch]), np.uint64(stops[stretch])):
            cursors[np.uint64(dealt[entry, _WORD] - first_word + 2)] += 1
    for word in range(1, len(cursors)):
        cursors[word] += cursors[word - 1]
    for stretch in range(len(starts)):
        for entry in range(np.uint64(starts[stretch]), np.uint64(stops[stretch])):
            cursor = np.uint64(dealt[entry, _WORD] - first_word + 1)
            at = np.uint64(cursors[cursor])
            cursors[cursor] += 1
            documents[at], counts[at] = dealt[entry, _DOCUMENT], np.int32(dealt[entry, _COUNT]).view(np.float32)
