"""How files become documents."""

from dataclasses import dataclass

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Reading(Settings):
    """How files become documents."""

    document: str | None = setting(
        None,
        "What makes a document in plain text.  [default: line; file for a folder]",
        ("line", "paragraph", "file"),
    )
    split_every: int | None = setting(None, "Cut longer documents into parts of this many words.", int, min=1)
    input_format: str | None = setting(
        None,
        "The inputs' format; plain-tsv has no quoting.  [default: by suffix]",
        ("text", "csv", "tsv", "plain-tsv", "jsonl"),
    )
    text_field: str | None = setting(None, "The column or JSON key that holds the text.", str, metavar="NAME")
    id_field: str | None = setting(None, "The column or JSON key that holds a document's id.", str, metavar="NAME")
    include: str | None = setting(None, "Read only the files in a folder that match this.", str, metavar="GLOB")
    encoding: str = setting("utf-8", "The inputs' encoding, such as cp1252 or utf-16.", str, metavar="NAME")
    on_error: str = setting(
        "stop", "Stop at an undecodable byte, bad record or binary file, or skip and count it.", ("stop", "skip")
    )
