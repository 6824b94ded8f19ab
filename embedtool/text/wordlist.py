"""Lists that go with a corpus or a matrix: the lines of a small file, and vocabularies."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_VOCABULARY
from embedtool.settings.reading import Reading
from embedtool.text import decoding, table_records, tables
from embedtool.text.decoding import Faults
from embedtool.text.fields import Wanted
from embedtool.text.inputs import Source

_QUOTED = re.compile(r'(?:"\d+"[ \t])?"(.*)"')  # as R writes a word, perhaps after its row number
_JSON = re.compile(r'\s*[\[{]\s*"[^"\n]+"\s*[,:\]]')
_WORD_NAMES = ("word", "term", "token", "feature", "vocab")
_ID_NAME = re.compile(r"(?:\w+[ _])?(?:id|index|idx)$")
_COUNT_NAME = re.compile(r"(?!.*doc).*(?:count|freq)|n$")
_HEADERS = (
    ["x"],
    ["V1"],
    ["", "x"],
    ["", "0"],
    ["word", "count"],
    ["word", "id"],
    ["id", "word"],
)  # R's and pandas's too
_WHOLE_NUMBER = re.compile(r"[0-9]{1,18}(?:\.0)?")  # which fits in 64 bits
_MORE_COLUMNS = re.compile(r"\t|\D[,; ]-?\d[\d.,]*[,;]*$|^\d+[,;]\D")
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


class _Listed(NamedTuple):
    """A vocabulary in the order of its file."""

    lines: Sequence[int]
    words: list[str]
    ids: list[int] | None = None
    counts: list[int] | None = None


def read_vocabulary(path: Path) -> tuple[list[str], list[int] | None]:
    """The words in order, and their counts if a column has them. A column of ids, as gensim writes, gives the order."""
    lines = read_lines(path)
    while lines and not lines[-1].strip():
        lines.pop()
    if _JSON.match("\n".join(lines[:2])):
        raise EmbedtoolError(f"{path} is JSON, and {_LAYOUT}, in the order of their ids")
    top = [line + "\n" for line in lines[: tables.TOP_LINES]]
    named, dialect = (tables.sniff(top, names, delimiters="\t;,") for names in (_WORD_NAMES, ()))
    numbers, words, ids, counts = (
        _with_header(lines, named, path) or _with_numbers(lines, dialect) or _alone(lines, path)
    )
    if not 0 < len(words) <= MAX_VOCABULARY:
        raise EmbedtoolError(f"{path} has {len(words):,} words; a vocabulary holds 1 to {MAX_VOCABULARY:,}")
    first_lines: dict[str, int] = {}
    for line, word in zip(numbers, words, strict=True):
        if not word or "\n" in word or first_lines.setdefault(word, line) != line:
            problem = f"{word} is on line {first_lines[word]} too" if word in first_lines else "it is blank or broken"
            raise EmbedtoolError(f"{path}, line {line}: {problem}; {_LAYOUT}")
    if ids is None:
        return words, counts
    if not _are_ids(ids):
        raise EmbedtoolError(f"{path} has numbers that are not ids from 0 or 1 without a gap; {_LAYOUT}")
    order = sorted(range(len(words)), key=ids.__getitem__)
    return [words[at] for at in order], counts and [counts[at] for at in order]


def _with_header(lines: list[str], dialect: tables.Dialect, path: Path) -> _Listed | None:
    """A table whose header names the column of words, and perhaps those of ids and counts."""
    header = [name.strip().lower() for name in dialect.cells(*lines[dialect.above :][:1])]
    if len(header) < 2 or set(header).isdisjoint(_WORD_NAMES) or _whole_numbers(header[-1:]):
        return None
    wanted = Wanted(names := [name for name in header if name], is_text=False)
    found = list(
        table_records.read((line + "\n" for line in lines), str(path), "csv", wanted, Reading(), Faults()).rows
    )
    columns = {name: [cells[at].strip() for _, cells in found] for at, name in enumerate(names)}
    words = next(columns[name] for name in _WORD_NAMES if name in columns)
    ids, counts = (next(filter(name.match, columns), "") for name in (_ID_NAME, _COUNT_NAME))
    for name in filter(None, [ids, counts]):
        for (line, _), cell in zip(found, columns[name], strict=True):
            if not _WHOLE_NUMBER.fullmatch(cell):
                raise EmbedtoolError(f"{path}, line {line}: its {name} is {cell[:40]!r}; write it in plain digits")
    numbers = (_whole_numbers(columns[name]) if name else None for name in (ids, counts))
    return _Listed([line for line, _ in found], words, *numbers)


def _with_numbers(lines: list[str], dialect: tables.Dialect) -> _Listed | None:
    """Lines of `word count`, `word id`, `id word`, or gensim's `id word documents` below its number of documents."""
    if dialect.delimiter in ";,":
        rows = [[cell.strip() for cell in dialect.cells(line)] for line in lines]
    else:  # Stanford's words can hold quotes, and other white space
        rows = [re.split(" *\t *" if dialect.delimiter == "\t" else "[ \t]+", line.strip(" \t")) for line in lines]
    is_gensim = len(rows) > 1 and len(rows[1]) == 3 and dialect.delimiter == "\t"
    above = int(len(rows) > 1 and ((is_gensim and len(rows[0]) == 1) or rows[0] in _HEADERS))
    if {len(row) for row in rows[above:]} != {3 if is_gensim else 2}:
        return None
    numbers, (first, second, *_) = range(above + 1, len(rows) + 1), map(list, zip(*rows[above:], strict=True))
    if not is_gensim and (after := _whole_numbers(second)):
        are_ids = _are_ids(after) and after != list(range(len(after), 0, -1))  # a few counts can fall to 1
        return _Listed(numbers, unquoted(first), *((after, None) if are_ids else (None, after)))
    return _Listed(numbers, unquoted(second), ids) if (ids := _whole_numbers(first)) else None


def _alone(lines: list[str], path: Path) -> _Listed:
    """A word a line. Lines that mostly have more are a table with a fault, and their numbers must not become words."""
    words = [line.strip() for line in lines]
    bare = unquoted(words)
    has_more = list(map(bool, map(_MORE_COLUMNS.search, bare)))
    if 2 * sum(has_more) > len(words) or any("\t" in word for word in bare):
        line = next((at for at, more in enumerate(has_more, 1) if more != (2 * sum(has_more) > len(words))), 1)
        raise EmbedtoolError(f"{path}, line {line} does not fit; {_LAYOUT}, all alone or all with a count or an id")
    above = int(bare is not words and len(bare) > 1 and bare[:1] in _HEADERS)
    return _Listed(range(above + 1, len(lines) + 1), bare[above:])


def _whole_numbers(cells: list[str]) -> list[int] | None:
    return [int(cell.partition(".")[0]) for cell in cells] if all(map(_WHOLE_NUMBER.fullmatch, cells)) else None


def _are_ids(numbers: list[int]) -> bool:
    first = min(numbers, default=2)
    return first <= 1 and sorted(numbers) == list(range(first, first + len(numbers)))
