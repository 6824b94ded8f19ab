"""SIGINT and SIGTERM as an exception, which a stretch of code can put off until it is safe."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from embedtool.errors import Interrupted

_holds: list[list[int]] = []


def install() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: _deliver(received))


@contextmanager
def held() -> Iterator[list[int]]:
    """Collect signals in a list while the block runs, and act on the first when it ends."""
    received: list[int] = []
    _holds.append(received)
    try:
        yield received
    finally:
        _holds.pop()
    if received:
        _deliver(received[0])


def _deliver(number: int) -> None:
    if not _holds:
        raise Interrupted(number)
    _holds[-1].append(number)
