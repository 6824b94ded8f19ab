"""Files of queries: a query a line, perhaps after its id, or a table or JSON with named fields."""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

from embedtool.errors import EmbedtoolError
from embedtool.evaluation import tables
from embedtool.evaluation.tables import Row
from embedtool.text import tables as text_tables
from embedtool.text.decoding import Faults
from embedtool.text.inputs import Source

_TEXT_NAMES = ("text", "query", "query_text", "query text", "question", "title")  # the likeliest first
_ID_NAME = re.compile(
    r"_?id|q[ _.-]?id|(?:query|topic|question)[ _.-]?(?:id|no|num|number)|num|number|no", re.IGNORECASE
)
_COMMENT = re.compile(r'\s*"?#+(?:\s|$)')  # a hashtag is a query
_ID_AND_TAB = re.compile(r"\s*(\S+) *\t(.*)")
_ID_AND_COMMA = re.compile(r'\s*"?([^\s",;]+)"?[,;](.*)')
_NUMBER_AND_TEXT = re.compile(r"\s*(\d{1,9})(?:[.:)]?\s|[,;:|](?!\d))(.*)")
_FIRST_YEAR = 1000
_TAGGED = re.compile(r"\s*(?:<top\b|<topics?\b|<\?xml|\.I\s+\d)")  # TREC's and SMART's own layouts


class Queries(NamedTuple):
    """Each query's text by its id. `comment` is the first line that shifts the ids, where these are line numbers."""

    texts: dict[str, str]
    comment: int | None = None


def plain_id(name: str) -> str:
    """A number without the zeros that pad it, or any other name as it is."""
    return (name.removesuffix(".0").lstrip("0") or "0") if name.removesuffix(".0").isdecimal() else name


def read(path: Path, encoding: str) -> Queries:
    lines = tables.lines_of(path, encoding)
    comments = [at for at, line in enumerate(lines, 1) if _COMMENT.match(line)]
    lines = ["" if _COMMENT.match(line) else line for line in lines]
    filled = {at: line for at, line in enumerate(lines, 1) if not text_tables.is_blank(line)}
    if _TAGGED.match(next(iter(filled.values()), "")):
        raise EmbedtoolError(f"{path} holds tagged topics; give each query a line, as its id, a tab and its text")
    is_table = Source(path, path.name).format in ("csv", "tsv")
    named = tables.json_rows(lines, path) or _table_rows(lines, path, is_table)
    if (rows := _by_names(named, path) if named else _with_ids(filled, path, is_table)) is None:
        shifting = [at for at in comments if at < max(filled, default=0)]
        return Queries({str(at): line for at, line in filled.items()}, min(shifting, default=None))
    texts: dict[str, str] = {}
    for row in rows:
        tables.refuse_spreadsheet_errors(row, path)
        name, text = plain_id(row.fields[0].strip().strip('"')), row.fields[1].strip()
        if not name or texts.setdefault(name, text) != text:
            problem = f"an earlier query has the id {name} too" if name else "the query has no id"
            raise EmbedtoolError(f"{path}, line {row.line}: {problem}; give each its own")
    return Queries(texts)


def _table_rows(lines: list[str], path: Path, is_table: bool) -> list[Row]:
    """The header and the rows below it, if there is a header."""
    lines = [line + "\n" for line in lines]
    dialect = text_tables.sniff(lines[: text_tables.TOP_LINES], _TEXT_NAMES)
    header = [name.strip().lower() for name in dialect.cells(*lines[dialect.above :][:1])]
    if set(header).isdisjoint(_TEXT_NAMES) or not (is_table or any(map(_ID_NAME.fullmatch, header))):
        return []
    if len(header) > 1 and header[0].isdecimal():  # a query that happens to be such a name
        return []
    is_bare = dialect.delimiter == "\t" and '"' not in lines[dialect.above]  # a phrase in quotes often begins a query
    rows = text_tables.rows(lines, dialect._replace(quotes="text" if is_bare else "enclose"), str(path), Faults())
    return [Row(*row) for row in rows]


def _by_names(rows: list[Row], path: Path) -> list[Row]:
    """Each query's id and text. Without ids, queries are numbered from 1."""
    header = [name.strip().lower() for name in rows[0].fields]
    text_at = next((header.index(name) for name in _TEXT_NAMES if name in header), None)
    id_at = tables.position(header, _ID_NAME)
    if text_at is None or (id_at is None and sum(map(bool, header)) > 1):
        raise EmbedtoolError(f"{path} has the fields {', '.join(header[:30])}; name two of them id and text")
    data = [row for row in rows[1:] if row.fields != rows[0].fields and "".join(row.fields).strip()]
    for line, fields in data:
        if len(fields) <= text_at or "".join(fields[len(header) :]).strip():
            raise EmbedtoolError(f"{path}, line {line} does not have the header's fields; mend it, or put # before it")
    if id_at is None:
        return [Row(line, [str(at), *tables.pick(fields, [text_at])]) for at, (line, fields) in enumerate(data, 1)]
    return tables.select(data, [id_at, text_at])


def _with_ids(lines: dict[int, str], path: Path, is_table: bool) -> list[Row] | None:
    """Each line's id and text, if lines begin with ids."""
    for pattern in (_ID_AND_TAB, *[_ID_AND_COMMA] * is_table, _NUMBER_AND_TEXT):
        rows = [Row(at, [match[1], match[2]]) for at, line in lines.items() if (match := pattern.match(line))]
        rows = [row for row in rows if row.fields[1].strip(" \t,;")]
        if 2 * len(rows) <= len(lines) or (pattern is _NUMBER_AND_TEXT and not _count_up(rows)):
            continue
        for at in sorted(lines.keys() - {row.line for row in rows}):
            if not lines[at].lstrip().startswith("#") or "\t" in lines[at]:
                raise EmbedtoolError(f"{path}, line {at} is not an id and a query, as the others are; put # before it")
        return rows
    return None


def _count_up(rows: list[Row]) -> bool:
    """Whether the numbers that begin lines are ids, and not years or amounts: they are small, or follow each other."""
    numbers = sorted(int(row.fields[0]) for row in rows)
    steps = {later - earlier for earlier, later in itertools.pairwise(numbers)}
    return bool(steps) and 0 not in steps and (numbers[0] <= 1 or (steps == {1} and numbers[0] < _FIRST_YEAR))
