"""Text that a model was not trained on: reading it as the model's own was read, and giving it vectors."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from embedtool.counting import matrices
from embedtool.counting.corpus import Corpus
from embedtool.counting.interner import as_lines
from embedtool.errors import EmbedtoolError
from embedtool.jobs import count
from embedtool.jobs.pipeline import Pipeline
from embedtool.kernels.tokens import UNKNOWN
from embedtool.models.fitted import Embedder, FittedModel
from embedtool.models.spelling import ngrams
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.runtime.matrix import Matrix
from embedtool.settings.base import Record
from embedtool.store.draft import Draft
from embedtool.text.inputs import Source

log = logging.getLogger(__name__)

TRAINED = "documents"  # the matrix of counts over the model's words
_TASK_CELLS = 2**22  # entries x dimensions: a fraction of a second even when folding in
_LEAST_DIMENSIONS = 64  # with fewer, an entry costs as much all the same
_BYTES_PER_UNSEEN_WORD = 300  # as a Python string, and in the embedder
_TASK_WORDS = 2**13
_MOST_TASKS = 4096
_ENTRIES_PER_ROW = 8  # what a row costs by itself


def read(engine: Engine, draft: Draft, model: FittedModel, sources: list[Source], pipeline: Pipeline) -> Corpus:
    """Read the sources, writing doc_ids.txt. The census has every word, since the index may know any."""
    words = len(model.word_vectors)
    engine.space.reserve(4 * words * (model.dimensions + 16), f"a model of {words:,} words")  # rows are padded
    corpus = count.read_corpus(draft, engine, sources, replace(pipeline, frozen=None))
    if not corpus.documents:
        raise EmbedtoolError(f"{count.named(sources)} is empty")
    return corpus


def unseen_words(corpus: Corpus, model: FittedModel) -> list[str]:
    """The words that get a vector from their spelling. Sorted, so that no document's sum depends on the others."""
    if not model.spells:
        return []
    ids = np.setdiff1d(np.flatnonzero(corpus.counts), corpus.find(model.folder.content("vocab.txt").tobytes()))
    corpus.engine.space.reserve(_BYTES_PER_UNSEEN_WORD * len(ids), f"spelling {len(ids):,} new words")
    words = sorted(corpus.words(ids).decode().split("\n")[:-1])
    calls = ((words[part], model.spelling_hashes) for part in spans(len(words), _TASK_WORDS))
    return [word for spelt in corpus.engine.local.map(_with_known_ngrams, calls) for word in spelt]


def _with_known_ngrams(words: list[str], hashes: np.ndarray) -> list[str]:
    return list(itertools.compress(words, np.diff(ngrams.features(words, hashes).indptr)))


def count_trained(
    draft: Draft, corpus: Corpus, model: FittedModel, numbers: np.ndarray | None, unseen: Sequence[str] = ()
) -> Record:
    """Write the matrix TRAINED, with a further column for each `unseen` word, and return figures.

    `numbers` are the census's words in the model's index, if any.
    """
    trained = corpus.find(model.folder.content("vocab.txt").tobytes())
    draft.stream_matrix(TRAINED, matrices.document_rows(corpus, np.append(trained, corpus.find(as_lines(unseen)))))
    known, tokens = int(corpus.counts_of(trained).sum()), max(corpus.tokens, 1)
    seen = known if numbers is None else int(corpus.counts[numbers != UNKNOWN].sum())
    rates = {"unknown_rate": (corpus.tokens - seen) / tokens, "filtered_rate": (seen - known) / tokens}
    return count.describe(corpus) | rates


def embed(
    engine: Engine,
    model: FittedModel,
    counts: Matrix,
    vectors: np.ndarray,
    lengths: np.ndarray,
    unseen: Sequence[str] = (),
) -> None:
    """Fill in each document's vector, and the number of its tokens that the model knows."""
    embedder = engine.space.share_all(model.embedder_with(unseen) if unseen else model.embedder)
    entries = max(_TASK_CELLS / max(model.dimensions, _LEAST_DIMENSIONS), counts.entries / _MOST_TASKS)
    parts = counts.spans(entries, per_row=_ENTRIES_PER_ROW)
    calls = ((Output(vectors[rows]), Output(lengths[rows]), embedder, counts.part(rows)) for rows in parts)
    for _ in progress.track("inferring", engine.map(_write_vectors, calls), len(parts)):
        pass


def _write_vectors(vectors: np.ndarray, lengths: np.ndarray, embedder: Embedder, counts: Matrix) -> None:
    vectors[:] = embedder(counts)
    indptr, _, data, _ = counts.compact()
    filled = np.diff(indptr) > 0
    lengths[filled] = np.add.reduceat(data, indptr[:-1][filled])


def tell(summary: Record) -> None:
    line = "{documents:,} documents, {empty_documents:,} of them with no known word; "
    line += "{unknown_rate:.1%} of {tokens:,} tokens are unknown"
    if summary["filtered_rate"]:
        line += ", and {filtered_rate:.1%} are stop words or others that training left out"
    log.info(line.format_map(summary))


def count_empty(counts: Matrix) -> Record:
    return {"empty_documents": int((np.diff(counts.indptr) == 0).sum())}
