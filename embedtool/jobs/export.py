"""From a folder to another tool's files."""

import itertools
import logging
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.formats import (
    MATRIX_FORMATS,
    VECTOR_FORMATS,
    binary,
    companions,
    csv_writer,
    ldac,
    ldavis,
    projector,
    triples,
    vectors,
    words,
)
from embedtool.formats.printing import Table
from embedtool.formats.writing import write_files
from embedtool.jobs import documents, run
from embedtool.jobs.inputs import Inputs, named_files
from embedtool.models import KINDS
from embedtool.models.fitted import open_as
from embedtool.models.topics.fitted import TopicModel
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.matrix import has_fractions
from embedtool.settings.base import Options, flag
from embedtool.settings.export import Exporting
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.settings.study import Joining, Naming
from embedtool.store.folder import Folder
from embedtool.study.labels import labels_of

log = logging.getLogger(__name__)
_CHUNK = 2**20
_BYTES_PER_ROW = 32  # to cut a matrix into parts

Files = tuple[Iterable[bytes], dict[str, Iterable[bytes]]]  # the content, and that of its companions by suffix


def export(path: Path, format_name: str, output: Path, options: Options) -> None:
    choice, resources = options[Exporting], options[Resources]
    _check_choices(format_name, options)
    folder = Folder(path)
    if format_name == "projector":
        table = _table(folder, format_name, choice.rows)
        with run.start("projector", Inputs([str(path)]), output, options) as job:
            table = _without_empty(job.engine, folder, table)
            projector.write(job.engine, table, draft := job.draft())
            job.publish(draft, {}, dict(zip(("rows", "dimensions"), table.vectors.shape, strict=True)))
        return
    with run.open_engine(resources, Path(tempfile.gettempdir())) as engine:
        if format_name in MATRIX_FORMATS:
            files = _matrix_files(engine, folder, format_name, choice.matrix)
        elif format_name == "ldavis":
            files = _ldavis(engine, folder), {}
        elif format_name == "csv":
            files = _csv(engine, folder, options), {}
        else:
            files = _vector_file(engine, folder, format_name), {}
        write_files(output, *files, path, *named_files(options))


def _check_choices(format_name: str, options: Options) -> None:
    rows, matrix = options[Exporting].rows, options[Exporting].matrix
    if format_name != "csv" and (unused := options[Naming].given | options[Joining].given):
        raise UsageError(f"{flag(min(unused))} does not apply to --format {format_name}; try csv")
    if options[Reading].given and not options[Joining].metadata:
        raise UsageError(f"{flag(min(options[Reading].given))} says how to read --metadata; give that too")
    if rows and format_name not in (VECTOR_FORMATS if rows == "words" else ("csv", "projector")):
        raise UsageError(f"--rows {rows} does not apply to --format {format_name}; try csv or projector")
    if matrix and format_name not in (MATRIX_FORMATS if matrix == "documents" else ("matrix-market",)):
        raise UsageError(f"--matrix {matrix} does not apply to --format {format_name}; try matrix-market")


def _table(folder: Folder, format_name: str, rows: str | None) -> Table:
    folder.require_kind(*KINDS, "inferred", purpose=f"--format {format_name}")
    if rows is None:
        documents_first = format_name == "csv" or folder.kind == "inferred"
        rows = "documents" if documents_first and folder.has("doc_vectors.npy") else "words"
    heading, labels, array = ("word", "vocab.txt", "word") if rows == "words" else ("doc_id", "doc_ids.txt", "doc")
    if not folder.has(f"{array}_vectors.npy"):
        other = "--format csv --rows " + ("documents" if rows == "words" else "words")
        raise EmbedtoolError(f"{folder.path} has no vectors of {rows}; {other} exports what it has")
    values = folder.array(f"{array}_vectors.npy", np.float32, (folder.line_count(labels), None))
    log.info("%s %s x %s dimensions", f"{len(values):,}", rows, f"{values.shape[1]:,}")
    return Table(folder.stream_lines(labels), values, heading, "topic" if documents.holds_topics(folder) else "dim")


def _empty_rows(folder: Folder, table: Table) -> np.ndarray | None:
    """The documents whose topic shares are only the prior, if there are any. Other models give them zeros."""
    if table.heading != "doc_id" or not documents.holds_topics(folder):
        return None
    empty = documents.lengths(folder) == 0
    return empty if empty.any() else None


def _without_empty(engine: Engine, folder: Folder, table: Table) -> Table:
    """For a format that cannot hold an empty cell."""
    if (empty := _empty_rows(folder, table)) is None:
        return table
    log.info("%s documents have no word that the model knows, and are left out", f"{empty.sum():,}")
    rows, dimensions = np.flatnonzero(~empty), table.vectors.shape[1]
    kept = engine.space.array((len(rows), dimensions))
    table.vectors.take(rows, 0, kept, mode="clip")  # in any other mode NumPy would buffer the whole result
    return table._replace(labels=itertools.compress(table.labels, ~empty), vectors=kept)


def _csv(engine: Engine, folder: Folder, options: Options) -> Iterator[bytes]:
    table, fields = _table(folder, "csv", options[Exporting].rows), {}
    labels = labels_of(folder, table.vectors.shape[1], options[Naming].labels)
    if metadata := Inputs(options[Joining].metadata):
        if table.heading != "doc_id":
            raise UsageError("--metadata describes documents, and these rows are words")
        joined = documents.metadata(engine, folder, metadata, options[Reading], None)
        fields = {name: joined.values(name) for name in joined.columns}
    return csv_writer.write(engine, table, labels, fields, _empty_rows(folder, table))


def _vector_file(engine: Engine, folder: Folder, format_name: str) -> Iterator[bytes]:
    table = _table(folder, format_name, "words")._replace(labels=words.without_spaces(folder))
    if format_name == "word2vec-binary":
        return binary.write(engine, table)
    return vectors.write(engine, table, header=format_name == "word2vec")


def _ldavis(engine: Engine, folder: Folder) -> Iterator[bytes]:
    model = open_as(TopicModel, folder, "--format ldavis")
    engine.space.reserve(words.BYTES_PER_WORD * folder.line_count("vocab.txt"), "the vocabulary")
    model.require_documents()
    shares, lengths = _without_empty(engine, folder, _table(folder, "ldavis", "documents")).vectors, model.doc_lengths
    return ldavis.write(engine, model.words, model.topic_words, shares, lengths[lengths > 0])


def _matrix_files(engine: Engine, folder: Folder, format_name: str, kind: str | None) -> Files:
    folder.require_kind("counts", purpose=f"--format {format_name}")
    kind = kind or ("documents" if folder.has("documents") or format_name != "matrix-market" else "cooccurrence")
    if not folder.has(kind):
        raise EmbedtoolError(f"{folder.path} has no {kind} matrix; count again with --matrix {kind} or both")
    labels = {companions.VOCABULARY: "vocab.txt"} | ({companions.IDS: "doc_ids.txt"} if kind == "documents" else {})
    rows = folder.line_count(labels.get(companions.IDS, "vocab.txt"))
    engine.space.reserve(_BYTES_PER_ROW * rows, f"a matrix of {rows:,} rows")
    matrix = folder.matrix(kind, folder.line_count("vocab.txt"), rows)
    extras: dict[str, Iterable[bytes]] = {
        suffix: map(np.ndarray.tobytes, _parts(folder.content(name))) for suffix, name in labels.items()
    }
    log.info("%s x %s, with %s entries", f"{rows:,}", f"{matrix.columns:,}", f"{matrix.entries:,}")
    if format_name == "matrix-market":
        return triples.write_matrix_market(engine, matrix, kind), extras
    if any(map(has_fractions, _parts(matrix.data))):
        raise EmbedtoolError(f"{format_name} holds whole counts, and {folder.path} has fractions; use matrix-market")
    return (triples.write_uci if format_name == "uci" else ldac.write)(engine, matrix), extras


def _parts(array: np.ndarray) -> Iterator[np.ndarray]:
    return (array[part] for part in spans(len(array), _CHUNK))
