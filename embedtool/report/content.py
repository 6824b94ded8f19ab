"""Everything that a report shows, as plain values."""

from collections.abc import Callable
from typing import Any

from embedtool.errors import printable
from embedtool.models.fitted import FittedModel
from embedtool.report import topics, words
from embedtool.report.page import as_json
from embedtool.runtime.engine import Engine
from embedtool.settings.base import flag

_BYTES = 9_000_000  # word vectors fill what the rest leaves of this, so that the file can go by e-mail
_LEAST_LOOKUP = 1_000_000


def gather(engine: Engine, model: FittedModel, excerpts: Callable[[set[int]], dict[int, str]] | None) -> dict[str, Any]:
    """`excerpts` gives the opening of each document, by row. Without it the report holds no running text."""
    about, described = model.folder.manifest, topics.describe(engine, model)
    rows = {document["row"] for topic in described for document in topic.get("documents", [])}
    content = {
        "name": printable(model.folder.path.resolve().name),
        "kind": model.kind.name,
        "title": model.kind.title,
        "has_topics": model.has_topics,
        "version": about.embedtool,
        "inputs": about.inputs[:3],
        "input_count": len(about.inputs),
        "summary": about.summary | {"words": len(model.words)},
        "settings": _settings(model),
        "curve": _curve(model),
        "topics": described,
        "excerpts": excerpts(rows) if excerpts else None,
        "map": None if model.has_topics else words.word_map(model),
    }
    return content | {"lookup": words.lookup(model, max(_BYTES - len(as_json(content).encode()), _LEAST_LOOKUP))}


def _settings(model: FittedModel) -> dict[str, Any]:
    """The options that had a part in the model."""
    idle = {"phrase_threshold": not model.folder.manifest.settings.get("phrases"), "window": model.has_documents}
    idle["document"] = bool(model.folder.manifest.settings.get("text_field"))
    return {flag(name): value for name, value in model.folder.manifest.settings.items() if not idle.get(name)}


def _curve(model: FittedModel) -> dict[str, Any] | None:
    if not (curve := model.curve()):
        return None
    return curve._asdict() | {"points": [*curve.points[: -1 : len(curve.points) // 1000 + 1], curve.points[-1]]}
