"""The page: its template, style and scripts made into one file, which its own policy bars from the network."""

import base64
import hashlib
import html
import json
import math
from importlib.resources import files
from string import Template

import numpy as np

from embedtool.settings.base import Record

MARK = '<meta name="generator" content="embedtool">'
# In order: each uses, as it loads, what those before it define.
_SCRIPTS = (
    *("draw", "keyboard", "address", "save", "curve"),
    *("spelling", "word-map", "lookup"),
    *("topics", "topic-list", "topic-map", "share-charts", "shares", "document-map"),
    "main",
)


def rounded(values: np.ndarray) -> list[float | None]:
    """Four digits are more than the page shows. JSON has no NaN."""
    return [None if math.isnan(value) else float(f"{value:.4g}") for value in values.tolist()]


def as_json(value: object) -> bytes:
    """JSON that cannot end the script element that holds it."""
    encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return encoder.encode(value).encode(errors="backslashreplace").replace(b"<", b"\\u003c")


def render(content: Record) -> list[bytes]:
    """The file, in pieces."""
    style, script = _read("report.css"), "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    values = {
        "mark": MARK,
        "policy": f"default-src 'none'; img-src data:; style-src '{_hash(style)}'; script-src '{_hash(script)}'",
        "title": html.escape(content["name"]),
        "style": style,
        "script": script,
    }
    before, after = (Template(part).substitute(values).encode() for part in _read("report.html").split("$content"))
    return [before, as_json(content), after]


def _read(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
