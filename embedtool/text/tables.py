"""Records of CSV and TSV."""

import csv
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_RECORD_CHARACTERS
from embedtool.settings.reading import Reading
from embedtool.text import fields
from embedtool.text.decoding import Faults

_DELIMITERS = ",;\t"
_NO_DELIMITER = "\N{INFORMATION SEPARATOR ONE}"
_WORDS_IN_A_NAME = 3


def records(
    top: list[str], rest: Iterable[str], name: str, layout: str | None, reading: Reading, faults: Faults
) -> Iterator[fields.Record]:
    """The header is among the lines `top`."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    above, delimiter = _find_header(top, layout, reading.text_field)
    reader = _reader(itertools.chain(top[above:], rest), delimiter, quoted=layout != "plain-tsv", strict=True)
    rows = _rows(reader, above, name, faults)
    _, header = next(rows, (0, [""]))
    width = max([1, *(index + 1 for index, field in enumerate(header) if field.strip())])
    if width == 1 and not reading.text_field and len(header[0].split()) > _WORDS_IN_A_NAME:
        raise EmbedtoolError(
            f"{name}, line {above + 1} looks like text, not a header; name the column with --text-field, "
            "or if there is no header use --input-format text"
        )
    text_at, id_at = fields.choose(header[:width], name, reading)
    for line, row in rows:
        if width > 1 and (row == header or not (row[0].strip() or "".join(row).strip())):
            continue  # the header of another file joined on, or a spreadsheet's empty row
        if len(row) != width and (len(row) < width or "".join(row[len(header) :]).strip()):
            faults.bad_record(name, line, f"the record has {len(row)} fields and the header has {width}")
        else:
            yield line, "" if id_at is None else row[id_at], row[text_at]


def _reader(lines: Iterable[str], delimiter: str, *, quoted: bool = True, strict: bool = False) -> Any:
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=delimiter != "\t", strict=strict)


def _rows(reader: Any, above: int, name: str, faults: Faults) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not a blank line, with its first line."""
    while True:
        line = above + reader.line_num + 1
        try:
            for row in reader:
                if len(row) > 1 or (row and not row[0].isspace()):
                    yield line, row
                line = above + reader.line_num + 1
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise fields.too_long(name, line) from None
            hint = " (if quotes are just text, use --input-format plain-tsv)" * (reader.dialect.delimiter == "\t")
            lines = above + reader.line_num + 1 - line  # an unclosed quote takes the records after it along
            faults.bad_record(name, line, f"a quoted field does not end properly{hint}", lines)


def _find_header(top: list[str], layout: str | None, text_field: str | None) -> tuple[int, str]:
    """How many lines lie above the header, and the delimiter."""
    delimiters = "\t" if layout == "plain-tsv" else _DELIMITERS[::-1] if layout == "tsv" else _DELIMITERS
    filled = [index for index, line in enumerate(top) if line.strip(_DELIMITERS + ' "\n')] or [0]
    if len(declared := top[filled[0]].strip('"\n')) == len("sep=;") and declared.lower().startswith("sep="):
        delimiters, filled = declared[-1].replace(" ", ","), filled[1:] or [len(top)]  # Excel's way to name it

    def cells(index: int, delimiter: str) -> list[str]:
        return next(_reader(top[index:], delimiter, quoted=layout != "plain-tsv"), []) if index >= 0 else []

    headers = [
        (index, delimiter, len(row))
        for index, delimiter in itertools.product(filled, delimiters)
        if text_field
        and fields.find(text_field, row := cells(index, delimiter))
        and _is_header(row, cells(index - 1, delimiter))
    ]
    if headers:
        index, delimiter, width = max(headers, key=lambda header: header[2] > 1)  # a title may be the name alone
        # In a table of one column, a spreadsheet that would write semicolons leaves commas unquoted.
        return index, delimiter if width > 1 else _NO_DELIMITER
    return filled[0], max(delimiters, key=lambda delimiter: len(cells(filled[0], delimiter)))


def _is_header(row: list[str], above: list[str]) -> bool:
    """A title is narrower than its table. Below a row as full as itself, a row is data, whatever names it holds."""
    return sum(map(bool, above)) < sum(map(bool, row))
