"""Working directories that one live process owns. The lock dies with its owner, so a dead run blocks nobody."""

import errno
import fcntl
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from embedtool.runtime import signals

_LOCK = "lock"
_SCRATCH = ".embedtool-scratch-"  # hidden, so that it is never read as part of a folder of text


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
        with suppress(FileExistsError):
            directory.mkdir(mode)
        if directory.is_symlink():  # what it leads to is not ours to clear
            raise NotADirectoryError(errno.ENOTDIR, f"{directory.name} is a symbolic link")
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
            if leftover.lstat().st_uid == os.getuid():
                with claim(leftover, 0o700):
                    pass
    with ExitStack() as stack:
        directory = None
        while not directory:
            with suppress(BlockingIOError):  # another run took it for a leftover before we had locked it
                directory = stack.enter_context(claim(parent / (_SCRATCH + uuid.uuid4().hex), 0o700))
        yield directory
