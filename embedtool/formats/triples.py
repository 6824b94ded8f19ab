"""Matrix Market and UCI bag-of-words: a header with the sizes, then lines `row column value`, numbered from 1."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.formats import printing
from embedtool.formats.entries import Entries, Unsorted, set_aside
from embedtool.formats.scanning import Fields, TextFile, whole_numbers
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix
from embedtool.settings.limits import MAX_DOCUMENTS
from embedtool.text.decoding import Chunk

_BANNER = "%%MatrixMarket matrix coordinate real general"  # the only one that gensim reads
_READABLE = re.compile(r"%%matrixmarket matrix coordinate (real|double|integer|pattern) (general|symmetric)")
_COOCCURRENCE = "% co-occurrences: words x words"


class Header(NamedTuple):
    rows: int
    columns: int
    entries: int
    has_values: bool = True
    symmetric: bool = False


def write_matrix_market(engine: Engine, matrix: Matrix, kind: str) -> Iterator[bytes]:
    comment = [_COOCCURRENCE] if kind == "cooccurrence" else []
    yield "\n".join([_BANNER, *comment, f"{matrix.rows} {matrix.columns} {matrix.entries}", ""]).encode()
    yield from printing.entry_lines(engine, matrix, by_row=False)


def write_uci(engine: Engine, matrix: Matrix) -> Iterator[bytes]:
    yield b"%d\n%d\n%d\n" % (matrix.rows, matrix.columns, matrix.entries)
    yield from printing.entry_lines(engine, matrix, by_row=False)


def read_matrix_market(engine: Engine, file: TextFile, words: int) -> Unsorted:
    if not (banner := _READABLE.fullmatch(" ".join(file.peek().lower().split()))):
        raise file.fault(f"it is not {_BANNER}, nor its integer, pattern or symmetric form; check --format")
    kind = "documents"
    while file.peek().lstrip().startswith("%"):
        kind = "cooccurrence" if file.take().strip() == _COOCCURRENCE else kind
    if not (sizes := whole_numbers(file.peek(), 3)):
        raise file.fault("the sizes, `rows columns entries`, are missing")
    header = Header(sizes[0], sizes[1], sizes[2], banner[1] != "pattern", banner[2] == "symmetric")
    if header.symmetric and header.rows != header.columns:
        raise file.fault("a symmetric matrix has as many rows as columns")
    file.take()
    return _read(engine, file, header, words)._replace(kind=kind)


def read_uci(engine: Engine, file: TextFile, words: int) -> Unsorted:
    sizes = []
    for what in ("documents", "words", "entries"):
        if not (size := whole_numbers(file.peek(), 1)):
            raise file.fault(f"the number of {what} should stand here alone; check --format")
        sizes += size
        file.take()
    return _read(engine, file, Header(sizes[0], sizes[1], sizes[2]), words)


def _read(engine: Engine, file: TextFile, header: Header, words: int) -> Unsorted:
    if header.rows > MAX_DOCUMENTS:
        raise EmbedtoolError(f"{file.name} has {header.rows:,} rows, which is over the limit of {MAX_DOCUMENTS:,}")
    if header.columns > words or header.rows == words != header.columns:
        cure = "its rows seem to be the words, so transpose it" if header.rows == words else "name its own with --vocab"
        raise EmbedtoolError(f"{file.name} has {header.columns:,} columns, and the vocabulary {words:,} words; {cure}")
    runs, _ = set_aside(engine, _blocks(engine, file, header))
    return Unsorted(runs, header.rows, header.columns)


def _blocks(engine: Engine, file: TextFile, header: Header) -> Iterator[Entries]:
    count = 0
    for entries in engine.map(_parse, ((chunk, header) for chunk in file.chunks())):
        count += len(entries.rows)
        yield _mirrored(entries) if header.symmetric else entries
    if count != header.entries:
        cause = "it is cut short" if count < header.entries else "correct the header"
        raise EmbedtoolError(f"{file.name} has {count:,} entries, and its header says {header.entries:,}; {cause}")


def _parse(chunk: Chunk, header: Header) -> Entries:
    fields, layout = Fields(chunk), "row column value" if header.has_values else "row column"
    firsts = fields.firsts
    fields.require(fields.sizes == len(layout.split()), firsts, f"it is not `{layout}`; mend it, or check --format")
    rows, columns = fields.ids(firsts, 1, header.rows, "a row"), fields.ids(firsts + 1, 1, header.columns, "a word")
    if header.symmetric:
        fields.require(rows >= columns, firsts, "it is above the diagonal, which a symmetric file leaves out")
    return Entries(rows, columns, fields.counts(firsts + 2) if header.has_values else np.ones(len(rows)))


def _mirrored(entries: Entries) -> Entries:
    """Each entry followed by its mirror image, which on the diagonal adds nothing."""
    rows, columns, values = entries
    pairs = (rows, columns), (columns, rows), (values, values * (rows != columns))
    return Entries(*(np.column_stack(pair).ravel() for pair in pairs))
