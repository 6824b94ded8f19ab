"""From a folder to another tool's files."""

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
    ldac,
    ldavis,
    projector,
    spreadsheet,
    triples,
    vectors,
    words,
)
from embedtool.formats.printing import Table
from embedtool.formats.writing import write_files
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.models import KINDS
from embedtool.models.fitted import open_as
from embedtool.models.topics.fitted import TopicModel
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.matrix import has_fractions
from embedtool.settings.base import Options
from embedtool.settings.export import Exporting
from embedtool.settings.running import Resources
from embedtool.store.folder import Folder

log = logging.getLogger(__name__)
_CHUNK = 2**20
_BYTES_PER_ROW = 32  # to cut a matrix into parts

Files = tuple[Iterable[bytes], dict[str, Iterable[bytes]]]  # the content, and that of its companions by suffix


def export(path: Path, format_name: str, output: Path, options: Options) -> None:
    choice, resources = options[Exporting], options[Resources]
    _check_choices(format_name, choice.rows, choice.matrix)
    folder = Folder(path)
    if format_name == "projector":
        table = _table(folder, format_name, choice.rows)
        with run.start("projector", Inputs([str(path)]), output, resources) as job:
            projector.write(job.engine, table, draft := job.draft())
            job.publish(draft, {}, dict(zip(("rows", "dimensions"), table.vectors.shape, strict=True)))
        return
    with run.open_engine(resources, Path(tempfile.gettempdir())) as engine:
        if format_name in MATRIX_FORMATS:
            files = _matrix_files(engine, folder, format_name, choice.matrix)
        elif format_name == "ldavis":
            files = _ldavis(engine, folder), {}
        else:
            files = _vector_file(engine, folder, format_name, choice.rows), {}
        write_files(output, *files, path)


def _check_choices(format_name: str, rows: str | None, matrix: str | None) -> None:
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
    kind = KINDS.get(folder.manifest.settings.get("model_kind", folder.kind))
    has_topics = kind and kind.fitted_class.has_topics
    log.info("%s %s x %s dimensions", f"{len(values):,}", rows, f"{values.shape[1]:,}")
    return Table(folder.stream_lines(labels), values, heading, "topic" if has_topics else "dim")


def _vector_file(engine: Engine, folder: Folder, format_name: str, rows: str | None) -> Iterator[bytes]:
    if format_name == "csv":
        return spreadsheet.write(engine, _table(folder, format_name, rows))
    table = _table(folder, format_name, "words")._replace(labels=words.without_spaces(folder))
    if format_name == "word2vec-binary":
        return binary.write(engine, table)
    return vectors.write(engine, table, header=format_name == "word2vec")


def _ldavis(engine: Engine, folder: Folder) -> Iterator[bytes]:
    model = open_as(TopicModel, folder, "--format ldavis")
    engine.space.reserve(words.BYTES_PER_WORD * folder.line_count("vocab.txt"), "the vocabulary")
    return ldavis.write(engine, model.words, model.topic_words, model.doc_vectors, model.doc_lengths)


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
