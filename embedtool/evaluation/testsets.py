"""Files of rated word pairs and of analogies, as they are published."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from embedtool.errors import EmbedtoolError
from embedtool.evaluation.tables import RATING_NAME, Row, below_header, number, read_rows

_PAIR = "two words and a rating"
_PART_OF_SPEECH = re.compile(r".+-[nvjar]")  # as in MEN's sun-n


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
    rows = read_rows(path, encoding, 3)
    header, data = below_header(
        rows, lambda fields: any(number(field) is not None for field in fields[2:]), path, _PAIR
    )
    left, right, rating = _columns(header, data)

    def is_pair(fields: list[str]) -> bool:
        return len(fields) > rating and bool(fields[left] and fields[right]) and number(fields[rating]) is not None

    _, data = below_header(rows, is_pair, path, _PAIR)
    for line, fields in data:
        if len(header) == rating + 1 < len(fields) and (fields[rating] + fields[rating + 1]).isdecimal():
            raise EmbedtoolError(f"{path}, line {line} has more fields than the header; is that a decimal comma?")
    words = [[fields[left], fields[right]] for _, fields in data]
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in words for word in pair):
        words = [[word[:-2] for word in pair] for pair in words]
    return Pairs(path, words, [number(fields[rating]) or 0.0 for _, fields in data])


def _columns(header: list[str], rows: list[Row]) -> tuple[int, int, int]:
    """Where the words and the rating are, among row numbers, parts of speech and each rater's own marks."""
    width = Counter(len(row.fields) for row in rows).most_common(1)[0][0]
    columns = list(zip(*(row.fields for row in rows if len(row.fields) == width), strict=True))
    numeric = [
        at for at in range(width) if 2 * sum(number(field) is not None for field in columns[at]) > len(columns[0])
    ]
    textual = [at for at in range(width) if at not in numeric and any(columns[at])]
    ratings = [at for at in numeric if len(textual) > 1 and at > textual[1]]
    if not ratings:
        return 0, 1, 2
    by_variety = sorted((at for at in textual if at < ratings[0]), key=lambda at: -len(set(columns[at])))
    named = [at for at in ratings if len(header) == width and RATING_NAME.search(header[at])]
    return min(by_variety[:2]), max(by_variety[:2]), (named or ratings)[0]


def read_questions(path: Path, encoding: str) -> Questions:
    questions, section = Questions(path, [], []), ""
    for line, fields in read_rows(path, encoding, 4):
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
