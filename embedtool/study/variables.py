"""What a metadata field holds: categories, numbers or dates."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError

log = logging.getLogger(__name__)

Scale = Literal["category", "number", "date"]
_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9][0-9]{0,14})(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?")  # 007 is a code
_DATE = re.compile(r"[0-9]{4}[-/][01][0-9](?:[-/][0-3][0-9](?:[T ].*)?)?")
_AMBIGUOUS_DATE = re.compile(r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}\b")
_NO_VALUE = {"na", "n/a", "#n/a", "nan", "nat", "null", "none", ".", "-"}  # only among numbers or dates: NA is Namibia
_NEARLY_ALL = 0.9
_FEW_VALUES = 20


class Variable(NamedTuple):
    """`levels` are the distinct values in order. `codes` has each record's place among them, or -1 for no value."""

    name: str
    scale: Scale
    levels: np.ndarray
    codes: np.ndarray

    def take(self, records: np.ndarray) -> "Variable":
        """The variable of these records, which all have a value, without the levels that none of them has."""
        codes = self.codes[records]
        used = np.bincount(codes, minlength=len(self.levels)) > 0
        return self._replace(levels=self.levels[used], codes=(np.cumsum(used) - 1)[codes])


def variable(name: str, values: Sequence[str]) -> Variable:
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    texts = [text.strip() for text in places]
    scale = _scale(name, [text for text in texts if text and text.lower() not in _NO_VALUE])
    absent = {""} if scale == "category" else {"", *_NO_VALUE}
    known = [place for place, text in enumerate(texts) if text.lower() not in absent]
    try:
        levels, known_codes = np.unique(parse(scale, [texts[place] for place in known]), return_inverse=True)
    except ValueError as error:
        raise EmbedtoolError(f"{name} holds a date that does not exist ({error}); correct it or empty it") from None
    codes = np.full(len(texts), -1)
    codes[known] = known_codes
    return Variable(name, scale, levels, codes[np.fromiter(map(places.__getitem__, values), int, len(values))])


def is_telling(name: str, values: Sequence[str]) -> bool:
    """Whether a field is worth a chart that nobody asked for: it has a few repeated values, or is a year or a date."""
    distinct = set(values) - {""}
    is_time = name.lower() == "year" or all(map(_DATE.fullmatch, distinct))
    return len(distinct) > 1 and (is_time or len(distinct) <= min(_FEW_VALUES, len(values) / 2))


def parse(scale: Scale, texts: list[str]) -> np.ndarray:
    """Raises ValueError if a text is not of this scale. A date is the day as written, whatever its time and zone."""
    if scale == "number":
        return np.array(texts, float)
    if scale == "date":
        return np.array([text[:10].replace("/", "-") for text in texts], "datetime64[D]")
    return np.array([unicodedata.normalize("NFC", text) for text in texts], object)


def _scale(name: str, texts: list[str]) -> Scale:
    if not texts:
        return "category"
    patterns: dict[Scale, re.Pattern[str]] = {"number": _NUMBER, "date": _DATE}
    for scale, pattern in patterns.items():
        others = [text for text in texts if not pattern.fullmatch(text)]
        if not others:
            return scale
        if len(others) <= (1 - _NEARLY_ALL) * len(texts):
            log.warning("%s is taken as categories, since its value %.40s is not a %s", name, others[0], scale)
    if all(map(_AMBIGUOUS_DATE.match, texts)):
        raise EmbedtoolError(
            f"{name} holds dates such as {texts[0]:.40}, in which day and month cannot be told apart; "
            "write them as 2024-03-31"
        )
    return "category"
