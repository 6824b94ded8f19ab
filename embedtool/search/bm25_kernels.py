"""The kernels of BM25 (Robertson and Zaragoza 2009). A document scores, for each word of the query,

    weight x count / (count + norm)

where the word's weight is its idf times its count in the query, and `norms` grow with the documents' lengths.
`indptr`, `documents` and `counts` are the postings: a sparse matrix with a row for each word. `starts`, `words` and
`weights` are the queries, as another.
"""

import numpy as np

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import WIDTH, gather, lane, load, prefetch, splat, store
from embedtool.kernels.types import Floats, Floats2Out, FloatsOut, Ints, Ints2, Ints2Out, Longs, LongsOut
from embedtool.runtime.compiler import inline, kernel
from embedtool.search.heap import NOWHERE, replace_worst, sort_best_first

WINDOW = 2**13  # documents scored at a time: their sums and norms stay in the cache
_AHEAD = 256  # postings between a prefetch and its use
_MINOR_SHARE = 0.3  # of the worst score kept; up to 1 is exact, but then the looking up costs more than it saves


@inline
def _saturated(count: float, norm: float) -> float:
    return count / (count + norm)


@inline
def _add_postings(
    documents: Ints, counts: Floats, norms: Floats, start: int, stop: int, weight: float, first: int, sums: FloatsOut
) -> int:
    """Add a word's scores to `sums`, which is for the documents from `first`. Returns the first posting beyond it."""
    last = np.uint64(len(sums) - 1)
    while start + WIDTH <= stop and documents[np.uint64(start + WIDTH - 1)] - first < len(sums):
        prefetch(documents, start + _AHEAD)
        prefetch(counts, start + _AHEAD)
        saturated = _saturated(load(counts, start), gather(norms, documents, start))
        for at in range(WIDTH):
            place = min(np.uint64(documents[np.uint64(start + at)] - first), last)  # safe even if they do not rise
            sums[place] += weight * lane(saturated, at)
        start += WIDTH
    for at in range(np.uint64(start), np.uint64(stop)):
        document = np.uint32(documents[at])
        place = np.uint64(np.int64(document) - first)
        if place > last:
            return int(np.int64(at))
        sums[place] += weight * _saturated(counts[at], norms[document])
    return stop


@inline
def _clear_until_above(sums: FloatsOut, at: int, stop: int, bar: float) -> int:
    """Zero the sums from `at`, as far as the first lanes with one above the bar."""
    while at < stop and not splat(bar) < load(sums, at):
        store(sums, at, splat(0))
        at += WIDTH
    return at


@inline
def _seek(documents: Ints, at: int, stop: int, document: int) -> int:
    """The first posting from `at` that is not before a document: by doubling steps, then by halving them."""
    step = 1
    while at + step <= stop and documents[np.uint64(at + step - 1)] < document:
        at, step = at + step, 2 * step
    while step > 1:
        step //= 2
        at += step * ((at + step <= stop) & (documents[np.uint64(min(at + step, stop) - 1)] < document))
    return at


@inline
def _with_minor_words(
    postings: tuple[Longs, Ints, Floats, Floats],
    terms: tuple[Ints, Floats, LongsOut],
    first: int,
    end: int,
    row: int,
    score: float,
    unseen: float,
    bar: float,
) -> float:
    """Add the terms from `first` to `end`, which weigh `unseen`, to a score. Give up once it cannot pass `bar`."""
    (indptr, documents, counts, norms), (words, weights, cursors) = postings, terms
    for term in range(first, end):
        if score + unseen <= bar:
            break
        stop, unseen = indptr[words[term] + 1], unseen - weights[term]
        cursors[term] = at = _seek(documents, cursors[term], stop, row)
        if at < stop and documents[at] == row:
            score += weights[term] * _saturated(counts[at], norms[row])
    return score


@kernel
def best_documents(
    indptr: Longs,
    documents: Ints,
    counts: Floats,
    norms: Floats,
    starts: Longs,
    words: Ints,
    weights: Floats,
    cursors: LongsOut,
    sums: FloatsOut,
    best_scores: Floats2Out,
    best_rows: Ints2Out,
) -> None:
    """Fill a heap for each query, and sort it. This is MaxScore (Turtle and Flood 1995), a window at a time.

    A word adds less than its weight, and a query's weights fall. So as the heap's worst score rises, the last words
    become `minor`: too light to bring a document in. They are looked up only for those that the others bring near.
    """
    postings, terms = (indptr, documents, counts, norms), (words, weights, cursors)
    for query in range(len(starts) - 1):
        scores, rows = best_scores[query], best_rows[query]
        first, minor, end, minor_weight = 0, starts[query + 1], starts[query + 1], np.float32(0)
        for term in range(starts[query], end):
            cursors[term] = indptr[words[term]]
        while first < len(norms):
            while minor > starts[query] and minor_weight + weights[minor - 1] < _MINOR_SHARE * scores[0]:
                minor, minor_weight = minor - 1, minor_weight + weights[minor - 1]
            used, following = 0, len(norms)
            for term in range(starts[query], minor):
                start, stop = cursors[term], indptr[words[term] + 1]
                cursors[term] = at = _add_postings(documents, counts, norms, start, stop, weights[term], first, sums)
                used = max(used, documents[at - 1] - first + 1) if at > start else used
                following = min(following, documents[at]) if at < stop else following
            lanes = _clear_until_above(sums, 0, used, scores[0] - minor_weight)
            while lanes < used:
                near = splat(scores[0] - minor_weight) < load(sums, lanes)
                while near:
                    place, near = lanes + lowest_bit(near), near & (near - 1)
                    row = first + place
                    score = _with_minor_words(postings, terms, minor, end, row, sums[place], minor_weight, scores[0])
                    if score > scores[0]:
                        replace_worst(scores, rows, len(scores), score, row)
                store(sums, lanes, splat(0))
                lanes = _clear_until_above(sums, lanes + WIDTH, used, scores[0] - minor_weight)
            first = following  # a window begins at a posting, so that none is spent on a gap
        sort_best_first(scores, rows)


@kernel
def score_all(
    indptr: Longs,
    documents: Ints,
    counts: Floats,
    norms: Floats,
    starts: Longs,
    words: Ints,
    weights: Floats,
    out: Floats2Out,
) -> None:
    """out[query, document] += the document's score."""
    for query in range(len(starts) - 1):
        for term in range(starts[query], starts[query + 1]):
            word = words[term]
            _add_postings(documents, counts, norms, indptr[word], indptr[word + 1], weights[term], 0, out[query])


@kernel
def score_some(
    indptr: Longs,
    documents: Ints,
    counts: Floats,
    norms: Floats,
    starts: Longs,
    words: Ints,
    weights: Floats,
    rows: Ints2,
    out: Floats2Out,
) -> None:
    """out[query, i] += the score of the document rows[query, i]. Each query's rows rise, apart from NOWHERE."""
    for query in range(len(starts) - 1):
        for term in range(starts[query], starts[query + 1]):
            at, stop = indptr[words[term]], indptr[words[term] + 1]
            for place in range(rows.shape[1]):
                row = rows[query, place]
                at = _seek(documents, at, stop, row)
                if at < stop and documents[at] == row:
                    out[query, place] += weights[term] * _saturated(counts[at], norms[row])


@kernel
def heaviest_words(
    indptr: Longs, words: Ints, counts: Floats, idf: Floats, rows: Ints, best_weights: Floats2Out, best_words: Ints2Out
) -> None:
    """Fill a heap for each of `rows` of a document-word matrix with its words, by idf times the root of the count."""
    for place in range(len(rows)):
        if rows[place] == NOWHERE:
            continue
        weights, kept = best_weights[place], best_words[place]
        for at in range(indptr[rows[place]], indptr[rows[place] + 1]):
            weight = idf[words[at]] * np.sqrt(counts[at])
            if weight > weights[0]:
                replace_worst(weights, kept, len(weights), weight, words[at])
