"""What a source holds, by the options, its suffix and its first lines: plain text, or records of some format."""

import itertools
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings.reading import Reading
from embedtool.text import decoding, json_records, table_records, tables
from embedtool.text.decoding import Chunk, Faults
from embedtool.text.fields import Records, Wanted
from embedtool.text.inputs import Source

log = logging.getLogger(__name__)
_HEAD_BYTES = 2**16
_TABLE_CURE = "say which holds the text with --text-field, or read every line whole with --input-format text"


class Opened(NamedTuple):
    """A source whose `layout` is known: text, csv, tsv, plain-tsv, json or parquet. `head` is its first chunk."""

    source: Source
    layout: str
    chunks: Iterator[Chunk]
    head: Chunk | None = None

    def records(self, wanted: Wanted, reading: Reading, faults: Faults) -> Records:
        name = self.source.name
        if reading.no_header and self.layout in ("json", "parquet"):
            raise UsageError(f"{name} names its fields, so --no-header cannot apply; drop it")
        if self.layout == "parquet":
            return _parquet_records(self.source, wanted)
        if not self.head:
            return Records([], iter(()))
        if self.layout == "json":
            top = _from_the_top(self.source, reading) if self.source.stop else None
            return json_records.read(self.chunks, self.head, wanted, faults, top)
        return table_records.read(decoding.lines_of(self.chunks), name, self.layout, wanted, reading, faults)


def open_source(source: Source, reading: Reading, faults: Faults, *, has_fields: bool = False) -> Opened:
    """With `has_fields`, or options that name fields, a source that is not JSON is taken for a table."""
    has_fields = has_fields or reading.has_fields
    if (named := named_layout(source, reading)) == "parquet":
        return Opened(source, named, iter(()))
    chunks = decoding.chunks(source, reading.encoding, faults)
    if head := next(chunks, None):
        chunks = itertools.chain([head], chunks)
    if named not in (None, "text"):
        return Opened(source, named, chunks, head)
    start = first_bytes(source, reading) if source.start else head.text if head else b""
    is_text = reading.input_format or reading.document == "file" or (source.in_folder and named)
    if not is_text and json_records.BEGINNING.match(start):
        return Opened(source, "json", chunks, head)
    if has_fields and start and (reading.input_format or source.in_folder):
        cure = "choose files with --include, or name their --input-format"
        raise UsageError(f"{source.name} is plain text, which has no fields; {cure}")
    if not has_fields and not is_text and source.size is None and (header := _evident_header(start)):
        if not reading.if_records:
            raise UsageError(f"{source.name} is a table, with the columns {header}; {_TABLE_CURE}")
        has_fields = True
    return Opened(source, "csv" if has_fields else "text", chunks, head)


def named_layout(source: Source, reading: Reading) -> str | None:
    """What the options or the suffix say."""
    return "json" if reading.input_format == "jsonl" else reading.input_format or source.format


def first_bytes(source: Source, reading: Reading) -> bytes:
    """The start of a file's text. Whatever is wrong with it is left for the reading proper."""
    return next((chunk.text for chunk in _from_the_top(source, reading)), b"")


def point_out_table(source: Source, reading: Reading) -> None:
    """Warn of a file that is about to be read as plain text, and looks like a table."""
    if reading.has_fields or reading.input_format or source.format not in (None, "text") or source.size is None:
        return
    start = first_bytes(source, reading)
    tabs = {line.strip().count(b"\t") for line in start.split(b"\n")[: tables.TOP_LINES] if line.strip()}
    if header := _evident_header(start):
        log.warning("%s looks like a table, with the columns %s; %s", source.name, header, _TABLE_CURE)
    elif len(tabs) == 1 and tabs != {0} and start.count(b"\n") > 2:
        log.warning("%s looks like a table without a header; give --no-header and %s", source.name, _TABLE_CURE)


def _evident_header(start: bytes) -> str:
    top = [line.decode() for line in start.splitlines(keepends=True)[: tables.TOP_LINES]]
    return ", ".join(table_records.evident_header(top)[:30])


def _from_the_top(source: Source, reading: Reading) -> Iterator[Chunk]:
    whole = replace(source, start=0, stop=None, first_line=1)
    return decoding.chunks(whole, reading.encoding, Faults("skip"), _HEAD_BYTES)


def _parquet_records(source: Source, wanted: Wanted) -> Records:
    try:
        from embedtool.text import parquet
    except ImportError:
        raise EmbedtoolError(f"{source.name} is Parquet, which needs: pip install 'embedtool[parquet]'") from None
    return parquet.read(source, wanted)
