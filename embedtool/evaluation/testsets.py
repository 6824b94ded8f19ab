"""Files of rated word pairs and of analogies, as they are published."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from embedtool.errors import EmbedtoolError
from embedtool.evaluation import tables
from embedtool.evaluation.tables import RATING_NAME, Row, number

_PAIR = "two words and a rating"
_PART_OF_SPEECH = re.compile(r".+-[nvjar]")  # as in MEN's sun-n
_WORD_NAMES = [
    re.compile(rf"(?:word|term|w)[ _.-]?(?:{at}|{letter})|[^\W\d]{{3,}}[ _.-]?{at}|{other}", re.IGNORECASE)
    for at, letter, other in [
        (1, "a", "first.?word"),
        (2, "b", "second.?word"),
        (3, "c", "third.?word"),
        (4, "d", "target|answer"),
    ]
]
_SECTION_NAME = re.compile("section|category|type|relation", re.IGNORECASE)


class Pairs(NamedTuple):
    path: Path
    words: list[list[str]]
    ratings: list[float]


class Questions(NamedTuple):
    """Each question is (a, b, c, d), for "a is to b as c is to d", and is in one section."""

    path: Path
    words: list[list[str]]
    sections: list[str]


def read_pairs(path: Path, encoding: str) -> Pairs:
    rows = tables.read_rows(path, encoding, 3)
    if named := tables.named_columns(rows, _WORD_NAMES[:2]):
        header, data = named
        columns = _named_columns(header, data)
    else:
        header, data = tables.below_header(
            rows, lambda fields: any(number(cell) is not None for cell in fields[2:]), path, _PAIR
        )
        columns = _columns(header, data)
        header, data = tables.below_header(rows, lambda fields: _is_pair(tables.pick(fields, columns)), path, _PAIR)
    rating = columns[-1]
    for line, fields in data:
        if rating < len(header) < len(fields) and (fields[rating] + fields[rating + 1]).isdecimal():
            raise EmbedtoolError(f"{path}, line {line} has more fields than the header; is that a decimal comma?")
    data = tables.all_data(tables.select(data, columns), _is_pair, path, _PAIR)
    words = [fields[:2] for _, fields in data]
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in words for word in pair):
        words = [[word[:-2] for word in pair] for pair in words]
    return Pairs(path, words, [number(fields[2]) or 0.0 for _, fields in data])


def _is_pair(fields: list[str]) -> bool:
    return all(fields) and number(fields[2]) is not None


def _named_columns(header: list[str], rows: list[Row]) -> tuple[int, int, int]:
    """The rating is the first column of numbers that is named like one, or else the first after the words."""
    left, right = (tables.position(header, name) or 0 for name in _WORD_NAMES[:2])
    numeric = [at for at in _numeric_columns(rows, len(header)) if at not in (left, right) and header[at]]
    named = [at for at in numeric if RATING_NAME.match(header[at])]
    return left, right, [*named, *(at for at in numeric if at > right), *numeric[::-1], len(header)][0]


def _numeric_columns(rows: list[Row], width: int) -> list[int]:
    cells = ([fields[at] for _, fields in rows if at < len(fields) and fields[at]] for at in range(width))
    return [at for at, column in enumerate(cells) if 2 * sum(number(cell) is not None for cell in column) > len(column)]


def _columns(header: list[str], rows: list[Row]) -> tuple[int, int, int]:
    """Where the words and the rating are, among row numbers, parts of speech and each rater's own marks."""
    width = Counter(len(row.fields) for row in rows).most_common(1)[0][0]
    columns = list(zip(*(row.fields for row in rows if len(row.fields) == width), strict=True))
    numeric = _numeric_columns(rows, width)
    textual = [at for at in range(width) if at not in numeric and any(columns[at])]
    ratings = [at for at in numeric if len(textual) > 1 and at > textual[1]]
    if not ratings:
        return 0, 1, 2
    by_variety = sorted((at for at in textual if at < ratings[0]), key=lambda at: -len(set(columns[at])))
    named = [at for at in ratings if len(header) == width and RATING_NAME.match(header[at])]
    return min(by_variety[:2]), max(by_variety[:2]), (named or ratings)[0]


def read_questions(path: Path, encoding: str) -> Questions:
    questions, section = Questions(path, [], []), ""
    rows = tables.read_rows(path, encoding, 4)
    if named := tables.named_columns(rows, _WORD_NAMES):
        rows = tables.select(named[1], [tables.position(named[0], name) for name in (*_WORD_NAMES, _SECTION_NAME)])
    for line, fields in rows:
        if named:
            section = fields.pop() or section
        if fields[0] == ":" or (fields[0].startswith(":") and len(fields) != 4):
            section = " ".join(fields).strip(": ")
        elif len(fields) == 4 and all(fields):
            questions.words.append(fields)
            questions.sections.append(section)
        else:
            raise EmbedtoolError(f"{path}, line {line} is not an analogy of four words: {' '.join(fields)[:60]}")
    if not questions.words:
        raise EmbedtoolError(f"{path} has no analogy; each line should be four words, as in: man king woman queen")
    return questions
