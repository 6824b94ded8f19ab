"""word2vec's binary format: a line `words dimensions`, then each word, a space, its float32s, and perhaps a newline."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.formats import printing, vectors
from embedtool.formats.scanning import excerpt, whole_numbers
from embedtool.formats.vectors import Vectors
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine
from embedtool.settings.limits import MAX_UNBROKEN_CHARACTERS

_CHUNK = 2**20
_LONGEST_HEADER = 100
_DECIMAL_TEXT = b"0123456789+-.eE \r\n"


def write(engine: Engine, table: printing.Table) -> Iterator[bytes]:
    yield vectors.header_line(table)
    for words, block in printing.labelled_blocks(engine, table.labels, table.vectors):
        rows = zip(words, block.astype("<f4"), strict=True)
        yield b"".join([b"%b %b\n" % (word.encode(), row.tobytes()) for word, row in rows])


def read(stream: IO[bytes], name: str, encoding: str) -> Iterator[Vectors]:
    size = whole_numbers(stream.readline(_LONGEST_HEADER).decode("latin-1"), 2)
    if not size:
        raise EmbedtoolError(f"{name}, line 1: word2vec's header, `words dimensions`, is missing; check --format")
    vectors.check_size(name, *size)
    return vectors.counted(_blocks(stream, name, size[1], encoding), name, size[0])


def _blocks(stream: IO[bytes], name: str, dimensions: int, encoding: str) -> Iterator[Vectors]:
    rest, done = b"", 0
    with progress.stage("reading", None, "words") as advance:
        while more := stream.read(_CHUNK):
            words, rows, rest = _split(rest + more, 4 * dimensions)
            if not done and rows and len(rows[0].lstrip(_DECIMAL_TEXT)) == 0 and b"." in rows[0]:
                raise EmbedtoolError(f"{name} holds its numbers as text; use --format word2vec")
            if len(rest) > MAX_UNBROKEN_CHARACTERS + 4 * dimensions:
                break
            yield _block(words, b"".join(rows), dimensions, f"{name}, word", done + 1, encoding)
            done += len(words)
            advance(len(words))
    if rest.strip():
        raise EmbedtoolError(
            f"{name} is cut short or damaged after {done:,} vectors; get a whole copy, or check --format"
        )


def _split(content: bytes, width: int) -> tuple[list[bytes], list[bytes], bytes]:
    """The words and vectors of the whole records, and what follows them."""
    words, rows, at = [], [], 0
    while 0 <= (space := content.find(b" ", at)) < len(content) - width:
        words.append(content[at:space].lstrip(b"\n"))
        at = space + 1 + width
        rows.append(content[space + 1 : at])
    return words, rows, content[at:]


def _block(words: list[bytes], rows: bytes, dimensions: int, place: str, first: int, encoding: str) -> Vectors:
    """A word that cannot be decoded is marked, and left for `words.distinct` to refuse or pass over."""
    values = np.frombuffer(rows, "<f4").reshape(-1, dimensions)
    decoded = [word.decode(encoding, "embedtool") for word in words]
    if not (finite := np.isfinite(values).all(1)).all():
        at = int(finite.argmin())
        raise EmbedtoolError(f"{place} {first + at}: the vector of {excerpt(decoded[at])} is not finite")
    return Vectors(decoded, values)
