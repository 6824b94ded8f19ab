"""What a report holds about topics, or about LSA's dimensions."""

from typing import Any

import numpy as np

from embedtool.analysis import topics
from embedtool.analysis.model import Model
from embedtool.evaluation import coherence
from embedtool.linalg.ranking import best
from embedtool.report.layout import layout
from embedtool.runtime.engine import Engine

_MOST_TOPICS = 1000
_WORDS, _DOCUMENTS = 12, 5
_MAP_WORDS = 10_000  # the commonest; they hold nearly all of every topic


def describe(engine: Engine, model: Model) -> list[dict[str, Any]]:
    """The largest topics, in their own order. Each of their documents has a `row`, by which to find its excerpt."""
    if model.kind not in ("lsa", "plsa", "lda"):
        return []
    shares = topics.shares(model)
    shown = np.sort(best(shares, _MOST_TOPICS)).tolist()
    columns = _of_dimensions(model, shown) if model.kind == "lsa" else _of_topics(engine, model, shown)
    columns |= {"number": shown, "share": _rounded(shares[shown])}
    if model.has_documents:
        leaders = topics.top_documents(model, _DOCUMENTS)
        columns["documents"] = [_documents(model, topic, leaders[topic]) for topic in shown]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _of_dimensions(model: Model, shown: list[int]) -> dict[str, list[Any]]:
    return {
        name: _weighted(model, model.word_vectors.T, topics.top_words(model, _WORDS, sign=sign), shown)
        for name, sign in (("words", 1), ("others", -1))
    }


def _of_topics(engine: Engine, model: Model, shown: list[int]) -> dict[str, list[Any]]:
    likeliest, distinctive = (topics.top_words(model, _WORDS, distinctive=choice) for choice in (False, True))
    places = layout(np.sqrt(model.topic_words[shown, :_MAP_WORDS]), 8)
    columns = {
        "words": _weighted(model, model.topic_words, likeliest, shown),
        "others": _weighted(model, model.topic_words, distinctive, shown),
        "x": _rounded(places[:, 0]),
        "y": _rounded(places[:, 1]),
    }
    top = np.array(likeliest)[shown, : coherence.TOP_WORDS]
    if meetings := coherence.in_training_documents(engine, model, top):
        columns["npmi"] = _rounded(meetings.npmi())
    return columns | {"diversity": _rounded(coherence.diversity(top))}


def _weighted(model: Model, weights: np.ndarray, rankings: list[np.ndarray], shown: list[int]) -> list[Any]:
    """(word, weight) for the ranked words of each topic shown."""
    named = ([model.words[row] for row in rankings[topic]] for topic in shown)
    return [
        list(zip(words, _rounded(weights[topic, rankings[topic]]), strict=True))
        for topic, words in zip(shown, named, strict=True)
    ]


def _documents(model: Model, topic: int, rows: np.ndarray) -> list[dict[str, Any]]:
    weights = zip(rows.tolist(), _rounded(model.doc_vectors[rows, topic]), strict=True)
    return [{"row": row, "id": model.doc_ids[row][:200], "weight": weight} for row, weight in weights]


def _rounded(values: np.ndarray) -> list[float]:
    return [float(f"{value:.4g}") for value in values.tolist()]
