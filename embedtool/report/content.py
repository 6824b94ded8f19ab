"""Everything that a report shows, as plain values."""

from collections.abc import Callable, Sequence

from embedtool.errors import printable
from embedtool.models.components import ComponentModel
from embedtool.models.fitted import FittedModel
from embedtool.report import documents, methods, missing, shares, topics, words
from embedtool.report.page import as_json
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Record, flag
from embedtool.study.labels import Labels
from embedtool.study.prevalence import Prevalence

_BYTES = 9_000_000  # word vectors fill what the rest leaves of this, so that the file can go by e-mail
_LEAST_LOOKUP = 1_000_000
_CURVE_POINTS = 1000
_WORKING_BYTES = 2**26  # the largest of the stages: a map's square matrices, or the copies of the page
_BYTES_PER_WORD = 300  # as a string in the model's list and the index's, and in the dictionaries that find it
_BYTES_PER_DOCUMENT = 16  # to draw the map's sample


def working_memory(model: FittedModel) -> int:
    vocabulary = max(map(model.folder.line_count, filter(model.folder.has, ("vocab.txt", missing.COUNTED_WORDS))))
    document_count = model.length_of("documents") if model.has_documents else 0
    return _WORKING_BYTES + _BYTES_PER_WORD * vocabulary + _BYTES_PER_DOCUMENT * document_count


def gather(
    engine: Engine,
    model: FittedModel,
    labels: Labels,
    prevalences: Sequence[Prevalence],
    find_texts: Callable[[set[int]], dict[int, str]] | None,
) -> Record:
    """`find_texts` gives documents' texts by row. Without it the report holds no running text."""
    about = model.folder.manifest
    content: Record = {
        "name": printable(model.folder.path.resolve().name),
        "title": model.kind.title,
        "has_topics": model.has_topics,
        "version": about.embedtool,
        "inputs": about.inputs[:3],
        "input_count": len(about.inputs),
        "summary": about.summary | {"words": len(model.words), "dimensions": model.dimensions},
        "settings": _settings(model),
        "curve": _curve(model),
        "methods": methods.describe(model, prevalences),
        "map": None if model.has_topics else words.word_map(model),
        "topics": [],
    }
    if isinstance(model, ComponentModel):
        content |= {"two_sided": model.two_sided, "topics": topics.describe(engine, model, labels)}
        if model.has_documents:
            content |= documents.describe(model, [topic["number"] for topic in content["topics"]], find_texts)
    shown = [topic["number"] for topic in content["topics"]]
    content["prevalence"] = [shares.describe(found, shown) for found in prevalences]
    content["missing"] = missing.describe(model)
    return content | {"lookup": words.lookup(model, max(_BYTES - len(as_json(content)), _LEAST_LOOKUP))}


def _settings(model: FittedModel) -> Record:
    """The options that had a part in the model."""
    settings = model.folder.manifest.settings
    idle = {
        "phrase_threshold": not settings.get("phrases"),
        "window": model.has_documents,
        "split_at": not settings.get("split_every"),
        "document": settings.get("text_field") and settings.get("document") == "line",
    }
    chosen = {name: value for name, value in settings.items() if value is not False and value not in (None, [])}
    return {flag(name): value for name, value in chosen.items() if not idle.get(name)}


def _curve(model: FittedModel) -> Record | None:
    if not (curve := model.curve()):
        return None
    step = len(curve.points) // _CURVE_POINTS + 1
    return curve._asdict() | {"points": [*curve.points[:-1:step], curve.points[-1]]}
