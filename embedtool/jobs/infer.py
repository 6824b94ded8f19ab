"""From new text to a folder of document vectors."""

import logging
from dataclasses import replace

import numpy as np

from embedtool.counting import matrices
from embedtool.counting.corpus import Corpus
from embedtool.counting.interner import as_lines
from embedtool.errors import EmbedtoolError
from embedtool.jobs import count, run
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import Pipeline
from embedtool.kernels.tokens import UNKNOWN
from embedtool.models.fitted import Embedder, FittedModel
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, Output
from embedtool.runtime.matrix import Matrix
from embedtool.search.index import open_words
from embedtool.settings.base import Options
from embedtool.settings.running import Resources
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.store.manifest import Manifest
from embedtool.text import fields

log = logging.getLogger(__name__)
_TASK_CELLS = 2**22  # entries x dimensions: a fraction of a second even when folding in


def infer(model: FittedModel, inputs: Inputs, output: run.Destination, options: Options) -> Folder:
    pipeline = Pipeline.of(options, model.folder)
    sources = inputs.sources(pipeline.reading)
    pipeline = replace(
        pipeline, reading=fields.as_in_training(pipeline.reading, sources, model.folder.manifest.settings)
    )
    with run.start("inferred", inputs, output, options[Resources]) as job:
        engine, draft, words = job.engine, job.draft(), len(model.words)
        engine.space.reserve(4 * words * (model.dimensions + 16), f"a model of {words:,} words")
        corpus = count.read_corpus(draft, engine, sources, replace(pipeline, frozen=None))
        if not corpus.documents:
            raise EmbedtoolError(f"{count.named(sources)} is empty")
        counted, trained = Draft(engine.space.directory / "counts", engine), corpus.find(as_lines(model.words))
        counted.stream_matrix("documents", matrices.document_rows(corpus, trained))
        counted.seal(Manifest("counts"), durable=False)
        summary = count.describe(corpus) | _rates(engine, model, corpus, trained)
        corpus.discard()

        counts = Folder(counted.path, engine).matrix("documents", words)
        _embed(
            engine, model.embedder, counts, draft.create(FittedModel.doc_vectors.file, (counts.rows, model.dimensions))
        )
        summary |= {"empty_documents": int((np.diff(counts.indptr) == 0).sum()), "dimensions": model.dimensions}
        folder = job.publish(
            draft,
            pipeline.reading.recorded() | {"model": model.folder.path.resolve().name, "model_kind": model.kind.name},
            summary,
        )
    line = "{documents:,} documents, {empty_documents:,} of them with no known word; "
    line += "{unknown_rate:.1%} of {tokens:,} tokens are unknown"
    if summary["filtered_rate"]:
        line += ", and {filtered_rate:.1%} are stop words or others that training left out"
    log.info(line.format_map(summary))
    return folder


def _rates(engine: Engine, model: FittedModel, corpus: Corpus, trained: np.ndarray) -> dict[str, float]:
    """The shares of tokens that are new to the model, and that it has seen but was not trained on."""
    seen = known = int(corpus.counts_of(trained).sum())
    if model.folder.has("index"):
        numbers = open_words(model.folder, engine).find_census(corpus)
        seen = int(corpus.counts[numbers != UNKNOWN].sum())
    tokens = max(corpus.tokens, 1)
    return {"unknown_rate": (corpus.tokens - seen) / tokens, "filtered_rate": (seen - known) / tokens}


def _embed(engine: Engine, embedder: Embedder, counts: Matrix, out: np.ndarray) -> None:
    embedder = engine.space.share_all(embedder)
    spans = counts.spans(max(_TASK_CELLS / max(out.shape[1], 64), counts.entries / 4096), per_row=8)
    calls = ((Output(out[rows]), embedder, counts.part(rows)) for rows in spans)
    for _ in progress.track("inferring", engine.map(_write_vectors, calls), len(spans)):
        pass


def _write_vectors(out: np.ndarray, embedder: Embedder, counts: Matrix) -> None:
    out[:] = embedder(counts)
