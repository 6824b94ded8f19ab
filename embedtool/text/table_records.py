"""Records of CSV and TSV."""

import itertools
import operator
import re
from collections import Counter
from collections.abc import Iterator

from embedtool.errors import EmbedtoolError
from embedtool.settings.reading import Reading
from embedtool.text import tables
from embedtool.text.decoding import Faults
from embedtool.text.fields import Records, Row, Wanted

_WORDS_IN_A_NAME = 3
_NAME = re.compile(r"(?:[^\W\d][\w .:()/#-]*)?")


def read(lines: Iterator[str], name: str, layout: str, wanted: Wanted, reading: Reading, faults: Faults) -> Records:
    top = list(itertools.islice(lines, tables.TOP_LINES))
    delimiters, quotes = ("\t", "text") if layout == "plain-tsv" else (tables.DELIMITERS, reading.quotes)
    dialect = tables.sniff(top, () if reading.no_header else wanted.named, delimiters=delimiters, quotes=quotes)
    rows = tables.rows(itertools.chain(top, lines), dialect, name, faults)
    if not (first := next(rows, None)):
        return Records([], iter(()))
    line, header = first
    if reading.no_header:
        columns = Counter(len(row) for row in [header, *dialect.parse(top[line:])] if row).most_common(1)[0][0]
        rows, header = itertools.chain([first], rows), [str(number + 1) for number in range(columns)]
    width = max([1, *(index + 1 for index, field in enumerate(header) if field.strip())])
    if width == 1 and not wanted.names and len(header[0].split()) > _WORDS_IN_A_NAME:
        raise EmbedtoolError(
            f"{name}, line {line} looks like text, not a header; name the column with --text-field, "
            "or if there is no header give --no-header or --input-format text"
        )
    if not reading.no_header and any(field.isdecimal() and field not in header for field in wanted.named):
        raise EmbedtoolError(f"{name} has its columns' numbers only with --no-header; its first row is {header[:9]}")
    chosen = wanted.choose(header[:width], name)
    values = _values(rows, None if reading.no_header else header, width, chosen, name, faults)
    return Records([header[at].strip() for at in chosen], values)


def _values(
    rows: Iterator[tuple[int, list[str]]],
    header: list[str] | None,
    width: int,
    at: list[int],
    name: str,
    faults: Faults,
) -> Iterator[Row]:
    pick = operator.itemgetter(*at) if len(at) > 1 else lambda row: [row[index] for index in at]
    joined_on = header and ["\ufeff" + header[0], *header[1:]]
    for line, row in rows:
        if width > 1 and (row in (header, joined_on) or not (row[0].strip() or "".join(row).strip())):
            continue  # the header of another file joined on, or a spreadsheet's empty row
        if len(row) != width and (len(row) < width or "".join(row[len(header) if header else width :]).strip()):
            faults.bad_record(f"{name}, line {line}", f"the record has {len(row)} fields and the table has {width}")
        else:
            yield line, pick(row)


def evident_header(top: list[str]) -> list[str]:
    """The names of the columns, if these lines are plainly a table: short, distinct names over rows of other things."""
    dialect = tables.sniff(top[: tables.TOP_LINES])
    header, *rows = [row for row in dialect.parse(top[dialect.above :]) if row] or [[]]
    rows = rows[:-1] if len(top) >= tables.TOP_LINES else rows  # the last may go on below
    if len(set(header)) < max(len(header), 2) or dialect.delimiter + " " in top[dialect.above]:
        return []
    is_table = rows and all(len(row) == len(header) for row in rows) and all(map(_is_name, header))
    return header if is_table and not all(_is_name(cell) for row in rows for cell in row) else []


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= _WORDS_IN_A_NAME and bool(_NAME.fullmatch(cell))
