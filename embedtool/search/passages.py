"""The passage of each document that best answers a query."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from embedtool.runtime.matrix import Matrix
from embedtool.search import ranking
from embedtool.search.candidates import Queries
from embedtool.search.queries import QueryReader

# A passage is two clauses in a row, so that it can begin at any of them. A clause has at most 120 characters, and ends
# at the last full stop after its 40th, or else at a space, or else anywhere.
_CLAUSE = re.compile(r"\S.{39,118}(?:[.!?](?= |$)|[。！？])|\S.{0,119}(?= |$)|\S.{0,119}")
_SENTENCE_ENDS = tuple(".!?。！？")
_LATENT_SHARE = 0.1  # enough to choose among passages with the same words, or with none


def best_passages(reader: QueryReader, query: Queries, texts: Sequence[str]) -> list[str]:
    """Each text's passage with most of the query's words by their weights, and of such the nearest in the model."""
    texts = [" ".join(text.split()) for text in texts]
    spans = [_passages(text) for text in texts]
    if all(len(own) == 1 for own in spans):
        return texts
    passages = [text[start:stop] for text, own in zip(texts, spans, strict=True) for start, stop in own]
    edges = np.cumsum([0, *map(len, spans)])
    counts, trained, _ = reader.read(passages)
    words = _word_scores(counts, query.words)
    best = np.repeat(np.maximum.reduceat(words, edges[:-1]), np.diff(edges))
    scores = words / np.maximum(best, np.finfo(np.float32).tiny)
    # Only the passages that a cosine could put first need a vector.
    close = np.flatnonzero(words >= (1 - 2 * _LATENT_SHARE) * best)
    scores[close] += _LATENT_SHARE * ranking.cosines(reader.directions(trained.take(close)), query.directions)[0]
    winners = [own[part.argmax()] for own, part in zip(spans, np.split(scores, edges[1:-1]), strict=True)]
    return [_quoted(text, *span) for text, span in zip(texts, winners, strict=True)]


def _passages(text: str) -> list[tuple[int, int]]:
    clauses = [match.span() for match in _CLAUSE.finditer(text)]
    return [(start, stop) for (start, _), (_, stop) in pairwise(clauses)] or [(0, len(text))]


def _word_scores(counts: Matrix, query: Matrix) -> np.ndarray:
    weights = dict(zip(query.indices.tolist(), query.data.tolist(), strict=True))
    matches = np.flatnonzero(np.isin(counts.indices, query.indices))
    gains = np.array([weights[word] for word in counts.indices[matches].tolist()])
    gains = gains * counts.data[matches] / (counts.data[matches] + 0.2)  # a repeat counts for little
    return np.bincount(counts.row_numbers()[matches], gains, counts.rows)


def _quoted(text: str, start: int, stop: int) -> str:
    before = "…" * (start > 0 and not text[:start].rstrip().endswith(_SENTENCE_ENDS))
    return before + text[start:stop] + "…" * (stop < len(text) and not text[:stop].endswith(_SENTENCE_ENDS))
