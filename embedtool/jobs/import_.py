"""From another tool's file to a folder of vectors or counts."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.formats import (
    MATRIX_FORMATS,
    VECTOR_FORMATS,
    binary,
    companions,
    entries,
    ldac,
    projector,
    spreadsheet,
    stanford,
    triples,
    vectors,
)
from embedtool.formats.scanning import ENCODING_CURE, TextFile
from embedtool.formats.words import BAD_WORDS, BYTES_PER_WORD, distinct, suitable_tokens
from embedtool.jobs import run
from embedtool.jobs.count import Counted
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import require_same
from embedtool.runtime.engine import Engine
from embedtool.runtime.mapped import Region
from embedtool.runtime.matrix import Matrix, has_fractions
from embedtool.settings.base import Options, Record, flag
from embedtool.settings.exchange import Importing
from embedtool.settings.tokens import Tokens
from embedtool.store.draft import Draft, Rows
from embedtool.store.folder import Folder
from embedtool.text.decoding import Faults, codec_name
from embedtool.text.inputs import STANDARD_INPUT, Source
from embedtool.text.streams import open_bytes
from embedtool.text.tokenizer import Tokenizer
from embedtool.text.wordlist import read_vocabulary, unquoted

log = logging.getLogger(__name__)

_OPTION_FORMATS = {
    "vocab": ("projector", *MATRIX_FORMATS, "glove-cooccurrence"),
    "doc_ids": MATRIX_FORMATS,
    "matrix": MATRIX_FORMATS,
    "on_error": VECTOR_FORMATS,
}
_COLUMN_NAMES = {"word", "words", "term", "terms", "token", "vocab", "vocabulary", "x", "0"}


class Imported(NamedTuple):
    """A file, and those beside it that hold its words and its documents' ids."""

    source: Source
    format: str
    labels: Path | None
    ids: Path | None


def import_file(argument: str, format_name: str, output: Path | None, options: Options) -> Path:
    for option, formats in _OPTION_FORMATS.items():
        if option in options[Importing].given and format_name not in formats:
            raise UsageError(f"{flag(option)} does not apply to --format {format_name}; drop it")
    Tokenizer(options[Tokens]), codec_name(options[Importing].encoding)  # these refuse bad values before any work
    source = _source(argument, format_name)
    labels, ids = _companions(source, format_name, options[Importing])
    kind, write = ("vectors", _write_vectors) if format_name in VECTOR_FORMATS else ("counts", _write_counts)
    with run.start(kind, Inputs([argument]), output, options, *filter(None, [labels, ids])) as job:
        settings, summary = write(job.engine, draft := job.draft(), Imported(source, format_name, labels, ids), options)
        job.publish(draft, settings | {"imported_format": format_name}, summary)
    log.info(", ".join(f"{number:,} {name.replace('_', ' ')}" for name, number in summary.items() if name != "skipped"))
    return job.output


def _source(argument: str, format_name: str) -> Source:
    if argument == STANDARD_INPUT:
        return Source(None, "stdin")
    path = Path(argument)
    if path.is_dir() and format_name == "projector":
        path /= projector.VECTORS
    if not path.exists() or path.is_dir():
        raise EmbedtoolError(f"{path} {'is a folder, and a file is needed' if path.exists() else 'does not exist'}")
    return Source(path, str(path))


def _companions(source: Source, format_name: str, settings: Importing) -> tuple[Path | None, Path | None]:
    labels = ids = None
    if format_name in _OPTION_FORMATS["vocab"]:
        usual = projector.LABELS if format_name == "projector" else "vocab.txt"
        labels = Path(settings.vocab or companions.find_vocabulary(source.path, usual))
    if format_name in _OPTION_FORMATS["doc_ids"]:
        ids = Path(settings.doc_ids) if settings.doc_ids else companions.find_ids(source.path)
    return labels, ids


def _write_vectors(engine: Engine, draft: Draft, imported: Imported, options: Options) -> Counted:
    words: list[str] = []
    spool = engine.space.directory / "vectors"  # their number is known only at the end
    faults = Faults(options[Importing].on_error, ENCODING_CURE, blank="\0")  # which no word can hold
    blocks = _read_vectors(engine, imported, options[Importing].encoding, faults)
    with spool.open("wb") as file:
        for more, values in distinct(blocks, imported.source.name, engine.space, faults):
            file.write(values.tobytes())
            words += more
    words, dimensions = unquoted(words), values.shape[1]
    draft.save("word_vectors.npy", Region(spool, 0, (len(words), dimensions), np.float32).read())
    draft.save_lines("vocab.txt", words)
    summary: Record = {"words": len(words), "dimensions": dimensions}
    if skipped := faults.skipped[BAD_WORDS]:
        log.warning("passed over %s: %s", BAD_WORDS, f"{skipped:,}")
        summary["skipped"] = {BAD_WORDS: skipped}
    return Counted(suitable_tokens(words, options[Tokens]).recorded(), summary)


def _read_vectors(engine: Engine, imported: Imported, encoding: str, faults: Faults) -> Iterator[vectors.Vectors]:
    source, format_name, labels, _ = imported
    if format_name == "word2vec-binary":
        with open_bytes(source) as stream:
            yield from binary.read(stream, source.name, encoding)
        return
    file = TextFile(source, encoding, engine.space, faults)
    if format_name == "csv":
        yield from spreadsheet.read(file)
    elif labels:
        yield from projector.read(engine, file, TextFile(Source(labels, str(labels)), encoding, engine.space, faults))
    else:
        yield from vectors.read(engine, file, header=format_name == "word2vec")


def _write_counts(engine: Engine, draft: Draft, imported: Imported, options: Options) -> Counted:
    source, format_name, vocabulary, ids = imported
    assert vocabulary
    listed, counts, settings = _write_vocabulary(engine, draft, vocabulary, options[Tokens])
    words, heading = len(listed), listed[0]
    matrix = _read_matrix(engine, source, format_name, options[Importing].encoding, words)
    if matrix.columns == words - 1 and heading.lower() in _COLUMN_NAMES and not vocabulary.is_dir():
        raise EmbedtoolError(
            f"{vocabulary}, line 1: {heading} seems to be a header, since {source.name} has one column fewer; delete it"
        )
    if matrix.columns < words:
        log.warning("%s uses only the first %d of the %d words in %s", source.name, matrix.columns, words, vocabulary)
    summary: Record = {"words": words}
    if (options[Importing].matrix or matrix.kind) == "cooccurrence":
        if matrix.rows != words:
            raise EmbedtoolError(f"{source.name} has {matrix.rows:,} rows, and co-occurrences need one for each word")
        if options[Importing].doc_ids:
            raise UsageError("co-occurrences have no documents; drop --doc-ids")
        parts = entries.sorted_rows(engine, matrix, words, source.name)
        summary["cooccurrence_entries"] = stored = draft.stream_matrix("cooccurrence", map(Rows.of, parts))
    else:
        draft.save_chunks("doc_ids.txt", companions.document_ids(source, ids, matrix, engine.space))
        totals = np.zeros(words)
        parts = _summed(entries.sorted_rows(engine, matrix, words, source.name), totals)
        stored = draft.stream_matrix("documents", map(Rows.of, parts))
        summary |= {"documents": matrix.rows, "document_entries": stored}
        if totals.sum() < 2**53:  # float64 holds whole numbers exactly up to here
            summary["tokens"], counts = int(totals.sum()), counts or totals.astype(np.int64).tolist()
    if not stored:
        raise EmbedtoolError(f"{source.name} holds no entry above zero")
    if counts is not None:
        draft.save("word_counts.npy", np.array(counts, np.int64))
    return Counted(settings, summary)


def _write_vocabulary(
    engine: Engine, draft: Draft, path: Path, tokens: Tokens
) -> tuple[list[str], list[int] | None, Record]:
    """The words, their counts if they are given, and the settings under which text is read for them."""
    if path.is_dir():
        folder = Folder(path)
        require_same(folder, tokens)
        words, counts, settings = folder.words, None, Tokens.of(folder.manifest.settings).recorded()
        if folder.has("phrases.tsv"):
            draft.save_content("phrases.tsv", folder.content("phrases.tsv"))
            settings["phrases"] = True
    else:
        words, counts = read_vocabulary(path)
        settings = suitable_tokens(words, tokens).recorded()
    engine.space.reserve(BYTES_PER_WORD * len(words), f"a vocabulary of {len(words):,} words")
    draft.save_lines("vocab.txt", words)
    log.info("the words are those of %s", path)
    return words, counts, settings


def _read_matrix(engine: Engine, source: Source, format_name: str, encoding: str, words: int) -> entries.Unsorted:
    if format_name == "glove-cooccurrence":
        with open_bytes(source) as stream:
            return stanford.read(engine, stream, source.name, words)
    read = {"matrix-market": triples.read_matrix_market, "uci": triples.read_uci, "lda-c": ldac.read}[format_name]
    return read(engine, TextFile(source, encoding, engine.space), words)


def _summed(parts: Iterator[Matrix], totals: np.ndarray) -> Iterator[Matrix]:
    """The parts, with their columns added to `totals`. Fractions are weights, not counts, and make the totals NaN."""
    for part in parts:
        totals += np.nan if has_fractions(part.data) else np.bincount(part.indices, part.data, len(totals))
        yield part
