"""Writing CSV: a header, then a label, any metadata and the numbers on each line."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from embedtool.errors import printable
from embedtool.formats import printing
from embedtool.formats.spreadsheet import FORMULA
from embedtool.runtime.engine import Engine

_NUMBER = re.compile(r"-(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")  # in metadata, -1.5 must stay a number
_NEEDS_QUOTES = re.compile(r'[",;]|^\s|\s$')


def write(
    engine: Engine,
    table: printing.Table,
    names: Mapping[int, str],
    fields: Mapping[str, Iterator[str]],
    empty: np.ndarray | None,
) -> Iterator[bytes]:
    """`names` head some of the dimensions, and `fields` have a value for each row. `empty` rows get no numbers."""
    dimensions = table.vectors.shape[1]
    columns = [names.get(number, f"{table.column}_{number}") for number in range(dimensions)]
    yield ",".join(map(_cell, _distinct(table.heading, list(fields), columns))).encode() + b"\n"
    starts: Iterator[str] = map(_cell, table.labels)
    if fields:
        starts = map(",".join, zip(starts, *(map(_value, values) for values in fields.values()), strict=True))
    first = 0
    for block in printing.labelled_lines(engine, starts, table.vectors, ","):
        rows = slice(first, first := first + block.count(b"\n"))
        yield block if empty is None or not empty[rows].any() else _emptied(block, empty[rows], dimensions)


def _cell(label: str) -> str:
    """A label that stays text: in one cell, on one line, and never a formula."""
    text = printable(label)
    if FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _value(text: str) -> str:
    return text if _NUMBER.fullmatch(text) else _cell(text)


def _distinct(heading: str, fields: Sequence[str], columns: Sequence[str]) -> list[str]:
    """The header, in which a topic that has another column's name gets its number added."""
    fields = [f"{field}_metadata" if field == heading else field for field in fields]
    uses = Counter([heading, *fields, *columns])
    return [heading, *fields, *(name if uses[name] == 1 else f"{name}_{at}" for at, name in enumerate(columns))]


def _emptied(block: bytes, empty: np.ndarray, dimensions: int) -> bytes:
    lines = block.split(b"\n")
    for row in np.flatnonzero(empty):
        lines[row] = lines[row].rsplit(b",", dimensions)[0] + b"," * dimensions
    return b"\n".join(lines)
