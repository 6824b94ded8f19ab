"""Stopping at a safe moment. The command line turns signals into an exception; a library gets KeyboardInterrupt.

Only the first signal counts. `timeout`, `make` and impatient users send more, which must not cut the clean-up short.
"""

import contextvars
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress

from embedtool.errors import Interrupted

STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_RETRY_SECONDS = 0.05


class _State(threading.local):
    """Python runs handlers in the main thread, so they see only what that thread holds."""

    def __init__(self) -> None:
        self.holds: list[list[int]] = []
        self.stopping = False


_state = _State()


def install() -> None:
    """For a program that owns its process. A SIGHUP that is ignored, as under `nohup`, stays so."""
    for number in STOPPING:
        if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _frame: _deliver(received))
    sys.unraisablehook = _raise_again


@contextmanager
def held() -> Iterator[None]:
    """Put off the handlers of `install` until the block ends."""
    received: list[int] = []
    _state.holds.append(received)
    try:
        yield
    finally:
        _state.holds.pop()
    if received:
        _deliver(received[0])


def run_to_a_safe_stop(work: Callable[[threading.Event], object]) -> None:
    """Call `work` where no interruption can strike it. One sets its event, and is raised here once it has returned.

    The work runs in another thread, since Python interrupts only the main one. So this needs no handler.
    """
    stop, outcome = threading.Event(), Future[object]()

    def attempt() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work(stop))
            except BaseException as error:
                outcome.set_exception(error)

    try:
        threading.Thread(target=contextvars.copy_context().run, args=[attempt]).start()
        outcome.result()
    finally:
        stop.set()
        while not (outcome.cancel() or outcome.done()):
            with suppress(KeyboardInterrupt):
                outcome.exception()


def _deliver(number: int) -> None:
    if _state.holds:
        _state.holds[-1].append(number)
    elif not _state.stopping:
        _state.stopping = True
        raise Interrupted(number)


def _raise_again(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that strikes within a finalizer, such as the one that deletes a scratch file."""
    if not isinstance(unraisable.exc_value, Interrupted):
        sys.__unraisablehook__(unraisable)
        return
    again = threading.Timer(_RETRY_SECONDS, signal.pthread_kill, (threading.get_ident(), *unraisable.exc_value.args))
    again.daemon = True
    again.start()
    _state.stopping = False
