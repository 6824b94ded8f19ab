"""From text to a counts folder."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from embedtool.counting import matrices, phrases, vocabulary
from embedtool.counting.corpus import Corpus
from embedtool.counting.interner import as_lines
from embedtool.counting.shards import Phrases
from embedtool.counting.vocabulary import Vocabulary
from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs import run
from embedtool.jobs.recipe import Recipe
from embedtool.runtime.engine import Engine
from embedtool.settings.limits import MAX_DOCUMENTS
from embedtool.settings.reading import Reading
from embedtool.store import manifest
from embedtool.store.draft import Draft
from embedtool.text import inputs, reader

log = logging.getLogger(__name__)


class Counted(NamedTuple):
    """What a manifest says of counts."""

    settings: dict[str, Any]
    summary: dict[str, Any]


def find_text(arguments: Sequence[str], reading: Reading, head: bytes) -> list[inputs.Source]:
    for argument in arguments:
        if argument != inputs.STANDARD_INPUT and manifest.is_folder(Path(argument)):
            raise UsageError(f"{argument} is one of embedtool's folders, and text is needed here")
    return inputs.find_sources(arguments, reading.include, head)


def count(arguments: Sequence[str], head: bytes, output: Path | None, matrix: str, options: run.Options) -> Path:
    recipe = Recipe.of(options)
    sources = find_text(arguments, recipe.reading, head)
    with run.start("counts", arguments, output, options) as job:
        draft = job.draft()
        job.publish(draft, *write_counts(draft, job.engine, sources, recipe, matrix))
    return job.output


def write_counts(
    draft: Draft, engine: Engine, sources: list[inputs.Source], recipe: Recipe, matrix: str, *, rare: bool = True
) -> Counted:
    """Write the files of a counts folder. `rare` keeps, for search, the words that the default --min-count drops."""
    with engine.space.reservations():
        corpus = read_corpus(draft, engine, sources, recipe)
        if not corpus.tokens:
            cause = "no match for --token-pattern" if recipe.tokens.token_pattern else "no words"
            raise EmbedtoolError(f"{named(sources)} is empty or has {cause}")
        least = 1 if recipe.frozen else vocabulary.least_count(corpus.counts, recipe.words)
        pairs = recipe.phrases
        if pairs is None and recipe.words.phrases:
            pairs = phrases.find(corpus, recipe.words.phrase_threshold, least)
            corpus.join_phrases(Phrases.of(pairs))
        words, ids, counts = chosen = _vocabulary(corpus, recipe, least, named(sources))
        draft.save_lines("vocab.txt", words)
        draft.save("word_counts.npy", counts)
        summary = describe(corpus) | {"words": len(words), "tokens_kept": int(counts.sum())}
        if pairs is not None:
            draft.save_lines("phrases.tsv", map("\t".join, pairs))
            summary["phrases"] = len(pairs)
        log.info("{documents:,} documents, {tokens:,} tokens; kept {words:,} words".format_map(summary))
        if matrix != "cooccurrence":
            summary["document_entries"] = draft.stream_matrix("documents", matrices.document_rows(corpus, ids))
            if rare and least > 1 and not recipe.words.given & {"min_count", "max_vocab"}:
                _write_rare(draft, corpus, least)
        if matrix != "documents":
            summary["cooccurrence_entries"] = _write_cooccurrences(draft, corpus, chosen, recipe.window.window)
        corpus.discard()
    settings = recipe.reading.recorded() | recipe.tokens.recorded() | recipe.words.recorded() | recipe.window.recorded()
    resolved = {"min_count": least, "phrases": pairs is not None, "document": reader.unit(sources[0], recipe.reading)}
    return Counted(settings | resolved, summary)


def read_corpus(draft: Draft, engine: Engine, sources: list[inputs.Source], recipe: Recipe) -> Corpus:
    """Read the sources once, writing doc_ids.txt."""
    learns_phrases = recipe.phrases is None and recipe.words.phrases
    corpus = Corpus(engine, None if learns_phrases else recipe.frozen)
    ids = corpus.read(sources, recipe.reading, recipe.tokens, Phrases.of(recipe.phrases or []))
    draft.save_chunks("doc_ids.txt", _warn_of_repeats(ids) if recipe.reading.id_field else ids)
    if corpus.documents > MAX_DOCUMENTS:
        raise EmbedtoolError(f"{corpus.documents:,} documents are over the limit of {MAX_DOCUMENTS:,}")
    for kind, number in corpus.skipped.items():
        log.warning("passed over %s: %s", kind, f"{number:,}")
    return corpus


def describe(corpus: Corpus) -> dict[str, Any]:
    return {"documents": corpus.documents, "tokens": corpus.tokens, "skipped": dict(sorted(corpus.skipped.items()))}


def named(sources: list[inputs.Source]) -> str:
    return sources[0].name if len(sources) == 1 else f"the input ({sources[0].name} and {len(sources) - 1:,} more)"


def _warn_of_repeats(chunks: Iterable[bytes]) -> Iterator[bytes]:
    hashes = [np.empty(0, np.int64)]
    for chunk in chunks:
        hashes.append(np.fromiter(map(hash, chunk.split(b"\n")[:-1]), np.int64))
        yield chunk
    if repeats := int((np.diff(np.sort(np.concatenate(hashes))) == 0).sum()):
        log.warning("%s documents have the id of an earlier one; is --id-field right?", f"{repeats:,}")


def _vocabulary(corpus: Corpus, recipe: Recipe, least: int, name: str) -> Vocabulary:
    if recipe.frozen:
        ids = corpus.enrol(as_lines(recipe.frozen))
        chosen, cause = Vocabulary(recipe.frozen, ids, corpus.counts[ids]), f"--vocab {recipe.words.vocab}"
    else:
        chosen = vocabulary.choose(corpus.census, corpus.counts, least, recipe.words.max_vocab)
        cause = f"--min-count {least}"
    if not chosen.counts.any():
        raise EmbedtoolError(f"{cause} removes every word of {name}")
    return chosen


def _write_rare(draft: Draft, corpus: Corpus, least: int) -> None:
    rare = (corpus.counts > 0) & (corpus.counts < least)
    if rare.any():
        # The census is in the order of the text, in which a run of rare words would spell out a passage.
        words = b"\n".join([*sorted(corpus.census.lines(rare).split(b"\n")[:-1]), b""])
        draft.save_chunks("rare/vocab.txt", [words])
        draft.stream_matrix("rare", matrices.document_rows(corpus, corpus.census.find(words)))


def _write_cooccurrences(draft: Draft, corpus: Corpus, chosen: Vocabulary, window: int) -> int:
    stream = corpus.stream(corpus.numbers(chosen.ids))
    corpus.discard()
    rows = matrices.cooccurrence_rows(corpus.engine, stream, chosen.counts, window)
    return draft.stream_matrix("cooccurrence", rows)
