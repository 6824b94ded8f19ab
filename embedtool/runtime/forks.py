"""Work that is done once, at first use, and that a fork must not cut in two.

A child process gets its parent's locks but only one of its threads. If another thread was importing a module, loading a
kernel or filling a cached property, the child would wait for that thread for ever. So a fork waits for such work.
"""

# These two take locks of their own before a fork. Imported first, they do so after our wait, and not during it.
import concurrent.futures.thread  # noqa: F401
import functools
import logging  # noqa: F401
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

_changed = threading.Condition(threading.Lock())
_busy_threads: list[int] = []


@contextmanager
def postponed() -> Iterator[None]:
    """Make a fork by any other thread wait until the block has ended."""
    with _changed:
        _busy_threads.append(threading.get_ident())
    try:
        yield
    finally:
        with _changed:
            _busy_threads.remove(threading.get_ident())
            _changed.notify_all()


def _before_fork() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: set(_busy_threads) <= {threading.get_ident()})


os.register_at_fork(before=_before_fork, after_in_parent=_changed.release, after_in_child=_changed.release)

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """`functools.cached_property`, made safe against a fork by another thread."""

        def __get__(self, instance: object, owner: type | None = None) -> object:
            with postponed():
                return super().__get__(instance, owner)


class Cached:
    """Leaves cached properties out of a pickle. They are large, and joblib would hand their arrays back read-only."""

    def __getstate__(self) -> dict[str, object]:
        return {
            name: value
            for name, value in vars(self).copy().items()
            if not isinstance(getattr(type(self), name, None), functools.cached_property)
        }
