"""The passage of a document that best answers a query."""

import re
from itertools import pairwise

import numpy as np

from embedtool.search import ranking
from embedtool.search.candidates import Queries
from embedtool.search.queries import QueryReader

# A passage is two clauses in a row, so that it can begin at any of them. A clause has at most 120 characters, and ends
# at the last full stop after its 40th, or else at a space, or else anywhere.
_CLAUSE = re.compile(r"\S.{39,118}(?:[.!?](?= |$)|[。！？])|\S.{0,119}(?= |$)|\S.{0,119}")
_SENTENCE_ENDS = tuple(".!?。！？")
_LATENT_SHARE = 0.1  # enough to choose among passages with the same words, or with none


def best_passage(reader: QueryReader, query: Queries, text: str) -> str:
    """The passage with most of the query's words by their weights, and among such the nearest to it in the model."""
    text = " ".join(text.split())
    clauses = [match.span() for match in _CLAUSE.finditer(text)]
    spans = [(start, stop) for (start, _), (_, stop) in pairwise(clauses)]
    if len(spans) < 2:
        return text
    counts, trained, _ = reader.read([text[start:stop] for start, stop in spans])
    weights = dict(zip(query.words.indices.tolist(), query.words.data.tolist(), strict=True))
    matches = np.flatnonzero(np.isin(counts.indices, query.words.indices))
    gains = np.array([weights[word] for word in counts.indices[matches].tolist()])
    gains = gains * counts.data[matches] / (counts.data[matches] + 0.2)  # a repeat counts for little
    words = np.bincount(counts.row_numbers()[matches], gains, len(spans))
    latent = ranking.cosines(reader.directions(trained), query.directions)
    start, stop = spans[np.argmax(ranking.relative(words[None]) + _LATENT_SHARE * latent)]
    before = "…" * (start > 0 and not text[:start].rstrip().endswith(_SENTENCE_ENDS))
    return before + text[start:stop] + "…" * (stop < len(text) and not text[:stop].endswith(_SENTENCE_ENDS))
