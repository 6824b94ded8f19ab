"""How long work says how far it is. Nothing shows unless the caller has chosen a display."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Advance = Callable[[float], object]
Display = Callable[[str, float | None, str], AbstractContextManager[Advance]]  # takes the arguments of `stage`

display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def shown(chosen: Display | None) -> Iterator[None]:
    """Use this display for what the current thread does in the block."""
    before = display.set(chosen)
    try:
        yield
    finally:
        display.reset(before)


def stage(label: str, total: float | None, unit: str) -> AbstractContextManager[Advance]:
    """A block of work, which is given a function to call with each amount that it finishes."""
    chosen = display.get()
    return chosen(label, total, unit) if chosen else nullcontext(lambda _: None)


def track(label: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    """The items, each counted as one part of a stage."""
    with stage(label, total, "parts") as advance:
        for item in items:
            yield item
            advance(1)
