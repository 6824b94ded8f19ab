"""Reading CSV: a header, then a label and its numbers on each line."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from embedtool.formats.scanning import Fields, TextFile, excerpt, fault
from embedtool.formats.vectors import Vectors, check_size
from embedtool.text import tables
from embedtool.text.decoding import Chunk, Faults
from embedtool.text.fields import find

# Labels that already have apostrophes before the sign get one more, so that the guard can be taken off again.
FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_BLOCK_CELLS = 2**15

Record = tuple[int, list[str]]  # its line and cells


def _label(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def read(file: TextFile) -> Iterator[Vectors]:
    """Commas, semicolons or tabs may part the cells. With semicolons, numbers may have decimal commas."""
    lines = file.lines()
    top = list(itertools.islice(lines, tables.TOP_LINES))
    dialect = tables.sniff(top, ["word"], quotes="enclose")
    records = _filled(tables.rows(itertools.chain(top, lines), dialect, file.name, Faults()))
    if not (first := next(records, None)):
        return
    dimensions = len(first[1]) - 1
    if not dimensions:
        raise fault(file.name, first[0], f"{excerpt(first[1][0])} is not a header, nor a word with its numbers")
    check_size(file.name, 0, dimensions)
    if not _is_header(first[1]):
        records = itertools.chain([first], records)
    elif named := find("word", first[1]):
        at, skipped = named[0], int(not first[1][0].strip())  # R and pandas leave their row numbers unnamed
        records = ((line, [*cells[at : at + 1], *cells[skipped:at], *cells[at + 1 :]]) for line, cells in records)
        dimensions -= skipped
    while batch := list(itertools.islice(records, _BLOCK_CELLS // (dimensions + 1))):
        values = _numbers(batch, file.name, dimensions, decimal_comma=dialect.delimiter == ";")
        yield Vectors([_label(cells[0].strip(" \t")) for _, cells in batch], values)


def _filled(records: Iterator[Record]) -> Iterator[Record]:
    for line, cells in records:
        while cells and not cells[-1].strip(" \t"):
            cells.pop()
        if cells:
            yield line, cells


def _is_header(cells: list[str]) -> bool:
    """Names, or the column numbers that pandas writes."""
    names = [cell.strip() for cell in cells[1:]]
    numbered = names in ([str(number + first) for number in range(len(names))] for first in (0, 1))
    if numbered and (len(names) > 2 or cells[0].lower() in ("", "word")):
        return True
    return not any(re.match(r"[+-]?[.,]?\d", name) for name in names)


def _numbers(batch: list[Record], name: str, dimensions: int, *, decimal_comma: bool) -> np.ndarray:
    """The cells after the labels. They are scanned as lines of text, at the line numbers that they had."""
    lines, last = [], batch[0][0] - 1
    for line, cells in batch:
        if len(cells) != dimensions + 1:
            raise fault(name, line, f"it has {len(cells)} cells, and the first line has {dimensions + 1}")
        text = " ".join(cells[1:])
        if text.split() != cells[1:]:
            if any(len(cell.split()) != 1 for cell in cells[1:]):
                raise fault(name, line, f"each cell after {excerpt(cells[0])} must hold one number")
            text = " ".join(text.split())
        lines.append("\n" * (line - last - 1) + (text.replace(",", ".") if decimal_comma else text) + "\n")
        last = line
    fields = Fields(Chunk.of("".join(lines).encode(), name, batch[0][0]))
    return fields.numbers(np.arange(len(fields.values))).astype(np.float32).reshape(len(batch), dimensions)
