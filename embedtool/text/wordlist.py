"""Lists that go with a corpus or a matrix: the lines of a small file, and vocabularies."""

import re
from collections.abc import Sequence
from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_VOCABULARY
from embedtool.settings.reading import Reading
from embedtool.text import decoding, tables
from embedtool.text.decoding import Faults
from embedtool.text.inputs import Source

_QUOTED = re.compile(r'(?:"\d+"[ \t])?"(.*)"')  # as R writes a word, perhaps after its row number
_JSON = re.compile(r'\s*[\[{]\s*"[^"\n]+"\s*[,:\]]')
_COUNT_NAME = re.compile(r"(?!.*doc).*(count|freq)|n$", re.IGNORECASE)
_R_COLUMN_NAMES = (["x"], ["V1"])
_LAYOUT = "a vocabulary has one word a line, each once"


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """A file's lines, without their ends. `encoding` is the value of --encoding, where that applies to the file."""
    faults = Faults(cure="name its --encoding, or save it as UTF-8" if encoding else "save it as UTF-8")
    chunks = decoding.chunks(Source(path, str(path)), encoding or Reading.encoding, faults)
    return b"".join(chunk.text for chunk in decoding.whole_lines(chunks)).decode().split("\n")[:-1]


def unquoted(words: list[str]) -> list[str]:
    """The words without their quotes, if every one has them."""
    if not all(map(_QUOTED.fullmatch, words)):
        return words
    return [_QUOTED.sub(r"\1", word).replace('\\"', '"').replace('""', '"') for word in words]


def read_vocabulary(path: Path) -> tuple[list[str], list[int] | None]:
    """The words in order, and their counts if a column has them. A column of ids, as gensim writes, gives the order."""
    lines = read_lines(path)
    while lines and not lines[-1].strip():
        lines.pop()
    if not 0 < len(lines) <= MAX_VOCABULARY:
        raise EmbedtoolError(f"{path} has {len(lines):,} words; a vocabulary holds 1 to {MAX_VOCABULARY:,}")
    if _JSON.match("\n".join(lines[:2])):
        raise EmbedtoolError(f"{path} is JSON, and {_LAYOUT}, in the order of their ids")
    words, ids, counts = _from_table(lines, path) or (_from_list(lines, path), None, None)
    first_lines: dict[str, int] = {}
    for line, word in enumerate(words, len(lines) - len(words) + 1):
        if not word or first_lines.setdefault(word, line) != line:
            problem = f"{word} is on line {first_lines[word]} too" if word else "it is blank"
            raise EmbedtoolError(f"{path}, line {line}: {problem}; {_LAYOUT}")
    if ids is None:
        return words, counts
    order = sorted(range(len(words)), key=ids.__getitem__)
    return [words[at] for at in order], counts and [counts[at] for at in order]


def _from_list(lines: list[str], path: Path) -> list[str]:
    words = [line.strip() for line in lines]
    if line := next((line for line, word in enumerate(words, 1) if "\t" in word), None):
        raise EmbedtoolError(f"{path}, line {line} has several columns; {_LAYOUT}, alone or with its count or id")
    bare = unquoted(words)
    return bare[1:] if bare is not words and len(bare) > 1 and bare[:1] in _R_COLUMN_NAMES else bare


def _from_table(lines: list[str], path: Path) -> tuple[list[str], list[int] | None, list[int] | None] | None:
    """The words, ids and counts, if each line has one word among whole numbers."""
    dialect = tables.sniff([line + "\n" for line in lines[: tables.TOP_LINES]], delimiters="\t;,")
    is_spaced = dialect.delimiter == tables.NO_DELIMITER
    if dialect.delimiter in ";,":
        rows = [[cell.strip() for cell in dialect.cells(line)] for line in lines[dialect.above :]]
    else:  # Stanford's words can hold quotes, and other white space
        rows = [re.split("[ \t]+" if is_spaced else " *\t *", line.strip(" \t")) for line in lines]
    sample = rows[1:] or rows
    if not sample or len(set(map(len, sample))) != 1:
        return None
    numeric = [at for at, column in enumerate(zip(*sample, strict=True)) if all(map(_is_whole, column))]
    header: list[str] = []
    if len(rows[0]) != len(sample[0]) or not all(_is_whole(rows[0][at]) for at in numeric):
        if is_spaced and not _COUNT_NAME.match(rows[0][-1].strip('"')):
            return None
        header, rows = rows[0], sample  # or the number of documents, which begins a gensim dictionary
    columns = list(zip(*rows, strict=True))
    if len(numeric) == len(columns) > 1:  # the words are numbers too
        numeric.remove(len(columns) - 2)
    if not numeric or len(numeric) != len(columns) - 1:
        return None
    (word_at,) = set(range(len(columns))) - set(numeric)
    numbers = {at: list(map(int, columns[at])) for at in numeric}
    id_at = [at for at in numeric if _are_ids(numbers[at], may_be_counts=at > word_at)]
    if word_at and not any(at < word_at for at in id_at):
        raise EmbedtoolError(f"{path} has numbers before its words, but not ids from 0 or 1 without a gap; {_LAYOUT}")
    is_gensim = word_at == 1 and len(header) < 2  # its last column counts documents, not words
    id_at = [0] if is_gensim else id_at
    count_at = [at for at in numeric if at > word_at and at not in id_at and not is_gensim]
    if len(header) == len(columns):
        count_at = [at for at in count_at if _COUNT_NAME.match(header[at].strip('"'))]
    return (
        unquoted(list(columns[word_at])),
        numbers[id_at[-1]] if id_at else None,
        numbers[count_at[0]] if count_at else None,
    )


def _is_whole(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 19  # which fits in 64 bits


def _are_ids(numbers: Sequence[int], *, may_be_counts: bool) -> bool:
    """Whether these number the words from 0 or 1. A few counts could too, but they would fall to 1."""
    ordered = sorted(numbers)
    if may_be_counts and ordered[0] == 1 and ordered[::-1] == numbers:
        return False
    return ordered[0] <= 1 and ordered == list(range(ordered[0], ordered[0] + len(numbers)))
