"""Stanford GloVe's cooccurrence.bin: records of two words, numbered from 1, and a value, sorted or shuffled."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.formats.entries import Entries, Unsorted, set_aside
from embedtool.formats.scanning import FLOAT32_LIMIT
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine

_RECORD = np.dtype([("row", "<i4"), ("column", "<i4"), ("value", "<f8")])
_BLOCK = 2**16


def read(engine: Engine, stream: IO[bytes], name: str, words: int) -> Unsorted:
    runs, columns = set_aside(engine, _blocks(stream, name, words))
    return Unsorted(runs, words, columns, "cooccurrence")


def _blocks(stream: IO[bytes], name: str, words: int) -> Iterator[Entries]:
    done = 0
    with progress.stage("reading", None, "entries") as advance:
        while content := stream.read(_BLOCK * _RECORD.itemsize):
            if len(content) % _RECORD.itemsize:
                raise EmbedtoolError(f"{name} ends within a record of 16 bytes; get a whole copy, or check --format")
            records = np.frombuffer(content, _RECORD)
            entries = Entries(records["row"] - 1, records["column"] - 1, records["value"].copy())
            known = np.maximum(entries.rows.view(np.uint32), entries.columns.view(np.uint32)) < words
            if not known.all():
                problem = f"a word is outside the vocabulary's 1 to {words:,}; check --vocab and --format"
                raise EmbedtoolError(f"{name}, record {done + known.argmin() + 1}: {problem}")
            if not (sound := (entries.values >= 0) & (entries.values < FLOAT32_LIMIT)).all():
                raise EmbedtoolError(f"{name}, record {done + sound.argmin() + 1}: its value is negative or not finite")
            yield entries
            done += len(records)
            advance(len(records))
