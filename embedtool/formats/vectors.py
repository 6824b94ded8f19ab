"""Word vectors as text: GloVe's format, and word2vec's, which adds the first line `words dimensions`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.formats import printing
from embedtool.formats.scanning import Fields, TextFile, whole_numbers
from embedtool.runtime.engine import Engine
from embedtool.settings.limits import MAX_DIMENSIONS, MAX_VOCABULARY
from embedtool.text.decoding import Chunk

_STANFORD_EXTRA = "<unk>"  # a last row that Stanford's header does not count
_R_HEADER = re.compile(r'(?:"[^"\n]*"|V\d+)(?:[ \t]+(?:"[^"\n]*"|V\d+))+\s*')  # the names of the columns


class Vectors(NamedTuple):
    """Consecutive rows of a file. `values` is float32."""

    words: list[str]
    values: np.ndarray


def write(engine: Engine, table: printing.Table, *, header: bool) -> Iterator[bytes]:
    if header:
        yield header_line(table)
    yield from printing.labelled_lines(engine, table.labels, table.vectors, " ")


def header_line(table: printing.Table) -> bytes:
    return b"%d %d\n" % table.vectors.shape


def check_size(name: str, words: int, dimensions: int) -> None:
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise EmbedtoolError(f"{name} has {dimensions:,} dimensions, not 1 to {MAX_DIMENSIONS:,}; check --format")
    if words > MAX_VOCABULARY:
        raise EmbedtoolError(f"{name} has {words:,} words, which is over the limit of {MAX_VOCABULARY:,}")


def counted(blocks: Iterable[Vectors], name: str, promised: int) -> Iterator[Vectors]:
    """The blocks, refused unless they have as many rows as the header says."""
    rows, last = 0, [""]
    for block in blocks:
        rows, last = rows + len(block.words), block.words[-1:] or last
        yield block
    if rows != promised and (rows, last) != (promised + 1, [_STANFORD_EXTRA]):
        cause = "it is cut short" if rows < promised else "correct that line"
        raise EmbedtoolError(f"{name} has {rows:,} vectors, and its first line says {promised:,}; {cause}")


def read(engine: Engine, file: TextFile, *, header: bool) -> Iterator[Vectors]:
    """Without `header`, one is still understood, since Stanford's program can write it."""
    if _R_HEADER.fullmatch(file.peek()):
        file.take()
    first = Chunk.of(file.peek().encode(), file.name, file.number)
    size = whole_numbers(file.peek(), 2)
    if not first.text or (header and not size):
        raise file.fault("word2vec's header, `words dimensions`, is missing; without one, use --format glove")
    file.take()
    if size and (header or len(file.peek().split(None, 2)) > 2):
        check_size(file.name, *size)
        yield from counted(engine.map(_parse, ((chunk, size[1]) for chunk in file.chunks())), file.name, size[0])
        return
    fields = Fields(first)
    dimensions = int(np.isfinite(fields.values[0 if first.text.startswith((b" ", b"\t")) else 1 :]).sum())
    if not dimensions:
        raise fields.fault(0, "no number like -0.25 or 1e-3 follows {}; check --format")
    check_size(file.name, 0, dimensions)
    yield _parse(first, dimensions)
    yield from engine.map(_parse, ((chunk, dimensions) for chunk in file.chunks()))


def _parse(chunk: Chunk, dimensions: int) -> Vectors:
    fields = Fields(chunk)
    problem = f"{{}} is not a word with {dimensions} numbers after it; mend the line, or check --format"
    indented = fields.bytes[fields.starts[fields.firsts] - 1] != ord("\n")  # which is how an empty word looks
    fields.require(fields.sizes + indented > dimensions, fields.firsts, problem)
    vectors = fields.firsts + fields.sizes - dimensions
    values = fields.numbers(vectors[:, None] + np.arange(dimensions)).astype(np.float32)
    # A word may hold spaces, but a number among its later parts is far more likely to belong to a damaged line.
    if (fields.sizes > dimensions + 1).any():
        numbers_so_far = np.isfinite(fields.values).cumsum()
        fields.require(
            numbers_so_far[np.maximum(vectors - 1, fields.firsts)] == numbers_so_far[fields.firsts],
            fields.firsts,
            problem,
        )
    places = zip(fields.starts[fields.firsts].tolist(), fields.starts[vectors].tolist(), strict=True)
    return Vectors([chunk.text[start:stop].rstrip(b" \t").decode() for start, stop in places], values)
