"""Standard output: the path of what was written, or a table."""

import json
import math
import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from embedtool.errors import printable


def print_path(path: Path) -> None:
    sys.stdout.buffer.write((printable(str(path)).encode() if sys.stdout.isatty() else os.fsencode(path)) + b"\n")


def print_json(value: Any) -> None:
    # Outside strings JSON has no character that printable() changes, and inside them it takes \u escapes.
    text = json.dumps(_plain(value), ensure_ascii=False, indent=1)
    lines = (line if printable(line) == line else _escaped(line) for line in text.split("\n"))
    sys.stdout.writelines(line + "\n" for line in lines)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], *, as_json: bool) -> None:
    """Aligned on a terminal, tab-separated in a pipe, or as a JSON list of objects."""
    if as_json:
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    elif sys.stdout.isatty():
        _print_aligned([list(columns), *([_cell(value, 4) for value in row] for row in rows)])
    else:
        lines = ("\t".join([_cell(value, 6) for value in row]) + "\n" for row in rows)
        sys.stdout.write("\t".join(columns) + "\n" + next(lines, ""))  # no header before an error
        sys.stdout.writelines(lines)


def _print_aligned(rows: list[list[str]]) -> None:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        sys.stdout.write("  ".join(cells).rstrip() + "\n")


def _width(text: str) -> int:
    spacing = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in spacing)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return f"{value:.{digits}g}" if abs(value) < 10**digits else f"{value:.0f}"
    if isinstance(value, list):
        return " ".join(_cell(item, digits) for item in value)
    return "" if value is None else printable(str(value))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _escaped(line: str) -> str:
    return "".join(character if printable(character) == character else f"\\u{ord(character):04x}" for character in line)
