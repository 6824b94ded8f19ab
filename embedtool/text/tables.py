"""The one reader of tables: finding the delimiter and the header, and then the rows."""

import csv
import importlib.util
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from types import ModuleType
from typing import NamedTuple

from embedtool.settings.limits import MAX_RECORD_CHARACTERS
from embedtool.text import fields
from embedtool.text.decoding import Faults
from embedtool.text.stray_quotes import StrayQuotes

DELIMITERS = "\t;,|"  # on a tie the earlier wins, since commas also come in prose and in numbers
NO_DELIMITER = "\N{INFORMATION SEPARATOR ONE}"
TOP_LINES = 20  # in which to look for the header, below any title
_DECLARATION = re.compile(r'"?sep=([^"\s]|\t)"?\n?', re.IGNORECASE)  # Excel's way to name the delimiter


def _own_csv_parser() -> ModuleType:
    """A copy of csv's parser, since its limit on a field would otherwise change for the whole process."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    spec.loader.exec_module(parser := importlib.util.module_from_spec(spec))
    parser.field_size_limit(MAX_RECORD_CHARACTERS)
    return parser


_csv = _own_csv_parser()


class Dialect(NamedTuple):
    """`quotes` is the value of --quotes, and `above` the number of lines before the first row."""

    delimiter: str
    quotes: str | None = None
    above: int = 0

    def parse(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        quoting = csv.QUOTE_NONE if self.quotes == "text" else csv.QUOTE_MINIMAL
        spaced = self.delimiter != "\t"
        return _csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=spaced, strict=strict)

    def cells(self, *lines: str) -> list[str]:
        """The first row of these lines."""
        return next(self.parse(lines), [])


def is_blank(line: str) -> bool:
    return not line.strip(DELIMITERS + ' "\n')


def sniff(
    top: list[str],
    names: Sequence[str] = (),
    *,
    delimiters: str = DELIMITERS,
    quotes: str | None = None,
    least: int = 2,
) -> Dialect:
    """The dialect of a table that begins with the lines `top`.

    A row with one of the `names` is the header, and what is above it a title. Without one, the delimiter is that which
    gives the most rows the same width, of `least` cells or more.
    """
    filled = [index for index, line in enumerate(top) if not is_blank(line)] or [0]
    if top and (declared := _DECLARATION.fullmatch(top[filled[0]])):
        delimiters, filled, least = declared[1], filled[1:] or [len(top)], 1
    dialects = [Dialect(delimiter, quotes, above) for above in filled for delimiter in delimiters]
    if headers := [dialect for dialect in dialects if _is_header(top, dialect, names)]:
        wide = [dialect for dialect in headers if len(dialect.cells(*top[dialect.above :])) > 1]
        # In a table of one column, a spreadsheet that would write semicolons leaves commas unquoted.
        return wide[0] if wide else headers[0]._replace(delimiter=NO_DELIMITER)
    best = max(dialects[: len(delimiters)], key=lambda dialect: _regular_rows(top, dialect, least))
    return best if _regular_rows(top, best, least) else best._replace(delimiter=NO_DELIMITER)


def _is_header(top: list[str], dialect: Dialect, names: Sequence[str]) -> bool:
    """A title is narrower than its table. Below a row as full as itself, a row is data, whatever names it holds."""
    row = dialect.cells(*top[dialect.above :]) if names else []
    if not any(fields.find(name, row) for name in names):
        return False
    previous = dialect.cells(top[dialect.above - 1]) if dialect.above else []
    return sum(map(bool, previous)) < sum(map(bool, row))


def _regular_rows(top: list[str], dialect: Dialect, least: int) -> int:
    """How many rows have the commonest width, or 0 if most are narrower than `least`."""
    widths = [len(row) for row in dialect.parse(top[dialect.above :]) if row]
    wide = Counter(width for width in widths if width >= least)
    return max(wide.values()) if wide and 2 * wide.total() >= len(widths) else 0


def rows(lines: Iterable[str], dialect: Dialect, name: str, faults: Faults) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not a blank line, with the number of its first line."""
    lines = itertools.islice(lines, dialect.above, None)
    line, again = dialect.above + 1, list[str]()
    taken: list[str] = []  # the lines of the row at hand
    strays = StrayQuotes(dialect.delimiter)
    while True:
        try:
            for row in dialect.parse(_noted(itertools.chain(again, lines), taken), strict=True):
                if len(taken) > 1 and not dialect.quotes and strays.swallow_rows(taken):
                    problem = f"a quote seems to swallow the rows up to line {line + len(taken) - 1}"
                    cure = "give --quotes text if quotes are just text, or --quotes enclose if this is one field"
                    break
                if line <= TOP_LINES:
                    strays.known_cells.update(row)
                if len(row) > 1 or (row and not row[0].isspace()):
                    yield line, row
                line += len(taken)
                taken.clear()
            else:
                return
        except _csv.Error as error:
            problem = "a quoted field does not end properly"
            cure = "mend it" if dialect.quotes else "give --quotes text if quotes are just text"
            if "field limit" in str(error):
                problem += f" within the limit of {MAX_RECORD_CHARACTERS:,} characters"
        faults.bad_record(f"{name}, line {line}", problem, cure)
        # Only that line is bad. The lines that its quote took along are rows, and the last may open a field of its own.
        again = taken[1:][-1:]
        yield from ((at, dialect.cells(text)) for at, text in enumerate(taken[1:-1], line + 1) if text.strip())
        line += len(taken) - len(again)
        taken.clear()


def _noted(lines: Iterable[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line
