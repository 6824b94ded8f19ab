"""Documents of plain text: a line, a paragraph or a file each. None of them has to fit in memory."""

from collections.abc import Iterable, Iterator

from embedtool.errors import printable
from embedtool.text.decoding import Chunk
from embedtool.text.fragments import Fragment


def documents(chunks: Iterable[Chunk], name: str, unit: str) -> Iterator[Fragment]:
    identifier = printable(name).encode()
    if unit == "file":
        return _file(chunks, identifier)
    return (_lines if unit == "line" else _paragraphs)(chunks, identifier.replace(b"%", b"%%") + b":%d")


def _place(chunk: Chunk) -> str:
    return f"{chunk.name}, line {chunk.first_line}"


def _lines(chunks: Iterable[Chunk], id_form: bytes) -> Iterator[Fragment]:
    for chunk in chunks:
        ids = (id_form + b"\n") * chunk.lines % tuple(range(chunk.first_line, chunk.first_line + chunk.lines))
        yield Fragment(ids, chunk.text, _place(chunk), b"" if chunk.lines else id_form % chunk.first_line)


def _file(chunks: Iterable[Chunk], identifier: bytes) -> Iterator[Fragment]:
    text, place = b"", ""
    for chunk in chunks:
        if text:
            yield Fragment(b"", text, place, identifier)
        text, place = chunk.text.replace(b"\n", b"\r"), _place(chunk)
    yield Fragment(identifier + b"\n", text + b"\n", place)


def _paragraphs(chunks: Iterable[Chunk], id_form: bytes) -> Iterator[Fragment]:
    start, line_has_text, place = 0, False, ""  # `start` is the first line of the open paragraph, if there is one
    for chunk in chunks:
        starts, texts, line_end = [], [], "\r" if chunk.lines else ""
        for number, line in enumerate(chunk.text.decode().removesuffix("\n").split("\n"), chunk.first_line):
            if line_has_text := line_has_text or bool(line.strip()):
                start = start or number
                texts += [line, line_end]
            elif start and line_end:
                starts.append(start)
                texts.append("\n")
                start = 0
            line_has_text = line_has_text and not line_end
        ids = (id_form + b"\n") * len(starts) % tuple(starts)
        yield Fragment(ids, "".join(texts).encode(), place := _place(chunk), id_form % start if start else b"")
    if start:
        yield Fragment(id_form % start + b"\n", b"\n", place)
