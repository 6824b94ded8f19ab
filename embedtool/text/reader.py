"""The one reader of corpora: sources in, batches of documents out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from embedtool.errors import UsageError
from embedtool.settings.reading import Reading
from embedtool.text import in_memory, layouts, parts, plain, records
from embedtool.text.decoding import Faults
from embedtool.text.fields import Wanted
from embedtool.text.fragments import Fragment, in_whole_documents
from embedtool.text.inputs import Source

Clean = Callable[[bytes], bytes | np.ndarray]  # takes markup out of documents, before they are cut into parts

_BATCH_BYTES = 2**22
_LONGEST_KEPT = 2**21


class Batch(NamedTuple):
    """UTF-8 text in which a newline ends each document, the ids of those that end, a line each, and what was skipped.

    A carriage return ends a line inside a document. Only a very long document goes on into the next batch.
    """

    text: bytes
    ids: bytes
    skipped: Counter[str]


def read(reading: Reading, size: int, sources: Sequence[Source], clean: Clean | None = None) -> Iterator[Batch]:
    """The sources' documents, in batches of about `size` bytes."""
    faults, held, length = Faults(reading.on_error), list[Fragment](), 0
    for source in sources:
        for fragment in _fragments(source, reading, faults, clean):
            held.append(fragment)
            length += len(fragment.text) + len(fragment.ids)
            if length >= size or fragment.open_id:
                yield _take_batch(held, faults)
                length = 0
    if length or faults.skipped:
        yield _take_batch(held, faults)


def _take_batch(held: list[Fragment], faults: Faults) -> Batch:
    batch = Batch(b"".join(part.text for part in held), b"".join(part.ids for part in held), faults.skipped.copy())
    held.clear()
    faults.skipped.clear()
    return batch


def documents(sources: Sequence[Source], reading: Reading, clean: Clean | None = None) -> Iterator[tuple[str, bytes]]:
    """Each document's id and text, of which a very long one keeps only its first 2 MB or so."""
    unfinished = b""
    for batch in read(reading, _BATCH_BYTES, sources, clean):
        *texts, unfinished = (unfinished + batch.text).split(b"\n")
        unfinished = unfinished[:_LONGEST_KEPT].decode(errors="ignore").encode()
        yield from zip(batch.ids.decode().split("\n")[:-1], texts, strict=True)


def unit(source: Source, reading: Reading) -> str:
    """What makes a document in a source. Records count as lines."""
    is_text = layouts.named_layout(source, reading) in (None, "text") and not reading.has_fields
    return reading.document or ("file" if is_text and (source.in_folder or source.is_page) else "line")


def _fragments(source: Source, reading: Reading, faults: Faults, clean: Clean | None) -> Iterable[Fragment]:
    fragments, has_paragraphs = _documents(source, reading, faults)
    fragments = in_whole_documents(fragments)
    at_paragraphs = reading.document == "paragraph" and not has_paragraphs
    if not at_paragraphs and not reading.split_every:
        return fragments
    if clean:
        fragments = (fragment._replace(text=bytes(clean(fragment.text))) for fragment in fragments)
    return parts.split(fragments, reading, at_paragraphs=at_paragraphs)


def _documents(source: Source, reading: Reading, faults: Faults) -> tuple[Iterable[Fragment], bool]:
    """A source's documents, and whether they are its paragraphs already."""
    if source.texts is not None:
        texts = ((number, (text, identifier)) for number, identifier, text in in_memory.records(source))
        return records.documents(texts, source.name, has_ids=True), False
    binary_files = faults.skipped["binary files"]
    opened = layouts.open_source(source, reading, faults)
    if faults.skipped["binary files"] > binary_files:
        return [], False
    if opened.layout == "text":
        chosen = unit(source, reading)
        if chosen == "paragraph" and source.is_page:  # its tags show them, not its blank lines
            chosen = "file"
        return plain.documents(opened.chunks, source.name, chosen), chosen == "paragraph"
    if reading.document == "file":
        raise UsageError(f"each record of {source.name} is a document, so --document file cannot apply")
    reading = reading.if_records or reading
    rows = opened.records(Wanted(reading.text_field, reading.id_field), reading, faults).rows
    return records.documents(rows, source.name, has_ids=bool(reading.id_field)), False
