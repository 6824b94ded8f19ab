"""Blei's LDA-C: a line for each document, with its number of distinct words and then `word:count`, numbered from 0."""

from collections.abc import Iterator

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.formats import printing
from embedtool.formats.entries import Entries, Unsorted, set_aside
from embedtool.formats.scanning import Fields, TextFile
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix
from embedtool.settings.limits import MAX_DOCUMENTS
from embedtool.text.decoding import Chunk


def write(engine: Engine, matrix: Matrix) -> Iterator[bytes]:
    return printing.entry_lines(engine, matrix, by_row=True)


def read(engine: Engine, file: TextFile, words: int) -> Unsorted:
    rows = 0

    def blocks() -> Iterator[Entries]:
        nonlocal rows
        for entries, documents in engine.map(_parse, ((chunk, words) for chunk in file.chunks())):
            yield entries._replace(rows=entries.rows + rows)
            if (rows := rows + documents) > MAX_DOCUMENTS:
                raise EmbedtoolError(f"{file.name} is over the limit of {MAX_DOCUMENTS:,} documents")

    runs, columns = set_aside(engine, blocks())
    return Unsorted(runs, rows, columns)


def _parse(chunk: Chunk, words: int) -> tuple[Entries, int]:
    fields = Fields(chunk, ":")
    firsts, pairs = fields.firsts, fields.sizes // 2
    sound = (fields.sizes % 2 == 1) & (fields.values[firsts] == pairs)
    fields.require(sound, firsts, "{} is not the number of `word:count` pairs after it; mend it, or check --format")
    ids = np.delete(np.arange(len(fields.values)), firsts)[::2]
    colons = fields.bytes[fields.starts - 1] == ord(":")
    fields.require(colons[ids + 1] & ~colons[ids], ids, "{} is not `word:count`")
    rows = np.repeat(np.arange(len(pairs), dtype=np.int32), pairs)
    return Entries(rows, fields.ids(ids, 0, words, "a word in the vocabulary"), fields.counts(ids + 1)), len(pairs)
