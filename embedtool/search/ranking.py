"""The score of a document for a query. With m for the latent weight,

    score  = (1 - m) words + m latent
    latent = m/2 cos(query, document) + (1 - m/2) max(cos(leaders, document), standing^4)

`words` is BM25 as a share of the best document's. `standing` is the same share after a first look, which is nearly all
BM25 until m nears 1. The leaders are the documents that stand highest: they say more about what is wanted than a short
query can. docs/search.md has the reasons and the measurements.
"""

from typing import NamedTuple

import numpy as np

from embedtool.search.heap import highest

LEADERS = 10  # the usual number in pseudo-relevance feedback; the later ones have little say


class Mixed(NamedTuple):
    """Queries x candidates, and each query's leaders: their places among the candidates, and shares of the say."""

    scores: np.ndarray
    leaders: np.ndarray
    say: np.ndarray

    @classmethod
    def without_leaders(cls, scores: np.ndarray) -> "Mixed":
        return cls(scores, np.empty(0, np.int32), np.empty(0, np.float32))


def relative(scores: np.ndarray) -> np.ndarray:
    """Each row as shares of its highest, and nothing below 0."""
    return np.maximum(scores, 0) / np.maximum(scores.max(1, keepdims=True), np.finfo(np.float32).tiny)


def cosines(directions: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Queries x candidates. `directions` is candidates x dimensions, or has such a matrix for each query."""
    return vectors @ directions.T if directions.ndim == 2 else (directions @ vectors[:, :, None])[:, :, 0]


def mix(words: np.ndarray, directions: np.ndarray, queries: np.ndarray, weights: np.ndarray) -> Mixed:
    """Scores from relative BM25 and the unit directions of candidates and queries. `weights` is a column of m."""
    direct, trust = cosines(directions, queries), weights**4
    standing = relative((1 - trust) * words + trust * direct)
    say, leaders = highest(standing, LEADERS)
    # A document that stands a tenth below the best has under half its say, so a clear winner speaks alone.
    say **= 8
    say /= np.maximum(say.sum(1, keepdims=True), 1)
    chosen = directions[leaders] if directions.ndim == 2 else directions[np.arange(len(leaders))[:, None], leaders]
    centres = (say[:, None, :] @ chosen)[:, 0]
    # A close runner-up vouches for itself, so that documents which are merely like the winner do not push it down.
    feedback = np.maximum(cosines(directions, centres), np.square(np.square(standing)))
    latent = feedback + weights / 2 * (direct - feedback)
    return Mixed(words + weights * (latent - words), leaders, say)


def mix_without_feedback(words: np.ndarray, directions: np.ndarray, queries: np.ndarray, weights: np.ndarray) -> Mixed:
    """For a whole document as the query, which needs no leaders to speak for it."""
    return Mixed.without_leaders(words + weights * (cosines(directions, queries) - words))
