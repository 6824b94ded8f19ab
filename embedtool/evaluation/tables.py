"""Test files as rows of fields, among comments and titles, and their columns by name."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from embedtool.errors import EmbedtoolError
from embedtool.text import json_records, tables
from embedtool.text.decoding import Chunk, Faults
from embedtool.text.fields import Wanted
from embedtool.text.wordlist import read_lines

_NUMBER = re.compile(r"[-+]?(?:\d{1,99}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")
# What a spreadsheet saves where a formula failed, in any language: #N/A, #REF!, #NAME?, #NV, #¡VALOR!, Err:502
_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[AVDB]|Н/Д|[¡¿]?[^\Wa-z\d][^\sa-z]*[!?]|ERROR)|Err:\d{3}")
_SAMPLE_LINES = 200
_MOST_TITLE_ROWS = 10
RATING_NAME = re.compile(".*(?:sim|score|rating|mean|human|gold|rel|grade|label|judg).*", re.IGNORECASE)
_FIRST_NAME = re.compile(r"(?:word|term|w)[ _-]?[1a]$|[^\W\d]{4,} ?1$|query|qid|topic", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    fields: list[str]


def number(field: str) -> float | None:
    """A rating or a grade. None of them is in the thousands, so a comma can only be a decimal one."""
    field = unicodedata.normalize("NFKC", field).replace("\N{MINUS SIGN}", "-")
    return float(field.replace(",", ".")) if _NUMBER.fullmatch(field) else None


def read_rows(path: Path, encoding: str, least: int) -> list[Row]:
    """All rows but blanks and comments. Spaces separate the fields unless a delimiter gives most rows `least`."""
    lines = lines_of(path, encoding)
    if rows := json_rows(lines, path):
        return rows
    filled = {at: line for at, line in enumerate(lines, 1) if not tables.is_blank(line)}
    sample = [line + "\n" for line in filled.values() if not _is_comment(line)][:_SAMPLE_LINES]
    dialect = tables.sniff(sample, least=least)
    for at, line in filled.items():
        row = Row(at, _fields(line, dialect))
        if len(row.fields) >= least:
            refuse_spreadsheet_errors(Row(at, row.fields[:1]) if _is_comment(line) else row, path)
        if row.fields and not _is_comment(line) and not line.lower().startswith("sep="):
            rows.append(row)
    return rows


def lines_of(path: Path, encoding: str) -> list[str]:
    return [line.removeprefix("\ufeff") for line in read_lines(path, encoding)]  # joined files each bring a mark


def json_rows(lines: list[str], path: Path) -> list[Row]:
    """If the lines are JSON, a header of the keys and a row for each record."""
    chunk = Chunk.of("\n".join([*lines, ""]).encode(), str(path))
    if not json_records.BEGINNING.match(chunk.text):
        return []
    names, rows = json_records.read([chunk], chunk, Wanted((), is_text=False), Faults())
    return [Row(0, names), *(Row(line, list(values)) for line, values in rows)]


def _is_comment(line: str) -> bool:
    return line.lstrip(' "').startswith("#")


def _fields(line: str, dialect: tables.Dialect) -> list[str]:
    if dialect.delimiter in line:
        fields = dialect.cells(line)
    else:
        fields = tables.Dialect(" ").cells(line.replace("\t", " ")) if '"' in line else line.split()
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def refuse_spreadsheet_errors(row: Row, path: Path) -> None:
    for field in filter(_SPREADSHEET_ERROR.fullmatch, row.fields):
        raise EmbedtoolError(f"{path}, line {row.line}: {field} is a spreadsheet's error; mend the row, or delete it")


def named_columns(rows: list[Row], patterns: Sequence[re.Pattern[str]]) -> tuple[list[str], list[Row]] | None:
    """The header that has a name for each pattern, if there is one, and the rows below it."""
    for at, (_, header) in enumerate(rows[: _MOST_TITLE_ROWS + 1]):
        if all(any(map(pattern.fullmatch, header)) for pattern in patterns):
            below = [row for row in rows[at + 1 :] if row.fields != header]
            if below and all(len(row.fields) == len(header) + 1 and row.fields[0].isdecimal() for row in below):
                header = ["", *header]  # R leaves the column of row numbers unnamed
            return header, below
    return None


def position(header: list[str], pattern: re.Pattern[str]) -> int | None:
    return next((at for at, name in enumerate(header) if pattern.fullmatch(name)), None)


def pick(fields: list[str], columns: Sequence[int | None]) -> list[str]:
    return [fields[at] if at is not None and at < len(fields) else "" for at in columns]


def select(rows: list[Row], columns: Sequence[int | None]) -> list[Row]:
    """These columns of each row that has something in them."""
    return [Row(line, chosen) for line, fields in rows if any(chosen := pick(fields, columns))]


def below_header(
    rows: list[Row], is_data: Callable[[list[str]], bool], path: Path, expected: str
) -> tuple[list[str], list[Row]]:
    """The header, which may be empty, and the rows after it. Titles may come first, but after that all must be data."""
    first = next((at for at, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]) if is_data(row.fields)), 0)
    header = rows[first - 1].fields if first else []
    if first and _may_be_data(header, len(rows[first].fields)):
        line = rows[first - 1].line
        raise EmbedtoolError(f"{path}, line {line} is not {expected}; if it is a heading, put # before it")
    return header, all_data([row for row in rows[first:] if row.fields != header], is_data, path, expected)


def all_data(rows: list[Row], is_data: Callable[[list[str]], bool], path: Path, expected: str) -> list[Row]:
    """The rows, unless there are none or one is not as `expected`."""
    if not rows:
        raise EmbedtoolError(f"{path} is empty; each line should be {expected}")
    for row in rows:
        if not is_data(row.fields):
            raise EmbedtoolError(f"{path}, line {row.line} is not {expected}: {' '.join(row.fields)[:60]}")
    return rows


def _may_be_data(fields: list[str], width: int) -> bool:
    """Whether a row above the data is more like a first row with a bad or missing number than like a header."""
    named = any(map(_FIRST_NAME.match, fields[:2])) or any(map(RATING_NAME.match, fields[2:]))
    return max(width - 1, 2) <= len(fields) <= width and not named
