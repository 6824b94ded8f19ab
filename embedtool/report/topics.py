"""What a report holds about topics, or about LSA's dimensions."""

import numpy as np

from embedtool.evaluation import coherence
from embedtool.linalg.ranking import best
from embedtool.models.components import ComponentModel
from embedtool.report.layout import layout
from embedtool.report.page import rounded
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Record
from embedtool.study.labels import Labels

_MOST_TOPICS = 1000
_WORDS = 12
_MAP_CELLS = 2**22  # topics x words, the commonest of which hold nearly all of every topic
_MAP_PERPLEXITY = 8  # a topic has few close relatives


def describe(engine: Engine, model: ComponentModel, labels: Labels) -> list[Record]:
    """The largest topics, in their own order. `others` are the distinctive words, or those of the negative end."""
    shares = model.shares()
    shown = np.sort(best(shares, _MOST_TOPICS)).tolist()
    leading = model.top_words(_WORDS)
    others = model.top_words(_WORDS, sign=-1) if model.two_sided else model.top_words(_WORDS, distinctive=True)
    columns: Record = {
        "number": shown,
        "label": [labels.get(topic) for topic in shown],
        "share": rounded(shares[shown]),
        "words": [_weighted(model, topic, leading[topic]) for topic in shown],
        "others": [_weighted(model, topic, others[topic]) for topic in shown],
    }
    if model.has_topics:
        places = layout(np.sqrt(model.loadings[shown, : _MAP_CELLS // len(shown)]), _MAP_PERPLEXITY)
        top = np.array(leading)[shown, : coherence.TOP_WORDS]
        columns |= {"x": rounded(places[:, 0]), "y": rounded(places[:, 1])}
        columns["diversity"] = rounded(coherence.diversity(top))
        if meetings := coherence.in_training_documents(engine, model, top):
            columns["npmi"] = rounded(meetings.npmi())
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _weighted(model: ComponentModel, topic: int, rows: np.ndarray) -> list[tuple[str, float | None]]:
    return list(zip([model.words[row] for row in rows], rounded(model.loadings[topic, rows]), strict=True))
