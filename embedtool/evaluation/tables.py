"""Test files as rows of fields, whether tabs, semicolons, commas or spaces separate those."""

import csv
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from embedtool.errors import EmbedtoolError
from embedtool.text.wordlist import read_lines

_NUMBER = re.compile(r"[-+]?(?:\d{1,99}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")
_DELIMITERS = "\t;,|"
_MOST_TITLE_ROWS = 10
RATING_NAME = re.compile("sim|score|rating|mean|human|gold|rel|grade", re.IGNORECASE)
_FIRST_NAME = re.compile(r"(?:word|term|w)[ _-]?[1a]$|[^\W\d]{4,} ?1$|query|qid|topic", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    fields: list[str]


def number(field: str) -> float | None:
    """A rating or a grade. None of them is in the thousands, so a comma can only be a decimal one."""
    field = unicodedata.normalize("NFKC", field).replace("\N{MINUS SIGN}", "-")
    return float(field.replace(",", ".")) if _NUMBER.fullmatch(field) else None


def read_rows(path: Path, encoding: str, least: int) -> list[Row]:
    """All rows but blanks and comments. The delimiter is the first that gives most of them `least` fields."""
    numbered = enumerate((line.removeprefix("\ufeff") for line in read_lines(path, encoding)), 1)
    lines = {at: line for at, line in numbered if line.strip(_DELIMITERS + ' "') and line.lstrip(' "')[0] != "#"}
    sample = list(lines.values())[:200]
    fitting = (mark for mark in _DELIMITERS if 2 * sum(line.count(mark) >= least - 1 for line in sample) >= len(sample))
    delimiter = next(fitting, " ")
    rows = (Row(at, _fields(line, delimiter)) for at, line in lines.items())
    return [row for row in rows if row.fields]


def _fields(line: str, delimiter: str) -> list[str]:
    if delimiter not in line:
        delimiter = " "
    if '"' in line and len(line) < csv.field_size_limit():
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        fields = line.split(None if delimiter == " " else delimiter)
    fields = [field.strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def below_header(
    rows: list[Row], is_data: Callable[[list[str]], bool], path: Path, expected: str
) -> tuple[list[str], list[Row]]:
    """The header, which may be empty, and the rows after it. Titles may come first, but after that all must be data."""
    if not rows:
        raise EmbedtoolError(f"{path} is empty; each line should be {expected}")
    first = next((at for at, row in enumerate(rows[: _MOST_TITLE_ROWS + 1]) if is_data(row.fields)), 0)
    header = rows[first - 1].fields if first else []
    if first and _may_be_data(header, len(rows[first].fields)):
        line = rows[first - 1].line
        raise EmbedtoolError(f"{path}, line {line} is not {expected}; if it is a heading, put # before it")
    data = [row for row in rows[first:] if row.fields != header]
    for row in data:
        if not is_data(row.fields):
            raise EmbedtoolError(f"{path}, line {row.line} is not {expected}: {' '.join(row.fields)[:60]}")
    return header, data


def _may_be_data(fields: list[str], width: int) -> bool:
    """Whether a row above the data is more like a first row with a bad or missing number than like a header."""
    named = any(map(_FIRST_NAME.match, fields[:2])) or any(map(RATING_NAME.search, fields[2:]))
    return max(width - 1, 2) <= len(fields) <= width and not named
