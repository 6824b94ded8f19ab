"""The page: its template, style and scripts made into one file, which its own policy bars from the network."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from string import Template
from typing import Any

MARK = '<meta name="generator" content="embedtool">'
_SCRIPTS = ("draw.js", "curve.js", "topic-map.js", "topics.js", "word-map.js", "lookup.js", "main.js")


def as_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="backslashreplace").decode()


def render(content: dict[str, Any]) -> str:
    style, script = _read("report.css"), "\n".join(map(_read, _SCRIPTS))
    return Template(_read("report.html")).substitute(
        mark=MARK,
        policy=f"default-src 'none'; img-src data:; style-src '{_hash(style)}'; script-src '{_hash(script)}'",
        title=html.escape(content["name"]),
        style=style,
        script=script,
        content=as_json(content),
    )


def _read(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
