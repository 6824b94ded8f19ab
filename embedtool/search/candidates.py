"""Ranking a batch of queries: among all the documents, or among candidates that the postings lead to."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from embedtool.runtime.matrix import Matrix
from embedtool.search import ranking
from embedtool.search.bm25 import Bm25
from embedtool.search.heap import NOWHERE, highest

EMPTY_SCORE = -1  # of a document without words, which comes after all others
_SPEAKERS = 3  # the leaders whose words are followed; as a rule they have nearly all the say


class Queries(NamedTuple):
    """A batch: BM25's weights, unit directions, and a column of latent weights. `like` is a document's row."""

    words: Matrix
    directions: np.ndarray
    weights: np.ndarray
    like: int | None = None

    @classmethod
    def of(cls, words: Matrix, directions: np.ndarray, weight: float, like: int | None = None) -> "Queries":
        """A query that has no direction, since no word of it was trained on, goes by its words alone."""
        return cls(words, directions, np.where(directions.any(1, keepdims=True), weight, 0).astype(np.float32), like)

    def chosen(self, places: np.ndarray) -> "Queries":
        return Queries(self.words.take(places), self.directions[places], self.weights[places], self.like)


class Ranked(NamedTuple):
    """For each query, falling scores and their rows. Minus infinity marks the end of a short list."""

    scores: np.ndarray
    rows: np.ndarray

    def each(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Each query's rows and scores."""
        for rows, scores, found in zip(self.rows, self.scores, (self.scores > -np.inf).sum(1), strict=True):
            yield rows[:found], scores[:found]


def _scored(queries: Queries, bm25: np.ndarray, directions: np.ndarray) -> ranking.Mixed:
    words = ranking.relative(bm25)
    mixed = ranking.Mixed.without_leaders(words)
    if queries.weights.any():
        mixing = ranking.mix if queries.like is None else ranking.mix_without_feedback
        mixed = mixing(words, directions, queries.directions, queries.weights)
    if not queries.weights.all():
        mixed.scores[(queries.weights == 0) & (words == 0)] = -np.inf
    return mixed


def score_all(bm25: Bm25 | None, directions: np.ndarray, empty: np.ndarray, queries: Queries) -> np.ndarray:
    """Queries x documents, from every document's direction and the rows of the `empty` ones."""
    if bm25 and queries.weights.min() < 1:
        words = bm25.of_all(queries.words)
    else:
        words = np.zeros((len(queries.weights), len(directions)), np.float32)
    if queries.like is not None:
        words[:, queries.like] = 0
    scores = _scored(queries, words, directions).scores
    scores[:, empty] = np.where(queries.weights > 0, EMPTY_SCORE, -np.inf)
    if queries.like is not None:
        scores[:, queries.like] = -np.inf
    return scores


def by_words(bm25: Bm25, top: int, queries: Queries) -> Ranked:
    scores, rows = bm25.best(queries.words, top + (queries.like is not None))
    if queries.like is not None:  # there is then one query
        others = rows[0] != queries.like
        scores, rows = scores[:, others][:, :top], rows[:, others][:, :top]
    return Ranked(np.where(rows == NOWHERE, -np.inf, ranking.relative(scores)), rows)


def among_candidates(
    bm25: Bm25, directions_of: Callable[[np.ndarray], np.ndarray], top: int, pool: int, queries: Queries
) -> Ranked:
    """Rank the `pool` best documents by BM25, and where those are weak, as many that have the leaders' words."""

    def ranked(own: Queries, words: np.ndarray, rows: np.ndarray) -> tuple[Ranked, ranking.Mixed]:
        directions = directions_of(rows)
        directions[rows == NOWHERE] = 0
        mixed = _scored(own, words, directions)
        mixed.scores[rows == NOWHERE] = -np.inf
        scores, places = highest(mixed.scores, top)
        return Ranked(scores, np.take_along_axis(rows, places, 1)), mixed

    words, rows = by_words(bm25, pool, queries)
    np.maximum(words, 0, out=words)
    result, mixed = ranked(queries, words, rows)
    # A document with none of the query's words scores the latent weight at the most.
    weak = np.flatnonzero(result.scores[:, -1] < np.where(queries.weights > 0, queries.weights, -np.inf)[:, 0])
    if len(weak) and queries.like is None:
        own, known = queries.chosen(weak), rows[weak]
        leaders = np.take_along_axis(known, mixed.leaders[weak, :_SPEAKERS], 1)
        _, found = bm25.best(bm25.in_the_words_of(leaders, mixed.say[weak, :_SPEAKERS]), pool)
        both = _each_once(np.hstack([known, found]))
        result.scores[weak], result.rows[weak] = ranked(own, bm25.of_rows(own.words, both), both)[0]
    return result


def _each_once(rows: np.ndarray) -> np.ndarray:
    rows.sort()
    rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = NOWHERE
    return rows
