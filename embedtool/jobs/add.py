"""From a model and new text to a model that also holds those documents. Nothing is trained again."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from embedtool.counting.lines import Lines
from embedtool.errors import EmbedtoolError, printable
from embedtool.jobs import new_documents, run
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import Pipeline
from embedtool.jobs.save import copy_files
from embedtool.models.fitted import FittedModel, open_model
from embedtool.runtime.engine import Engine
from embedtool.search import updating
from embedtool.search.index import WordIndex
from embedtool.search.merging import ABSENT, Source, merge_dense, spread_rows
from embedtool.search.placement import Placement, place
from embedtool.settings.base import Options
from embedtool.settings.limits import MAX_DOCUMENTS
from embedtool.settings.reading import Reading
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.store.manifest import Manifest
from embedtool.text import fields
from embedtool.text import inputs as text_inputs

log = logging.getLogger(__name__)

_IDS = "doc_ids.txt"
_BYTES_PER_ROW = 80  # of a document or a word: where it goes, and the working out of that
_SAME_DOCUMENT = 0.8  # a cosine; folding a document in again gives nearly its stored vector, but not quite


def add(source: Path | Folder, inputs: Inputs, output: run.Destination, options: Options) -> Folder:
    """`output` may be the model's own place."""
    model = open_model(source)
    model.require_documents()
    with run.start(model.kind.name, inputs, output, options, model.folder) as job:
        engine = job.engine
        model = open_model(source, engine)  # again, since another run may have added to it before we had the lock
        about, pipeline = model.folder.manifest, Pipeline.of(options, model.folder)
        sources = inputs.sources(pipeline.reading)
        reading = _as_in_training(pipeline.reading, sources, about)
        draft, scratch = job.draft(), Draft(engine.space.directory / "counts", engine)
        job.require_room(sum(file["bytes"] for file in about.files.values()))

        corpus = new_documents.read(engine, scratch, model, sources, replace(pipeline, reading=reading))
        index = WordIndex(model.folder, len(model.doc_lengths), engine) if model.folder.has("index") else None
        numbers = index.words.find_census(corpus) if index else None
        figures = new_documents.count_trained(scratch, corpus, model, numbers)
        new = updating.sealed(scratch, engine)
        counts = new.matrix(new_documents.TRAINED, len(model.word_vectors))
        vectors, lengths = engine.space.array((counts.rows, model.dimensions)), engine.space.array((counts.rows,))
        new_documents.embed(engine, model, counts, vectors, lengths)

        rows = len(model.doc_lengths) + counts.rows + (len(index.words) if index else 0)
        engine.space.reserve(_BYTES_PER_ROW * rows + 4 * len(model.folder.content(_IDS)), "adding to this model")
        old_ids, new_ids = Lines.of(model.folder.content(_IDS)), Lines.of(new.content(_IDS))
        placement = place(
            engine, old_ids, new_ids, in_parts=bool(reading.split_every or reading.document == "paragraph")
        )
        _refuse_namesakes(model, sources, new_ids, vectors, lengths, placement)
        if len(placement.old) > MAX_DOCUMENTS:
            raise EmbedtoolError(f"{len(placement.old):,} documents are over the limit of {MAX_DOCUMENTS:,}")

        draft.save_content(_IDS, placement.ids(old_ids, new_ids))
        empty = _write_documents(engine, draft, model, vectors, lengths, placement)
        if index and numbers is not None:
            updating.write_index(draft, model.folder, index, corpus, numbers, placement)
        copy_files(model.folder, draft, leave_out=("doc_", "index/"))

        figures |= new_documents.count_empty(counts) | {"replaced": int((placement.moved == ABSENT).sum())}
        summary = about.summary | {"documents": len(placement.old), "empty_documents": empty, "last_added": figures}
        names = list(dict.fromkeys([*about.inputs, *job.inputs]))
        folder = job.publish_as(draft, Manifest(about.kind, names, about.settings, about.seed, summary))
    new_documents.tell(figures)
    log.info("they replace %s, and the model now holds %s", f"{figures['replaced']:,}", f"{summary['documents']:,}")
    return folder


def _as_in_training(reading: Reading, sources: list[text_inputs.Source], model: Manifest) -> Reading:
    """Without the model's id field, and its way of cutting parts, a document would not replace its earlier version."""
    if reading.text_field:
        reading = reading.with_defaults({"id_field": model.settings.get("id_field")})
    return fields.as_in_training(fields.split_as_in_training(reading, model.settings), sources, model.settings)


def _refuse_namesakes(
    model: FittedModel,
    sources: list[text_inputs.Source],
    ids: Lines,
    vectors: np.ndarray,
    lengths: np.ndarray,
    placement: Placement,
) -> None:
    """An id such as today.txt:7 is only a place. It means the same document only in a file that is mostly as it was."""
    old, new = (rows[:: len(rows) // 1000 + 1] for rows in placement.pairs)  # a sample will do
    cosines = (model.directions(model.doc_vectors[old]) * model.directions(vectors[new])).sum(1)
    is_same = (model.doc_lengths[old] == lengths[new]) & ((cosines > _SAME_DOCUMENT) | (lengths[new] == 0))
    files = np.array(
        [name.rpartition(":")[0] for name in ids.take(new).text.tobytes().decode().split("\n")[:-1]], object
    )
    paths = {printable(source.name): source.path for source in sources}
    for name in sorted(set(files) & paths.keys()):
        if not paths[name] or is_same[files == name].mean() < 0.5:
            raise EmbedtoolError(
                f"{model.folder.path} has other documents from an input named {name}, which these would replace line "
                "by line; give the file another name, or give the documents ids (--id-field, or ids= in Python)"
            )


def _write_documents(
    engine: Engine, draft: Draft, model: FittedModel, vectors: np.ndarray, lengths: np.ndarray, placement: Placement
) -> int:
    """Write the files that have a row for each document, and return the number of documents with no known word."""
    rows = placement.old, placement.new
    out = draft.create(FittedModel.doc_vectors.file, (len(placement.old), model.dimensions))
    merge_dense(engine, out, model.doc_vectors, vectors, *rows)
    lengths = np.where(placement.old == ABSENT, lengths[placement.new], model.doc_lengths[placement.old])
    draft.save(FittedModel.doc_lengths.file, lengths)
    # A sparse matrix, such as LDA's last assignments, records the training, in which these documents had no part.
    for name in (
        file.removesuffix("/indptr.npy") for file in model.folder.manifest.files if file.endswith("/indptr.npy")
    ):
        if name.startswith("doc_"):
            matrix = model.folder.matrix(name, model.dimensions, len(model.doc_lengths))
            draft.stream_matrix(name, spread_rows(engine, Source(matrix, placement.old)))
    return int((lengths == 0).sum())
