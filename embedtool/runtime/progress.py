"""How long work says how far it is. Nothing shows unless the program sets `display`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[float], object]

display: Callable[[str, float | None, str], AbstractContextManager[Advance]] | None = None


def stage(label: str, total: float | None, unit: str) -> AbstractContextManager[Advance]:
    """A block of work, which is given a function to call with each amount that it finishes."""
    return display(label, total, unit) if display else nullcontext(lambda _: None)


def track(label: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """The items, each counted as one part of a stage."""
    with stage(label, total, "parts") as advance:
        for item in items:
            yield item
            advance(1)
