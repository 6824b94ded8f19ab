"""The one reader of corpora: sources in, batches of documents out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from embedtool.errors import UsageError, printable
from embedtool.settings.reading import Reading
from embedtool.text import in_memory, plain, records
from embedtool.text.decoding import Faults, open_text
from embedtool.text.inputs import Source
from embedtool.text.plain import Fragment

_LONG_DOCUMENT = 2**21  # bytes after which a batch ends inside a document; fixed, since no phrase spans batches
_SIGNATURES = {b"%PDF-": "a PDF", b"{\\rtf": "an RTF", b"PK\x03\x04": "a zip, Word or Excel"}
_CLAUSE_END = re.compile(f"[{plain.CLAUSE_ENDS}]")


class Batch(NamedTuple):
    """UTF-8 text in which a newline ends each document, the next ids, a line each, and what was skipped."""

    text: bytes
    ids: bytes
    skipped: Counter[str]


def read(reading: Reading, size: int, sources: Sequence[Source]) -> Iterator[Batch]:
    """The sources' documents, in batches of about `size` bytes."""
    faults = Faults(skip=reading.on_error == "skip")
    fragments: Iterable[Fragment] = (fragment for source in sources for fragment in _documents(source, reading, faults))
    if reading.split_every:
        fragments = _split(fragments, reading.split_every)
    ids: list[bytes] = []
    texts: list[bytes] = []
    held = unfinished = 0
    for fragment in fragments:
        ids.append(_id_lines(fragment.ids))
        texts.append(fragment.text)
        held += len(texts[-1]) + len(ids[-1])
        ended = fragment.text.rfind(b"\n") + 1
        unfinished = len(fragment.text) - ended + (0 if ended else unfinished)
        if unfinished >= _LONG_DOCUMENT or (held >= size and ended and not unfinished):
            yield _batch(texts, ids, faults)
            ids, texts, held, unfinished = [], [], 0, 0
        elif held >= size and ended:
            texts[-1], open_part = fragment.text[:ended], fragment.text[ended:]
            yield _batch(texts, ids, faults)
            ids, texts, held = [], [open_part], unfinished
    if held or faults.skipped:
        yield _batch(texts, ids, faults)


def _id_lines(ids: list[str]) -> bytes:
    return "\n".join([*(ids if "".join(ids).isprintable() else map(printable, ids)), ""]).encode()


def _batch(texts: list[bytes], ids: list[bytes], faults: Faults) -> Batch:
    skipped, faults.skipped = faults.skipped, Counter()
    return Batch(b"".join(texts), b"".join(ids), skipped)


def layout(source: Source, reading: Reading) -> str | None:
    """The source's format; None for records whose format only their content can tell."""
    chosen = reading.input_format or source.format
    has_fields = reading.text_field or reading.id_field
    if has_fields and (reading.input_format == "text" or (source.in_folder and chosen in (None, "text"))):
        raise UsageError(f"{source.name} is plain text, which has no fields; choose files with --include")
    if chosen in (None, "text") and not has_fields:
        return "text"
    if reading.document in ("paragraph", "file"):
        raise UsageError(f"each record of {source.name} is a document, so --document {reading.document} cannot apply")
    return None if chosen == "text" else chosen


def unit(source: Source, reading: Reading) -> str:
    """What makes a document in a source. Records count as lines."""
    return reading.document or ("file" if source.in_folder and layout(source, reading) == "text" else "line")


def _documents(source: Source, reading: Reading, faults: Faults) -> Iterator[Fragment]:
    if source.texts is not None:
        yield from records._fragments(in_memory.records(source), source.name)
        return
    with open_text(source, reading.encoding) as file:
        head = b"" if source.start else file.buffer.peek(512)  # type: ignore[attr-defined]
        kind = next((name for start, name in _SIGNATURES.items() if head.startswith(start)), None)
        if faults.skip and b"\0" in head[:512] and b"\0" not in " ".encode(reading.encoding):
            kind = "a binary"
        if kind:
            message = f"{source.name} is {kind} file, not text; convert it, or leave it out with --on-error skip"
            faults.report("binary files", message)
        elif (chosen := layout(source, reading)) == "text":
            yield from plain.documents(file, source, unit(source, reading), faults)
        else:
            yield from records.documents(file, source.name, chosen, reading, faults)


def _split(fragments: Iterable[Fragment], length: int) -> Iterator[Fragment]:
    """Cut documents into parts of `length` words, with ids such as book.txt#1 and book.txt#2."""
    parts, room = 1, length
    for ids, text in fragments:
        part_ids, pieces = [], []
        for line, identifier in zip(text.decode().split("\n"), [*ids, None], strict=True):
            words, at = _CLAUSE_END.sub(r"\g<0> ", line).split(), 0
            while len(words) - at > room:
                pieces.append(" ".join([*words[at : at + room], "\n"]))
                parts, at, room = parts + 1, at + room, length
            pieces.append(" ".join([*words[at:], "" if identifier is None else "\n"]))
            room -= len(words) - at
            if identifier is not None:
                part_ids += [f"{identifier}#{part + 1}" for part in range(parts)] if parts > 1 else [identifier]
                parts, room = 1, length
        yield Fragment(part_ids, "".join(pieces).encode())
