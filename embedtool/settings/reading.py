"""How files become documents."""

from dataclasses import dataclass

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Reading(Settings):
    """How files become documents."""

    document: str | None = setting(
        None,
        "What makes a document; paragraph also cuts up records.  [default: line; file for a folder or web page]",
        ("line", "paragraph", "file"),
    )
    split_every: int | None = setting(None, "Cut longer documents into parts of at most this many words.", int, min=1)
    split_at: str = setting("sentence", "End a part at a sentence where it can, or at any word.", ("sentence", "word"))
    input_format: str | None = setting(
        None,
        "The inputs' format; plain-tsv has no quoting.  [default: by suffix]",
        ("text", "csv", "tsv", "plain-tsv", "jsonl", "json", "parquet"),
    )
    text_field: tuple[str, ...] = setting(
        (), "The column or JSON key (a.b if nested) with the text; repeat to join.", str, metavar="NAME", multiple=True
    )
    id_field: str | None = setting(None, "The column or JSON key that holds a document's id.", str, metavar="NAME")
    no_header: bool = setting(False, "The table has no header; its columns are named 1, 2 and so on.", bool)
    quotes: str | None = setting(
        None,
        "Whether quotes in a table enclose fields or are just text.  [default: enclose, unless they swallow rows]",
        ("enclose", "text"),
    )
    include: str | None = setting(None, "Read only the files in a folder that match this.", str, metavar="GLOB")
    encoding: str = setting("utf-8", "The inputs' encoding, such as cp1252 or utf-16.", str, metavar="NAME")
    on_error: str = setting(
        "stop", "Stop at an undecodable byte, bad record or binary file, or skip and count it.", ("stop", "skip")
    )
    if_records: "Reading | None" = None  # takes this one's place for a source that turns out to hold records

    @property
    def has_fields(self) -> bool:
        return bool(self.text_field or self.id_field or self.no_header)
