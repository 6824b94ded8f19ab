"""What a trainer trains on: counts, from a folder or made from text, with the word filters applied."""

import logging
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from embedtool.counting.vectorizer import Vectorizer
from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs import count
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import Pipeline, require_same
from embedtool.jobs.run import Run
from embedtool.jobs.save import copy_files
from embedtool.linalg.selection import Selection, bookkeeping_bytes
from embedtool.models import filters
from embedtool.models.fitted import FittedModel
from embedtool.models.trainer import TrainingSet
from embedtool.runtime.engine import Engine
from embedtool.runtime.forks import cached_property
from embedtool.runtime.matrix import Matrix
from embedtool.search import index as word_index
from embedtool.settings.base import Options, Record, flag
from embedtool.settings.reading import Reading
from embedtool.settings.tokens import Filters, Tokens, Window, Words
from embedtool.store import manifest
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.text.stopwords import StopList
from embedtool.text.tokenizer import Tokenizer

log = logging.getLogger(__name__)
_ENORMOUS_DOCUMENT = 10_000  # tokens
# A document of several pages touches many subjects, and it takes many such documents to tell those apart.
_FEW_DOCUMENTS, _LONG_DOCUMENT = 1000, 1000


def open_counts(run: Run, inputs: Inputs, options: Options, matrix: str, *, index: bool) -> Folder:
    """The counts folder that the inputs name, or one made in scratch from the text that they name."""
    if matrix == "documents" and options[Words].min_count == 1 and "min_docs" not in options[Filters].given:
        log.warning("--min-count 1 counts every word, but those in one document are trained on only with --min-docs 1")
    if inputs.is_folder:
        folder = _reachable(inputs.folder, run.engine) if inputs.folder else Folder(inputs.paths[0], run.engine)
        folder.require_kind("counts", purpose="training")
        require_same(folder, *(options[group] for group in (Reading, Tokens, Words, Window)))
        if not folder.has(matrix):
            cure = "train LSA or pLSA with --matrix cooccurrence, or " if matrix == "documents" else ""
            raise EmbedtoolError(f"{folder.path} has no {matrix} matrix; {cure}count again with --matrix {matrix}")
        unused = ("documents/", "rare/", "doc_ids") if matrix == "cooccurrence" else ("cooccurrence/",)
        folder.verify(*(name for name in folder.manifest.files if not name.startswith(unused)))
        return folder if options[Words].keeps_rare_words else _without_rare_words(folder)
    pipeline = Pipeline.of(options)
    sources = inputs.sources(pipeline.reading)
    draft = Draft(run.engine.space.directory / "counts", run.engine)
    settings, summary = count.write_counts(draft, run.engine, sources, pipeline, matrix, rare=index)
    draft.seal(manifest.Manifest("counts", run.inputs, settings, summary=summary), durable=False)
    return Folder(draft.path, run.engine)


def _without_rare_words(counts: Folder) -> Folder:
    """Counts as they would be had the limit on the vocabulary been given when they were made."""
    files = {name: about for name, about in counts.manifest.files.items() if not name.startswith("rare/")}
    counts = copy(counts)
    counts.manifest = replace(counts.manifest, files=files)
    return counts


def _reachable(counts: Folder, engine: Engine) -> Folder:
    """Open counts may have no files any more, so a cluster's workers get a copy."""
    if not engine.space.shared:
        return counts
    copy_files(counts, draft := Draft(engine.space.directory / "counts", engine.local))
    draft.seal(replace(counts.manifest), durable=False)
    return Folder(draft.path, engine)


@dataclass(frozen=True)
class TrainingData:
    """`everything` is the word-document matrix before the filters, or None for co-occurrences."""

    engine: Engine
    folder: Folder
    counts: Selection
    everything: Selection | None = None
    stop_words: filters.StopWords | None = None
    removed: dict[str, int] = field(default_factory=dict)
    index: bool = False

    @cached_property
    def training_set(self) -> TrainingSet:
        folder, kept, word_counts = self.folder, self.counts.kept, None
        if folder.has(FittedModel.word_counts.file):
            word_counts = folder.array(FittedModel.word_counts.file, np.int64, (len(folder.words),))[kept]
        words, tokenizer = [folder.words[row] for row in kept.tolist()], Tokenizer(Tokens.of(folder.manifest.settings))
        return TrainingSet(self.counts, words, word_counts, tokenizer, folder.phrases)

    def least_bytes(self, dimensions: int) -> int:
        """What the model will take on disk, at the least."""
        matrix, words = self.counts.matrix, len(self.counts.kept)
        vectors = words + (matrix.rows if self.everything else 0)
        return 4 * vectors * min(dimensions, words) + (16 * matrix.entries if self.index else 0)

    def save(self, draft: Draft) -> Record:
        """Save what a model needs of its counts, and return figures for its manifest."""
        folder, counts = self.folder, self.counts
        draft.save_lines("vocab.txt", self.training_set.words)
        if self.training_set.word_counts is not None:
            draft.save(FittedModel.word_counts.file, self.training_set.word_counts)
        if folder.has("phrases.tsv"):
            draft.save_content("phrases.tsv", folder.content("phrases.tsv"))
        summary = {name: value for name, value in folder.manifest.summary.items() if name in ("documents", "tokens")}
        summary |= {"words": len(counts.kept), "entries": counts.entries, "words_removed": self.removed}
        if self.everything:
            draft.save_content("doc_ids.txt", folder.content("doc_ids.txt"))
            draft.save(FittedModel.doc_lengths.file, counts.row_sums.astype(np.float32))
            summary |= {"tokens_kept": round(counts.total), "empty_documents": counts.matrix.rows - counts.filled_rows}
            if summary["empty_documents"]:
                log.info("%s documents have no word to train on", f"{summary['empty_documents']:,}")
        if self.stop_words:
            summary["stopword_languages"] = self.stop_words.languages
        if self.everything and self.stop_words and self.index:
            word_index.save(draft, self.engine, folder, self.everything, self.stop_words.marks)
        return summary


def of_documents(
    engine: Engine, folder: Folder, settings: Filters, stops: StopList, named: list[str], *, index: bool
) -> TrainingData:
    """`named` are the words that the default filters spare."""
    matrix = _checked(engine, folder, "documents", folder.line_count("doc_ids.txt"))
    everything = Selection.of(engine, matrix)
    _check_lengths(everything)
    tokenizer = Tokenizer(Tokens.of(folder.manifest.settings))
    stop_words = filters.find_stop_words(everything, folder.words, stops, tokenizer, phrases=folder.has("phrases.tsv"))
    spared = np.zeros(matrix.columns, bool)
    if named:
        vectorizer = Vectorizer(tokenizer, folder.phrases, folder.content("vocab.txt").tobytes())
        spared[vectorizer.count(named)[0].indices] = True
    kept, removed = filters.keep_words(everything, folder.words, stop_words.marks, spared, settings)
    chosen = everything if len(kept) == matrix.columns else Selection.of(engine, matrix, kept)
    return TrainingData(engine, folder, chosen, everything, stop_words, removed, index)


def _check_lengths(counts: Selection) -> None:
    documents, length = counts.filled_rows, counts.total / counts.filled_rows
    reason = "this model learns from the differences between documents"
    if documents == 1 and length > _ENORMOUS_DOCUMENT:
        raise EmbedtoolError(
            f"the corpus is a single document of {length:,.0f} tokens, and {reason}; "
            "cut it up with --split-every 200, or see --document"
        )
    if documents < _FEW_DOCUMENTS and length > _LONG_DOCUMENT:
        log.warning(
            f"{documents:,} documents of about {length:,.0f} tokens are too few and too long for clear topics, since "
            f"{reason}; read the text with --split-every 200 or --document paragraph"
        )


def of_cooccurrences(engine: Engine, folder: Folder, settings: Filters) -> TrainingData:
    for name, keeps_all in (("stopwords", "none"), ("min_docs", 1), ("max_doc_share", 1)):
        if name in settings.given and getattr(settings, name) != keeps_all:
            raise UsageError(f"{flag(name)} filters the word-document matrix; for co-occurrences, count with --vocab")
    matrix = _checked(engine, folder, "cooccurrence", len(folder.words))
    return TrainingData(engine, folder, Selection.of(engine, matrix))


def _checked(engine: Engine, folder: Folder, name: str, rows: int) -> Matrix:
    matrix = folder.matrix(name, len(folder.words), rows)
    if not matrix.entries:
        cause = "no two words of the vocabulary share a document" if name == "cooccurrence" else "it is empty"
        raise EmbedtoolError(f"there is nothing to train on in the {name} matrix: {cause}")
    engine.space.reserve(bookkeeping_bytes(matrix), f"a matrix of {matrix.rows:,} rows")
    return matrix
