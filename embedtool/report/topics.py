"""What a report holds about topics, or about LSA's dimensions."""

from typing import Any

import numpy as np

from embedtool.evaluation import coherence
from embedtool.linalg.ranking import best
from embedtool.models.components import ComponentModel
from embedtool.models.fitted import FittedModel
from embedtool.report.layout import layout
from embedtool.runtime.engine import Engine

_MOST_TOPICS = 1000
_WORDS, _DOCUMENTS = 12, 5
_MAP_WORDS = 10_000  # the commonest; they hold nearly all of every topic


def describe(engine: Engine, model: FittedModel) -> list[dict[str, Any]]:
    """The largest topics, in their own order. Each of their documents has a `row`, by which to find its excerpt."""
    if not isinstance(model, ComponentModel):
        return []
    shares = model.shares()
    shown = np.sort(best(shares, _MOST_TOPICS)).tolist()
    columns = _of_dimensions(model, shown) if model.two_sided else _of_topics(engine, model, shown)
    columns |= {"number": shown, "share": _rounded(shares[shown])}
    if model.has_documents:
        leaders = model.top_documents(_DOCUMENTS)
        columns["documents"] = [_documents(model, topic, leaders[topic]) for topic in shown]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _of_dimensions(model: ComponentModel, shown: list[int]) -> dict[str, list[Any]]:
    return {
        name: _weighted(model, model.loadings, model.top_words(_WORDS, sign=sign), shown)
        for name, sign in (("words", 1), ("others", -1))
    }


def _of_topics(engine: Engine, model: ComponentModel, shown: list[int]) -> dict[str, list[Any]]:
    likeliest, distinctive = (model.top_words(_WORDS, distinctive=choice) for choice in (False, True))
    places = layout(np.sqrt(model.loadings[shown, :_MAP_WORDS]), 8)
    columns = {
        "words": _weighted(model, model.loadings, likeliest, shown),
        "others": _weighted(model, model.loadings, distinctive, shown),
        "x": _rounded(places[:, 0]),
        "y": _rounded(places[:, 1]),
    }
    top = np.array(likeliest)[shown, : coherence.TOP_WORDS]
    if meetings := coherence.in_training_documents(engine, model, top):
        columns["npmi"] = _rounded(meetings.npmi())
    return columns | {"diversity": _rounded(coherence.diversity(top))}


def _weighted(model: FittedModel, weights: np.ndarray, rankings: list[np.ndarray], shown: list[int]) -> list[Any]:
    """(word, weight) for the ranked words of each topic shown."""
    named = ([model.words[row] for row in rankings[topic]] for topic in shown)
    return [
        list(zip(words, _rounded(weights[topic, rankings[topic]]), strict=True))
        for topic, words in zip(shown, named, strict=True)
    ]


def _documents(model: FittedModel, topic: int, rows: np.ndarray) -> list[dict[str, Any]]:
    weights = zip(rows.tolist(), _rounded(model.doc_vectors[rows, topic]), strict=True)
    return [{"row": row, "id": model.doc_ids[row][:200], "weight": weight} for row, weight in weights]


def _rounded(values: np.ndarray) -> list[float]:
    return [float(f"{value:.4g}") for value in values.tolist()]
