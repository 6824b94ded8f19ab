"""Everything that a report shows, as plain values."""

from collections.abc import Callable
from typing import Any

from embedtool.analysis.model import Model
from embedtool.errors import printable
from embedtool.report import topics, words
from embedtool.report.page import as_json
from embedtool.runtime.engine import Engine
from embedtool.settings.base import flag

_BYTES = 9_000_000  # word vectors fill what the rest leaves of this, so that the file can go by e-mail
_LEAST_LOOKUP = 1_000_000


def gather(engine: Engine, model: Model, excerpts: Callable[[set[int]], dict[int, str]] | None) -> dict[str, Any]:
    """`excerpts` gives the opening of each document, by row. Without it the report holds no running text."""
    about, described = model.folder.manifest, topics.describe(engine, model)
    rows = {document["row"] for topic in described for document in topic.get("documents", [])}
    content = {
        "name": printable(model.folder.path.resolve().name),
        "kind": model.kind,
        "version": about.embedtool,
        "inputs": about.inputs[:3],
        "input_count": len(about.inputs),
        "summary": about.summary | {"words": len(model.words)},
        "settings": _settings(model),
        "curve": _curve(model),
        "topics": described,
        "excerpts": excerpts(rows) if excerpts else None,
        "map": None if model.folder.has("topic_words.npy") else words.word_map(model),
    }
    return content | {"lookup": words.lookup(model, max(_BYTES - len(as_json(content).encode()), _LEAST_LOOKUP))}


def _settings(model: Model) -> dict[str, Any]:
    """The options that had a part in the model."""
    idle = {"phrase_threshold": not model.settings.get("phrases"), "window": model.has_documents}
    idle["document"] = bool(model.settings.get("text_field"))
    return {flag(name): value for name, value in model.settings.items() if not idle.get(name)}


def _curve(model: Model) -> dict[str, Any] | None:
    if model.folder.has("singular_values.npy"):
        values = model.folder.array("singular_values.npy").tolist()
        return {"x": "dimension", "y": "singular value", "points": list(enumerate(values))}
    if not model.folder.has("history.tsv"):
        return None
    header, *rows = (line.split("\t") for line in model.folder.lines("history.tsv"))
    thinned = rows[: -1 : len(rows) // 1000 + 1] + rows[-1:]
    return {"x": header[0], "y": header[1].replace("_", " "), "points": [list(map(float, row[:2])) for row in thinned]}
