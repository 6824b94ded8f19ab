"""From new text to a folder of document vectors."""

import logging
from dataclasses import replace

import numpy as np

from embedtool.counting import matrices
from embedtool.counting.corpus import Corpus
from embedtool.errors import EmbedtoolError
from embedtool.jobs import count, run
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import Pipeline
from embedtool.models.fitted import Embedder, FittedModel
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, Output
from embedtool.runtime.matrix import Matrix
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
        corpus = count.read_corpus(draft, engine, sources, replace(pipeline, frozen=_words_seen(model)))
        if not corpus.documents:
            raise EmbedtoolError(f"{count.named(sources)} is empty")
        counted = Draft(engine.space.directory / "counts", engine)
        counted.stream_matrix("documents", matrices.document_rows(corpus, np.arange(words)))
        counted.seal(Manifest("counts"), durable=False)
        summary = count.describe(corpus) | _rates(corpus, words)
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


def _words_seen(model: FittedModel) -> list[str]:
    """The model's words, then all those of its corpus that it has a record of. Repeats get no row of their own."""
    lists = filter(model.folder.has, ("index/vocab.txt", "index/rare/vocab.txt"))
    return [*model.words, *(word for name in lists for word in model.folder.lines(name))]


def _rates(corpus: Corpus, words: int) -> dict[str, float]:
    """The shares of tokens that are new to the model, and that it has seen but was not trained on."""
    seen, filtered, tokens = int(corpus.counts.sum()), int(corpus.counts[words:].sum()), max(corpus.tokens, 1)
    return {"unknown_rate": (corpus.tokens - seen) / tokens, "filtered_rate": filtered / tokens}


def _embed(engine: Engine, embedder: Embedder, counts: Matrix, out: np.ndarray) -> None:
    embedder = engine.space.share_all(embedder)
    spans = counts.spans(max(_TASK_CELLS / max(out.shape[1], 64), counts.entries / 4096), per_row=8)
    calls = ((Output(out[rows]), embedder, counts.part(rows)) for rows in spans)
    for _ in progress.track("inferring", engine.map(_write_vectors, calls), len(spans)):
        pass


def _write_vectors(out: np.ndarray, embedder: Embedder, counts: Matrix) -> None:
    out[:] = embedder(counts)
