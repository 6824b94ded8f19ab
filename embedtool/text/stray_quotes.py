"""Telling a quoted field of several lines from rows that lie between two stray quotes. Both are valid CSV."""

import re

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
_THOUSANDS = re.compile(r"\d,\d{3}\b")
_DIGITS = re.compile(r"\d+")
_SHARE_OF_ROWS = 0.8  # a few of the swallowed rows may have faults of their own
_TELLING_DELIMITERS = 3  # prose hardly ever has this many, each without a space, just where rows would


class StrayQuotes:
    """The evidence in one table. `known_cells` are those of its first rows."""

    def __init__(self, delimiter: str) -> None:
        self.known_cells: set[str] = set()
        self._delimiter = delimiter
        self._has_quoted_line_breaks = False  # a program that writes those leaves no stray quote, so more is needed

    def swallow_rows(self, lines: list[str]) -> bool:
        """Whether the lines of one record are more like rows of their own."""
        if (rows := self._as_rows(lines)) and self._are_alike(rows):
            return True
        self._has_quoted_line_breaks = True
        return False

    def _as_rows(self, lines: list[str]) -> list[list[str]]:
        """The lines that have the first one's width, if the last and most others do."""
        delimiter, head = self._delimiter, _QUOTED_CELL.sub("cell", lines[0])
        if not (delimiters := head.count(delimiter)):
            return []
        is_spaced = delimiter == "\t" or delimiter + ' "' in head  # if not, a space after it is a sign of prose

        def is_row(line: str) -> bool:
            if line.count(delimiter) != delimiters or line.endswith(delimiter + '"\n') or line[0].isspace():
                return False
            is_amount = delimiter == "," and delimiters == 1 and _THOUSANDS.search(line)
            return not is_amount and (is_spaced or delimiter + " " not in line)

        if not (is_row(head) and is_row(lines[-1])):
            return []
        filled = [head, *(line for line in lines[1:] if line.strip(delimiter + " \n"))]
        rows = [line.rstrip("\n").split(delimiter) for line in filled if is_row(line)]
        return rows if len(rows) >= _SHARE_OF_ROWS * len(filled) else []

    def _are_alike(self, rows: list[list[str]]) -> bool:
        """Whether the cells beside the quoted one look like columns: ids of one shape, or labels that repeat."""
        columns = [column for column in zip(*rows, strict=True) if '"' not in column[0] and any(column)]
        if self._has_quoted_line_breaks and len(rows) == 2 and self._delimiter != "\t":
            return any(_count_up(*column) for column in columns)
        for column in columns:
            shapes = {_DIGITS.sub("0", cell) for cell in column}
            if len(shapes) == 1 or self.known_cells.issuperset(column):
                return True
        has_unlike_ids = any(column[0].isdecimal() and not column[-1].isdecimal() for column in columns)
        if self._has_quoted_line_breaks or has_unlike_ids:
            return False
        repeats = any(len(set(column)) < len(column) for column in columns)
        return repeats or self._delimiter == "\t" or (len(rows) - 1) * (len(rows[0]) - 1) >= _TELLING_DELIMITERS


def _count_up(first: str, second: str) -> bool:
    """Whether two cells follow each other, as 7 and 8 or doc7 and doc8 do."""
    return first != second == _DIGITS.sub(lambda number: f"{int(number[0]) + 1:0{len(number[0])}}", first[:100])
