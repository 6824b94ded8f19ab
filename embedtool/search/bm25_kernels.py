"""The kernels of BM25 (Robertson and Zaragoza 2009). A document scores, for each word of the query,

    weight x count / (count + norm)

where the word's weight is its idf times its count in the query, and `norms` grow with the documents' lengths.
`indptr`, `documents` and `counts` are the postings: a sparse matrix with a row for each word. `starts`, `words` and
`weights` are the queries, as another.
"""

import numpy as np

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import WIDTH, load, splat, store
from embedtool.kernels.types import Floats, Floats2Out, FloatsOut, Ints, Ints2, Ints2Out, Longs, LongsOut
from embedtool.runtime.compiler import inline, kernel
from embedtool.search.heap import NOWHERE, replace_worst, sort_best_first

WINDOW = 2**11  # documents scored at a time: their sums and norms stay in the first-level cache


@inline
def _saturated(count: float, norm: float) -> float:
    return count / (count + norm)


@inline
def _add_postings(
    documents: Ints, counts: Floats, norms: Floats, start: int, stop: int, weight: float, first: int, sums: FloatsOut
) -> int:
    """Add a word's scores to `sums`, which is for the documents from `first`. Returns the first posting beyond it."""
    for at in range(np.uint64(start), np.uint64(stop)):
        document = np.uint32(documents[at])
        place = np.uint64(np.int64(document) - first)
        if place >= np.uint64(len(sums)):
            return int(np.int64(at))
        sums[place] += weight * _saturated(counts[at], norms[document])
    return stop


@inline
def _harvest(sums: FloatsOut, used: int, first: int, scores: FloatsOut, places: Ints) -> None:
    """Offer the first `used` sums to a heap, and leave zeros."""
    for at in range(0, used, WIDTH):
        better = splat(scores[0]) < load(sums, at)
        while better:
            place = at + lowest_bit(better)
            if sums[place] > scores[0]:
                replace_worst(scores, places, len(scores), sums[place], first + place)
            better &= better - 1
        store(sums, at, splat(0))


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
    """Fill a heap for each query, and sort it. Each window begins at a posting, so none is spent on the gaps."""
    for query in range(len(starts) - 1):
        terms, first = range(starts[query], starts[query + 1]), 0
        for term in terms:
            cursors[term] = indptr[words[term]]
        while first < len(norms):
            used, following = 0, len(norms)
            for term in terms:
                start, stop = cursors[term], indptr[words[term] + 1]
                cursors[term] = at = _add_postings(documents, counts, norms, start, stop, weights[term], first, sums)
                if at > start:
                    used = max(used, documents[at - 1] - first + 1)
                if at < stop:
                    following = min(following, documents[at])
            _harvest(sums, used, first, best_scores[query], best_rows[query])
            first = following
        sort_best_first(best_scores[query], best_rows[query])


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
    """out[query, i] += the score of the document rows[query, i], which is found in the postings by bisection."""
    for query in range(len(starts) - 1):
        for term in range(starts[query], starts[query + 1]):
            for place in range(rows.shape[1]):
                row, at = rows[query, place], indptr[words[term]]
                left = indptr[words[term] + 1] - at
                while left > 1:
                    at += (documents[np.uint64(at + left // 2)] <= row) * (left // 2)
                    left -= left // 2
                if left and documents[at] == row:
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
