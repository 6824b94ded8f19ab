"""Documents of plain text: a line, a paragraph or a file each. None of them has to fit in memory."""

from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

import regex

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_UNBROKEN_CHARACTERS
from embedtool.text.decoding import Faults
from embedtool.text.inputs import Source

_CHUNK = 2**18
CLAUSE_ENDS = "。，、"  # where text without spaces can be cut
_LAST_SPACE, _LAST_CLAUSE_END = regex.compile(r"(?r)\s"), regex.compile(f"(?r)[{CLAUSE_ENDS}]")


class Fragment(NamedTuple):
    """UTF-8 text in which a newline ends each document, and the ids of the documents that have ended."""

    ids: list[str]
    text: bytes


def chunks(file: IO[str], name: str, line: int, faults: Faults) -> Iterator[tuple[int, int, bytes]]:
    """(first line, lines ended, text) for each chunk. A chunk ends a line, or ends between words of a very long one."""
    rest = ""
    while more := file.read(_CHUNK):
        rest += more
        while len(rest) > MAX_UNBROKEN_CHARACTERS and rest.find("\n", 0, MAX_UNBROKEN_CHARACTERS) < 0:
            head = rest[:MAX_UNBROKEN_CHARACTERS]
            if not (gap := _LAST_SPACE.search(head) or _LAST_CLAUSE_END.search(head)):
                faults.check(rest, name, line)
                raise EmbedtoolError(
                    f"{name}, line {line} runs for over {MAX_UNBROKEN_CHARACTERS:,} characters without white space, "
                    "which is the limit for a token; is it text?"
                )
            yield line, 0, faults.encode(rest[: gap.end()], name, line)
            rest = rest[gap.end() :]
        if end := rest.rfind("\n") + 1:
            text, rest = faults.encode(rest[:end], name, line), rest[end:]
            yield line, (count := text.count(b"\n")), text
            line += count
    if rest:
        yield line, 1, faults.encode(rest + "\n", name, line)


def documents(file: IO[str], source: Source, unit: str, faults: Faults) -> Iterator[Fragment]:
    pieces = chunks(file, source.name, source.first_line, faults)
    if unit == "line":
        for first, count, text in pieces:
            yield Fragment([f"{source.name}:{line}" for line in range(first, first + count)], text)
    elif unit == "paragraph":
        yield from _paragraphs(pieces, source.name)
    else:
        yield from one_document(pieces, source.name)


def one_document(pieces: Iterable[tuple[int, int, bytes]], identifier: str) -> Iterator[Fragment]:
    for _, _, text in pieces:
        yield Fragment([], text.replace(b"\n", b"\r"))
    yield Fragment([identifier], b"\n")


def _paragraphs(pieces: Iterable[tuple[int, int, bytes]], name: str) -> Iterator[Fragment]:
    start, within_line = 0, False  # the first line of the open paragraph, if there is one
    for first, count, text in pieces:
        ids, parts = [], []
        for number, line in enumerate(text.decode().removesuffix("\n").split("\n"), first):
            if line.strip():
                start = start or number
                parts += [line, "\r" if count else ""]
            elif start and count and not within_line:
                ids.append(f"{name}:{start}")
                parts.append("\n")
                start = 0
            within_line = not count
        yield Fragment(ids, "".join(parts).encode())
    if start:
        yield Fragment([f"{name}:{start}"], b"\n")
