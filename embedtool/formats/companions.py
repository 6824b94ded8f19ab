"""The files that go beside a matrix, for its words and its documents' ids."""

from collections.abc import Iterator
from pathlib import Path

from embedtool.errors import EmbedtoolError, UsageError, printable
from embedtool.formats.entries import Unsorted
from embedtool.formats.scanning import TextFile
from embedtool.runtime.workspace import Workspace
from embedtool.text.inputs import Source, short_name, stem

VOCABULARY, IDS = ".vocab", ".ids"
# Empty documents take no room in a file, so only this keeps a false header from filling the disk with their ids.
_SPARE_DOCUMENTS, _DOCUMENTS_PER_ENTRY = 100_000, 100


def beside(matrix: Path, suffix: str) -> Path:
    """Where gensim looks: a.uci has a.uci.vocab, and a.uci.gz has a.uci.vocab.gz."""
    if matrix.suffix in (".gz", ".bz2"):
        return matrix.with_name(matrix.stem + suffix + matrix.suffix)
    return matrix.with_name(matrix.name + suffix)


def find_vocabulary(path: Path | None, usual: str) -> Path:
    """The words under the name that gensim or the UCI archive gives them, or else under the `usual` one."""
    if path is None:
        raise UsageError("standard input has no words beside it; name them with --vocab FILE, a word a line")
    names = [beside(path, VOCABULARY).name, f"vocab.{stem(path.name).removeprefix('docword.')}.txt", usual]
    for name in names:
        if path.with_name(name).is_file():
            return path.with_name(name)
    raise UsageError(f"{path} has no {names[0]} or {usual} beside it; name its words with --vocab FILE, a word a line")


def find_ids(path: Path | None) -> Path | None:
    return beside(path, IDS) if path and beside(path, IDS).is_file() else None


def document_ids(source: Source, listed: Path | None, matrix: Unsorted, space: Workspace) -> Iterator[bytes]:
    """The lines of doc_ids.txt: those `listed` in a file, or else the name of the matrix with each row."""
    name = printable(short_name(source.name))
    if listed:
        return _listed_ids(listed, name, matrix.rows, space)
    entries = sum(run.entries for run in matrix.runs)
    if matrix.rows > _SPARE_DOCUMENTS + _DOCUMENTS_PER_ENTRY * entries:
        raise EmbedtoolError(
            f"{source.name} claims {matrix.rows:,} documents for {entries:,} entries; correct its header or, "
            "if so many are empty, list them all with --doc-ids"
        )
    return (f"{name}:{row}\n".encode() for row in range(1, matrix.rows + 1))


def _listed_ids(path: Path, name: str, rows: int, space: Workspace) -> Iterator[bytes]:
    listed = 0
    for row, line in enumerate(TextFile(Source(path, str(path)), "utf-8", space).lines(), 1):
        if row <= rows or line.strip():
            listed = row
            yield (printable(line[:-1]) if line.strip() else f"{name}:{row}").encode() + b"\n"
    if listed != rows:
        raise EmbedtoolError(f"{path} has {listed:,} ids, and {name} has {rows:,} documents; see --doc-ids")
