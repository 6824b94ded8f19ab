"""The five arguments of `pyLDAvis.prepare`, as one JSON object."""

import json
from collections.abc import Iterable, Iterator

import numpy as np

from embedtool.formats import printing
from embedtool.runtime.engine import Engine


def write(
    engine: Engine, words: Iterable[str], topic_words: np.ndarray, doc_topics: np.ndarray, doc_lengths: np.ndarray
) -> Iterator[bytes]:
    """A word's frequency is its expected count under the model, which is what pyLDAvis itself goes on to use."""
    topic_sizes = np.einsum("d,dk->k", doc_lengths, doc_topics, dtype=np.float64)
    frequencies = np.einsum("k,kw->w", topic_sizes, topic_words, dtype=np.float64).astype(np.float32)
    lists = {
        "vocab": (json.dumps(word).encode() for word in words),
        "term_frequency": _items(engine, frequencies[:, None], b"", b""),
        "topic_term_dists": _items(engine, topic_words, b"[", b"]"),
        "doc_lengths": _items(engine, doc_lengths[:, None], b"", b""),
        "doc_topic_dists": _items(engine, doc_topics, b"[", b"]"),
    }
    for number, (name, parts) in enumerate(lists.items()):
        yield b'%b"%b": [\n' % (b"\n],\n" if number else b"{\n", name.encode())
        yield from (b",\n" + part if later else part for later, part in enumerate(parts))
    yield b"\n]\n}\n"


def _items(engine: Engine, rows: np.ndarray, opening: bytes, closing: bytes) -> Iterator[bytes]:
    for lines in printing.number_lines(engine, rows, ","):
        yield opening + lines[:-1].replace(b"\n", closing + b",\n" + opening) + closing
