"""What `import` needs to know beside a file's format."""

from dataclasses import dataclass
from pathlib import Path

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Importing(Settings):
    """The files that go with a matrix, and what it holds."""

    vocab: str | None = setting(
        None, "A matrix's words, one a line.  [default: FILE.vocab or vocab.txt]", Path, metavar="FILE|DIR"
    )
    doc_ids: str | None = setting(
        None, "A matrix's document ids, one a line.  [default: FILE.ids]", Path, metavar="FILE"
    )
    matrix: str | None = setting(None, "What a matrix holds.  [default: documents]", ("documents", "cooccurrence"))
    encoding: str = setting("utf-8", "The encoding of FILE, such as cp1252.", str, metavar="NAME")
    on_error: str = setting(
        "stop", "Stop at a vector whose word is cut or empty, or skip and count it.", ("stop", "skip")
    )
