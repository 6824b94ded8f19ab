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


@contextmanager
def bar(label: str, total: float | None, unit: str) -> Iterator[Advance]:
    """A display for a terminal or a notebook."""
    from tqdm.auto import tqdm

    layout = "{l_bar}{bar}| {n:.0f}/{total:.0f} {unit} [{elapsed}<{remaining}]" if total else None
    with tqdm(desc=label, total=total, unit=unit, unit_scale=not total, leave=False, bar_format=layout) as shown:
        yield lambda done: shown.update(min(done, total - shown.n) if total else done)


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
