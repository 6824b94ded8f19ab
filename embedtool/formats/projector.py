"""The folder that TensorBoard's Embedding Projector opens."""

import itertools
from collections.abc import Iterator

import numpy as np

from embedtool.errors import EmbedtoolError, printable
from embedtool.formats import printing
from embedtool.formats.scanning import Fields, TextFile
from embedtool.formats.vectors import Vectors, check_size
from embedtool.runtime.engine import Engine
from embedtool.store.draft import Draft
from embedtool.text.decoding import Chunk

VECTORS, LABELS = "vectors.tsv", "metadata.tsv"
_CONFIG = """embeddings {{
  tensor_name: "{name}"
  tensor_path: "{vectors}"
  metadata_path: "{labels}"
}}"""


def write(engine: Engine, table: printing.Table, draft: Draft) -> None:
    if table.vectors.shape[1] < 2:
        raise EmbedtoolError("the projector needs at least 2 dimensions, and these vectors have 1")
    draft.save_chunks(VECTORS, printing.number_lines(engine, table.vectors, "\t"))
    draft.save_chunks(LABELS, (_visible(label).encode() + b"\n" for label in table.labels))
    draft.save_lines("projector_config.pbtxt", [_CONFIG.format(name=table.heading, vectors=VECTORS, labels=LABELS)])


def _visible(label: str) -> str:
    """The projector takes a tab for another column, and skips a blank line, which would shift every later label."""
    return printable(label) if label.replace("\ufeff", "").strip() else ascii(label)


def read(engine: Engine, file: TextFile, labels_file: TextFile) -> Iterator[Vectors]:
    labels = [line[:-1] for line in labels_file.lines() if line.strip(" \t\n")]
    if labels and "\t" in labels[0]:  # several columns, which have a header
        labels = [line.partition("\t")[0] for line in labels[1:]]
    if not (dimensions := len(file.peek().split())):
        return
    check_size(file.name, len(labels), dimensions)
    rows = 0
    for values in engine.map(_parse, zip(file.chunks(), itertools.repeat(dimensions))):
        rows += len(values)
        if rows <= len(labels):
            yield Vectors(labels[rows - len(values) : rows], values)
    if rows != len(labels):
        raise EmbedtoolError(f"{file.name} has {rows:,} vectors, and {labels_file.name} has {len(labels):,} labels")


def _parse(chunk: Chunk, dimensions: int) -> np.ndarray:
    fields = Fields(chunk)
    fields.require(
        fields.sizes == dimensions, fields.firsts, f"it does not have {dimensions} numbers, as the first has"
    )
    return fields.numbers(np.arange(len(fields.values))).astype(np.float32).reshape(-1, dimensions)
