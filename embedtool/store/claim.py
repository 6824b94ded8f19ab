"""Working directories that one live process owns. The lock dies with its owner, so a dead run blocks nobody."""

import fcntl
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from embedtool.runtime import signals

_LOCK = "lock"
_SCRATCH = "embedtool-scratch-"


@contextmanager
def claim(directory: Path, mode: int = 0o777) -> Iterator[Path]:
    """Own a directory and delete it afterwards. Raises BlockingIOError if a live process owns it."""
    lock = _lock(directory, mode)
    try:
        yield directory
    finally:
        with signals.held():
            clear(directory)
            (directory / _LOCK).unlink(missing_ok=True)
            os.close(lock)
            with suppress(OSError):  # the next run may have moved in already
                directory.rmdir()


def _lock(directory: Path, mode: int) -> int:
    while True:
        directory.mkdir(mode, exist_ok=True)
        try:
            lock = os.open(directory / _LOCK, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
        except FileNotFoundError:
            continue
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(lock)
            raise
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(lock), (directory / _LOCK).stat()):
                return lock
        os.close(lock)  # its last owner deleted it between our open and our lock


def clear(directory: Path) -> None:
    """Delete everything in a claimed directory but its lock."""
    for entry in directory.glob("*"):
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry, ignore_errors=True)
        elif entry.name != _LOCK:
            entry.unlink(missing_ok=True)


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """A new owner-only directory in `parent`, after deleting those that this user's dead runs left there."""
    for leftover in parent.glob(_SCRATCH + "[0-9a-f]" * 32):
        with suppress(OSError):
            if not leftover.is_symlink() and leftover.stat().st_uid == os.getuid() and (leftover / _LOCK).exists():
                with claim(leftover, 0o700):
                    pass
    with claim(parent / (_SCRATCH + uuid.uuid4().hex), 0o700) as directory:
        yield directory
