"""SIGINT and SIGTERM as an exception, which a stretch of code can put off until it is safe.

Only the first signal counts. `timeout`, `make` and impatient users send more, which must not cut the clean-up short.
"""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from embedtool.errors import Interrupted

_RETRY_SECONDS = 0.05
_holds: list[list[int]] = []
_stopping = False


def install() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: _deliver(received))
    sys.unraisablehook = _raise_again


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
    global _stopping
    if _holds:
        _holds[-1].append(number)
    elif not _stopping:
        _stopping = True
        raise Interrupted(number)


def _raise_again(unraisable: Any) -> None:
    """Python drops an exception that strikes within a finalizer, such as the one that deletes a scratch file."""
    global _stopping
    if not isinstance(unraisable.exc_value, Interrupted):
        sys.__unraisablehook__(unraisable)
        return
    again = threading.Timer(_RETRY_SECONDS, signal.pthread_kill, (threading.get_ident(), *unraisable.exc_value.args))
    again.daemon = True
    again.start()
    _stopping = False
