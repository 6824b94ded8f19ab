"""Groups of documents: a field's categories, or its numbers or dates in steps."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError, suggestion
from embedtool.study.variables import Variable, parse

MOST_GROUPS = 1000  # the regression inverts a matrix of this size
_MOST_STEPS = 60  # as many as a chart can show
_DOCUMENTS_A_STEP = 8  # on average; fewer give intervals too wide to show a trend
# Each period's unit in NumPy, its length in that unit, and a shift: NumPy counts from a Thursday, not a Monday.
PERIODS = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 3),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("Y", 1, 0),
    "decade": ("Y", 10, 0),
}


class Groups(NamedTuple):
    """`starts` are the groups' values in order, and `codes` has each observation's group."""

    variable: Variable
    step: str | None
    starts: np.ndarray
    codes: np.ndarray

    @property
    def names(self) -> list[str]:
        return [f"{start:.15g}" if self.variable.scale == "number" else str(start) for start in self.starts]

    @property
    def positions(self) -> list[float] | None:
        """Where the groups lie along an axis, if they have an order."""
        return None if self.variable.scale == "category" else self.starts.astype(float).tolist()

    def default_baseline(self) -> int:
        """The largest category, or the first step."""
        return int(np.bincount(self.codes).argmax()) if self.variable.scale == "category" else 0

    def find(self, value: str) -> int | None:
        """The group in which a document with this value would be."""
        try:
            (start,) = _starts(parse(self.variable.scale, [value.strip()]), self.step)
        except ValueError:
            return None
        return next((int(group) for group in np.flatnonzero(self.starts == start)), None)

    def lacks(self, value: str) -> str:
        """The sentence that says that no group has this value."""
        hint = suggestion(value, self.names) or f"; its groups begin {', '.join(self.names[:5]):.200}"
        return f"no document has {value} as its {self.variable.name}{hint}"


def grouped(variable: Variable, step: str | None = None) -> Groups:
    """`step` is a number or one of `PERIODS`. It is chosen to suit the data if it is None, and categories need none."""
    if variable.scale == "category":
        step = None
    elif step is None:
        step = _suitable_step(variable)
    elif not (step in PERIODS if variable.scale == "date" else _is_positive(step)):
        wanted = f"one of {', '.join(PERIODS)}" if variable.scale == "date" else "a number above 0"
        raise UsageError(f"{variable.name} holds {variable.scale}s, so --step must be {wanted}, not {step}")
    starts, codes = np.unique(_starts(variable.levels, step), return_inverse=True)
    if len(starts) > MOST_GROUPS:
        cure = (
            "give a larger --step" if step else "choose another field, or write numbers as 1.5 and dates as 2024-03-31"
        )
        raise EmbedtoolError(f"{variable.name} makes {len(starts):,} groups, and the limit is {MOST_GROUPS:,}; {cure}")
    return Groups(variable, step, starts, codes[variable.codes])


def _is_positive(text: str) -> bool:
    try:
        return 0 < float(text) < math.inf
    except ValueError:
        return False


def _starts(values: np.ndarray, step: str | None) -> np.ndarray:
    """The start of the step that each value is in."""
    if step is None:
        return values
    if step not in PERIODS:
        steps = values / float(step)
        return np.floor(steps + 2 * np.spacing(np.abs(steps))) * float(step)  # 0.3 / 0.1 is just under 3
    unit, length, shift = PERIODS[step]
    counts = values.astype(f"datetime64[{unit}]").astype(int)
    return (counts - (counts + shift) % length).astype(f"datetime64[{unit}]")


def _suitable_step(variable: Variable) -> str | None:
    """None if the values are few and repeated, and otherwise the finest round step that leaves enough in a group."""
    levels, documents = variable.levels, len(variable.codes)
    if len(levels) <= min(_MOST_STEPS, max(documents / 2, 2)):
        return "month" if variable.scale == "date" and (levels == _starts(levels, "month")).all() else None
    wanted = min(max(documents / _DOCUMENTS_A_STEP, 3), _MOST_STEPS)
    steps = PERIODS if variable.scale == "date" else _round_numbers(np.median(np.diff(levels)))
    return next((step for step in steps if len(np.unique(_starts(levels, step))) <= wanted), "decade")


def _round_numbers(least: float) -> Iterator[str]:
    for exponent in itertools.count(math.floor(math.log10(least))):
        yield from (f"{digit * 10.0**exponent:.15g}" for digit in (1, 2, 5))
