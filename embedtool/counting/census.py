"""Merging the vocabularies of many shards into one census, sorted by code point.

This is a sample sort. Each shard deals its words into buckets, which are ranges of the alphabet. Each bucket then
merges and sorts what it was dealt, and each shard collects its words' ids. Every step is a set of independent tasks,
and the census does not depend on how the text or the alphabet was cut.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from embedtool.counting.interner import Interner
from embedtool.counting.lines import Lines, gather
from embedtool.kernels.spans import find_buckets
from embedtool.kernels.tokens import END, add_counts
from embedtool.runtime.engine import Engine, Output, spans_by_load
from embedtool.runtime.workspace import Stash, Workspace

_SAMPLE_STEP = 256  # words; this leaves a hundred samples for each bucket
_BUCKET_WORDS = 2**15  # a millisecond or two of work, below which a task is not worth starting
_MOST_BUCKETS = 256  # a bucket's number is a byte
_MERGE_GROWTH = 8  # a merge's buffers, as a multiple of the text of its words


class ShardWords(NamedTuple):
    """A shard's words and counts, stashed, with their number, their bytes and a sample of their sorting keys."""

    stash: Stash
    size: int
    nbytes: int
    sample: np.ndarray

    @classmethod
    def of(cls, space: Workspace, words: bytes, counts: np.ndarray) -> "ShardWords":
        lines = Lines.of(words)
        sample = lines.take(np.arange(0, lines.size, _SAMPLE_STEP)).keys()
        return cls(space.stash(lines.text, counts), lines.size, len(words), sample)


class Census(NamedTuple):
    """All the words of a corpus, sorted, and their counts."""

    words: Lines
    counts: np.ndarray


def merge(engine: Engine, shards: list[ShardWords], reserve: Callable[[int, int], None]) -> tuple[Census, list[Stash]]:
    """The census, and for each shard a stash of its words' census ids and its counts.

    `reserve` is told the census's words and bytes before it is brought into memory.
    """
    space = engine.space
    text_edges, word_edges = _edges([shard.nbytes for shard in shards]), _edges([shard.size for shard in shards])
    text, counts = space.array((int(text_edges[-1]),), np.uint8), space.array((int(word_edges[-1]),), np.int64)
    borders = _borders(np.concatenate([shard.sample for shard in shards]), len(counts))
    deals = [
        (_part(text, text_edges, at), _part(counts, word_edges, at), space, shard.stash, borders)
        for at, shard in enumerate(shards)
    ]
    orders, text_cuts, word_cuts = zip(*engine.run(_deal, deals), strict=True)

    # A row for each shard: where each of its buckets starts in `text` and in `counts`, and where the last one ends.
    text_at, word_at = np.array(text_cuts) + text_edges[:-1, None], np.array(word_cuts) + word_edges[:-1, None]
    sizes = np.diff(word_at)
    bucket_edges, ids = _edges(sizes.sum(0)), space.array(counts.shape, np.int32)
    merges = [
        (_part(ids, bucket_edges, at), space, text, text_at[:, at : at + 2], counts, word_at[:, at : at + 2])
        for at in range(len(borders) + 1)
    ]
    buckets, distinct, nbytes = zip(*engine.run(_merge_bucket, merges), strict=True)
    del text, counts, deals, merges
    reserve(sum(distinct), sum(nbytes))

    starts, first_ids = bucket_edges[:-1] + sizes.cumsum(0) - sizes, _edges(distinct)[:-1]
    calls = [(space, shard.stash, orders[at], ids, starts[at], sizes[at], first_ids) for at, shard in enumerate(shards)]
    numbered = engine.run(_collect_ids, calls)
    for stash in [*orders, *(shard.stash for shard in shards)]:
        stash.discard()
    text, lengths, counts = map(np.concatenate, zip(*(bucket.take() for bucket in buckets), strict=True))
    return Census(Lines(text, _edges(lengths)), counts), numbered


def _edges(sizes: ArrayLike) -> np.ndarray:
    return np.append(0, np.cumsum(sizes, dtype=np.int64))


def _part(array: np.ndarray, edges: np.ndarray, at: int) -> Output:
    return Output(array[edges[at] : edges[at + 1]])


def _borders(sample: np.ndarray, words: int) -> np.ndarray:
    """The keys at which the second and later buckets begin."""
    buckets = min(1 << (words // _BUCKET_WORDS).bit_length(), _MOST_BUCKETS)
    return np.sort(sample)[np.arange(1, buckets) * len(sample) // buckets]


def _deal(
    out_text: np.ndarray, out_counts: np.ndarray, space: Workspace, shard: Stash, borders: np.ndarray
) -> tuple[Stash, np.ndarray, np.ndarray]:
    """Write a shard's words and counts by bucket. Returns their order, and where the buckets start in each output."""
    text, counts = shard.read()
    words, buckets = Lines.of(text), np.empty(len(out_counts), np.uint8)
    find_buckets(words.keys(), borders, buckets)
    order = np.argsort(buckets, kind="stable")
    dealt, cuts = words.take(order), _edges(np.bincount(buckets, minlength=len(borders) + 1))
    out_text[:], out_counts[:] = dealt.text, counts[order]
    return space.stash(order.astype(np.int32)), dealt.starts[cuts], cuts


def _merge_bucket(
    ids: np.ndarray, space: Workspace, text: np.ndarray, text_at: np.ndarray, counts: np.ndarray, word_at: np.ndarray
) -> tuple[Stash, int, int]:
    """Number a bucket's words in sorted order. Returns the distinct ones, stashed, with their number and bytes."""
    table, edges = Interner(int(np.diff(word_at).max()) * 2), _edges(np.diff(word_at))
    groups = spans_by_load(_edges(np.diff(text_at)), space.task_bytes / _MERGE_GROWTH)  # of shards
    for group in groups:
        ids[edges[group.start] : edges[group.stop]] = table.number(gather(text, *text_at[group].T))
    order = table.strings().order()
    ranks, totals = np.empty(len(table), np.int32), np.zeros(len(table), np.int64)
    ranks[order] = np.arange(len(table))
    for group in groups:
        own = ids[edges[group.start] : edges[group.stop]]
        own[:] = ranks.take(own)
        add_counts(own, gather(counts, *word_at[group].T), totals)
    words = table.strings().take(order)
    return space.stash(words.text, np.diff(words.starts), totals), words.size, len(words.text)


def _collect_ids(
    space: Workspace,
    shard: Stash,
    order: Stash,
    ids: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    first_ids: np.ndarray,
) -> Stash:
    counts = np.array(shard.read()[1])
    own = np.empty(len(counts[:END]), np.int32)
    own[order.read()[0]] = gather(ids, starts, starts + sizes) + np.repeat(first_ids, sizes)
    return space.stash(own, counts)
