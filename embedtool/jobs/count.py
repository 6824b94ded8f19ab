"""From text to a counts folder."""

import logging
from typing import NamedTuple

import numpy as np

from embedtool.counting import matrices, phrases, vocabulary, windows
from embedtool.counting.corpus import Corpus
from embedtool.counting.interner import as_lines
from embedtool.counting.shards import Phrases
from embedtool.errors import EmbedtoolError
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import Pipeline
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Options, Record
from embedtool.settings.counting import Matrices
from embedtool.settings.limits import MAX_DOCUMENTS
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.text import reader
from embedtool.text.inputs import Source

log = logging.getLogger(__name__)


class Counted(NamedTuple):
    """What a manifest says of counts."""

    settings: Record
    summary: Record


def count(inputs: Inputs, output: run.Destination, options: Options) -> Folder:
    pipeline = Pipeline.of(options)
    sources = inputs.sources(pipeline.reading)
    with run.start("counts", inputs, output, options) as job:
        draft = job.draft()
        return job.publish(draft, *write_counts(draft, job.engine, sources, pipeline, options[Matrices].matrix))


def write_counts(
    draft: Draft, engine: Engine, sources: list[Source], pipeline: Pipeline, matrix: str, *, rare: bool = True
) -> Counted:
    """Write the files of a counts folder. `rare` keeps, for search, the words that the default --min-count drops."""
    with engine.space.reservations():
        corpus = read_corpus(draft, engine, sources, pipeline)
        if not corpus.tokens:
            cause = "no match for --token-pattern" if pipeline.tokens.token_pattern else "no words"
            raise EmbedtoolError(f"{named(sources)} is empty or has {cause}")
        least = 1 if pipeline.frozen else vocabulary.least_count(corpus.counts, pipeline.words)
        pairs = pipeline.phrases
        if pairs is None and pipeline.words.phrases:
            pairs = phrases.find(corpus, pipeline.words.phrase_threshold, least)
            corpus.join_phrases(Phrases.of(pairs))
        words, ids = _vocabulary(corpus, pipeline, least, named(sources))
        draft.save_chunks("vocab.txt", [words])
        draft.save("word_counts.npy", counts := corpus.counts_of(ids))
        summary = describe(corpus) | {"words": len(ids), "tokens_kept": int(counts.sum())}
        if pairs is not None:
            draft.save_lines("phrases.tsv", map("\t".join, pairs))
            summary["phrases"] = len(pairs)
        log.info("{documents:,} documents, {tokens:,} tokens; kept {words:,} words".format_map(summary))
        if matrix != "cooccurrence":
            summary["document_entries"] = draft.stream_matrix("documents", matrices.document_rows(corpus, ids))
            if rare and least > 1 and pipeline.words.keeps_rare_words:
                _write_rare(draft, corpus, least)
        if matrix != "documents":
            summary["cooccurrence_entries"] = _write_cooccurrences(draft, corpus, ids, pipeline.window.window)
        corpus.discard()
    settings = (
        pipeline.reading.recorded()
        | pipeline.tokens.recorded()
        | pipeline.words.recorded()
        | pipeline.window.recorded()
    )
    resolved = {"min_count": least, "phrases": pairs is not None, "document": reader.unit(sources[0], pipeline.reading)}
    return Counted(settings | resolved, summary)


def read_corpus(draft: Draft, engine: Engine, sources: list[Source], pipeline: Pipeline) -> Corpus:
    """Read the sources once, writing doc_ids.txt."""
    learns_phrases = pipeline.phrases is None and pipeline.words.phrases
    corpus = Corpus(engine, growth=2 if learns_phrases else 1)
    ids = corpus.read(sources, pipeline.reading, pipeline.tokens, Phrases.of(pipeline.phrases or []))
    draft.save_chunks("doc_ids.txt", ids)
    if corpus.repeated_ids:
        log.warning("%s documents have the id of an earlier one; is --id-field right?", f"{corpus.repeated_ids:,}")
    if corpus.documents > MAX_DOCUMENTS:
        raise EmbedtoolError(f"{corpus.documents:,} documents are over the limit of {MAX_DOCUMENTS:,}")
    for kind, number in corpus.skipped.items():
        log.warning("passed over %s: %s", kind, f"{number:,}")
    return corpus


def describe(corpus: Corpus) -> Record:
    return {"documents": corpus.documents, "tokens": corpus.tokens, "skipped": dict(sorted(corpus.skipped.items()))}


def named(sources: list[Source]) -> str:
    return sources[0].name if len(sources) == 1 else f"the input ({sources[0].name} and {len(sources) - 1:,} more)"


def _vocabulary(corpus: Corpus, pipeline: Pipeline, least: int, name: str) -> tuple[bytes, np.ndarray]:
    """The words, a line each, and their census ids."""
    if pipeline.frozen:
        ids, cause = corpus.find(words := as_lines(pipeline.frozen)), f"--vocab {pipeline.words.vocab}"
    else:
        ids, cause = vocabulary.choose(corpus.counts, least, pipeline.words.max_vocab), f"--min-count {least}"
        words = corpus.words(ids)
    if not corpus.counts_of(ids).any():
        raise EmbedtoolError(f"{cause} removes every word of {name}")
    return words, ids


def _write_rare(draft: Draft, corpus: Corpus, least: int) -> None:
    """In the census's order. In that of the text, a run of rare words would spell out a passage."""
    if len(ids := np.flatnonzero((corpus.counts > 0) & (corpus.counts < least))):
        draft.save_chunks("rare/vocab.txt", [corpus.words(ids)])
        draft.stream_matrix("rare", matrices.document_rows(corpus, ids))


def _write_cooccurrences(draft: Draft, corpus: Corpus, ids: np.ndarray, window: int) -> int:
    stream = corpus.stream(corpus.numbers(ids))
    corpus.discard()
    rows = windows.cooccurrence_rows(corpus.engine, stream, corpus.counts_of(ids), window)
    return draft.stream_matrix("cooccurrence", rows)
