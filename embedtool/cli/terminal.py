"""Standard error: log lines and progress bars."""

import logging
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from embedtool.errors import printable
from embedtool.runtime import progress

log = logging.getLogger("embedtool")
_SECONDS_BETWEEN_LINES = 60


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        line = prefix + printable(record.getMessage())
        with suppress(OSError):  # that nobody reads the log any more is no reason to give up the run
            if sys.stderr.isatty():
                from tqdm import tqdm

                tqdm.write(line, sys.stderr)
            else:
                print(line, file=sys.stderr, flush=True)  # noqa: T201


def configure(*, quiet: bool) -> None:
    log.handlers = [_Lines()]
    log.propagate = False
    log.setLevel(logging.WARNING if quiet else logging.INFO)
    warnings.filterwarnings("ignore", "Sending large graph")  # Dask's advice, which is for programmers
    logging.basicConfig(handlers=[logging.NullHandler()])  # keeps Dask's log out of ours
    progress.display.set(None if quiet else progress.bar if sys.stderr.isatty() else _occasional_lines)


@contextmanager
def _occasional_lines(label: str, total: float | None, unit: str) -> Iterator[progress.Advance]:
    done, shown = 0.0, time.monotonic()

    def advance(more: float) -> None:
        nonlocal done, shown
        done += more
        if time.monotonic() - shown > _SECONDS_BETWEEN_LINES:
            shown = time.monotonic()
            log.info("%s: %s %s", label, f"{done:,.0f} of {total:,.0f}" if total else f"{done:,.0f}", unit)

    yield advance
