"""Documents in CSV, TSV and JSON Lines: a record each."""

import io
import itertools
from collections.abc import Iterable, Iterator
from typing import IO

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_RECORD_CHARACTERS, MAX_UNBROKEN_CHARACTERS
from embedtool.settings.reading import Reading
from embedtool.text import fields, json_lines, plain, tables
from embedtool.text.decoding import Faults

_HEADER_SEARCH = 20  # lines in which to look for the header, below any title
_BLOCK = 2**16


def documents(
    file: IO[str], name: str, layout: str | None, reading: Reading, faults: Faults
) -> Iterable[plain.Fragment]:
    """A `layout` of None is JSON Lines if the file begins with a brace, and CSV otherwise."""
    lines = itertools.chain.from_iterable(_blocks_of_lines(file, name, faults))
    top = list(itertools.islice(lines, _HEADER_SEARCH))
    start = "".join(top).lstrip()
    if not start and len(top) < _HEADER_SEARCH:
        return []
    if layout == "jsonl" or (layout is None and start.startswith(("{", "[{"))):
        if start.startswith("["):
            raise EmbedtoolError(f"{name} is a JSON array; give JSON Lines, an object a line, as jq -c '.[]' prints")
        return _fragments(json_lines.records(itertools.chain(top, lines), name, reading, faults), name)
    return _fragments(tables.records(top, lines, name, layout, reading, faults), name)


def _blocks_of_lines(file: IO[str], name: str, faults: Faults) -> Iterator[list[str]]:
    number = 1
    while block := file.read(_BLOCK):
        block += file.readline(MAX_RECORD_CHARACTERS + 1)
        lines = io.StringIO(faults.check(block, name, number), newline="\n").readlines()
        number += len(lines)
        if len(lines[-1]) > MAX_RECORD_CHARACTERS:
            raise fields.too_long(name, number - 1)
        yield lines


def _fragments(records: Iterable[fields.Record], name: str) -> Iterator[plain.Fragment]:
    ids: list[str] = []
    texts: list[str] = []
    held = 0
    for line, identifier, text in records:
        identifier, text = identifier.strip() or f"{name}:{line}", text.replace("\n", "\r")
        if held > _BLOCK or len(text) > MAX_UNBROKEN_CHARACTERS:
            yield _fragment(ids, texts)
            ids, texts, held = [], [], 0
        if len(text) > MAX_UNBROKEN_CHARACTERS:
            yield from plain.one_document(plain.chunks(io.StringIO(text), name, line, Faults(skip=True)), identifier)
        else:
            ids.append(identifier)
            texts.append(text)
            held += len(text) + len(identifier)
    yield _fragment(ids, texts)


def _fragment(ids: list[str], texts: list[str]) -> plain.Fragment:
    return plain.Fragment(ids, "\n".join([*texts, ""]).encode(errors="replace"))  # JSON can spell half a character
