"""From several models to what they agree on: a row for each topic, each size of model, or each word."""

import itertools
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.evaluation import coherence
from embedtool.jobs import run
from embedtool.models.fitted import FittedModel, open_as, open_model
from embedtool.models.topics.fitted import TopicModel
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Options, Record
from embedtool.settings.running import Resources
from embedtool.settings.study import Comparing, Naming
from embedtool.study.labels import labels_of
from embedtool.study.stability import STABLE, UNMATCHED, match, stability
from embedtool.study.word_change import changed_words

_TOPIC_WORDS, _CHANGED_WORDS = 10, 20


def compare(paths: Sequence[Path], options: Options) -> list[Record]:
    settings, labels = options[Comparing], options[Naming].labels
    if len(paths) < 2:
        raise UsageError("give two models or more")
    with run.open_engine(options[Resources], Path(tempfile.gettempdir())) as engine:
        models = [open_model(path, engine) for path in paths]
        if not (settings.by_size or labels or any(model.has_topics for model in models)):
            return _by_word(engine, models, settings.top or _CHANGED_WORDS)
        topical = [open_as(TopicModel, model.folder, "comparing topics") for model in models]
        if not settings.by_size:
            return _by_topic(engine, topical, settings.top or _TOPIC_WORDS, labels)
        if labels:
            raise UsageError("--by-size shows no topics, so --labels cannot apply")
        by_size = itertools.groupby(sorted(topical, key=_size), _size)
        return [_of_size(engine, list(runs), settings.top or coherence.TOP_WORDS) for _, runs in by_size]


def _size(model: TopicModel) -> int:
    return model.dimensions


def _by_word(engine: Engine, models: list[FittedModel], top: int) -> list[Record]:
    if len(models) > 2:
        raise UsageError("models of words are compared two at a time")
    return [row._asdict() for row in changed_words(models[0], models[1], top=top, engine=engine)]


def _by_topic(engine: Engine, models: list[TopicModel], top: int, labels_file: str | None) -> list[Record]:
    first, *others = models
    labels = labels_of(first.folder, first.dimensions, labels_file)
    matchings = [match(engine, first, other) for other in others]
    partners = np.column_stack([matching.partners for matching in matchings]).tolist()
    return [
        {
            "topic": topic,
            "stability": float(score),
            "matches": [None if partner == UNMATCHED else partner for partner in partners[topic]],
            "words": [first.words[row] for row in rows],
        }
        | ({"label": labels.get(topic)} if labels else {})
        for topic, (score, rows) in enumerate(zip(stability(matchings), first.top_words(top), strict=True))
    ]


def _of_size(engine: Engine, runs: list[TopicModel], top: int) -> Record:
    """Means over the runs, each of which is matched with all the others."""
    if len(runs) < 2:
        raise EmbedtoolError(
            f"only {runs[0].folder.path} has {runs[0].dimensions} topics; --by-size needs two models of each size"
        )
    scores = np.array([stability([match(engine, one, other) for other in runs if other is not one]) for one in runs])
    tops = [np.array(model.top_words(top)) for model in runs]
    meetings = [coherence.in_training_documents(engine, *each) for each in zip(runs, tops, strict=True)]
    coherences = [each.npmi() for each in meetings if each]
    return {
        "topics": runs[0].dimensions,
        "models": len(runs),
        "stability": float(scores.mean()),
        "stable_topics": float((scores >= STABLE).sum(1).mean()),
        "npmi": float(np.mean(coherences)) if coherences else None,
        "diversity": float(np.mean([coherence.diversity(rows) for rows in tops])),
    }
