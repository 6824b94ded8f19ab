"""Putting a new folder in the place of an old one: in one step where the file system can, and recoverably elsewhere."""

import ctypes
import errno
import os
import shutil
import sys
from pathlib import Path

from embedtool.runtime import signals
from embedtool.store import manifest
from embedtool.store.audience import Audience, copy_permissions
from embedtool.store.draft import sync

_RETIRED = "retired-"  # prefixes an old folder in the moment between two renames
_ARRIVING = "arriving-"  # prefixes a new folder while an old one that cannot be renamed is deleted
_AT_FDCWD, _EXCHANGE = -100, 2


def replace_folder(new: Path, output: Path, audience: Audience) -> None:
    """Put `new`, which lies in the directory of `destination.sole_writer`, in the place of `output`."""
    output = output.resolve()
    with signals.held():
        # The old folder is about to take this path, so it must be one that no straggling task knows.
        new = new.rename(new.with_name(new.name + "-whole"))
        audience.restrict(new)
        if not output.exists():
            new.rename(output)
        else:
            copy_permissions(output, new)
            audience.restrict(new)
            if not _exchange(new, output):
                _replace_in_two_steps(new, output)
        sync(output.parent)
    shutil.rmtree(new, ignore_errors=True)


def recover(work: Path) -> None:
    """Undo or finish a replacement from this directory that was cut short."""
    for retired in work.glob(_RETIRED + "*"):
        if not (place := work.with_name(retired.name.removeprefix(_RETIRED))).exists():
            retired.rename(place)
    for arriving in work.glob(_ARRIVING + "*"):
        place = work.with_name(arriving.name.removeprefix(_ARRIVING))
        if manifest.is_folder(place) or not any(place.glob("*")):
            _replace_by_deleting(arriving, place)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two directories atomically, where the system and the file system can."""
    library, a, b = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
    if sys.platform == "darwin":
        return library.renamex_np(a, b, _EXCHANGE) == 0
    return hasattr(library, "renameat2") and library.renameat2(_AT_FDCWD, a, _AT_FDCWD, b, _EXCHANGE) == 0


def _replace_in_two_steps(new: Path, output: Path) -> None:
    try:
        retired = output.rename(new.with_name(_RETIRED + output.name))
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # overlayfs cannot rename a folder of a lower layer, such as one that came with a container's image.
        _replace_by_deleting(new.rename(new.with_name(_ARRIVING + output.name)), output)
    else:
        new.rename(output)
        retired.rename(new)
    finally:
        recover(new.parent)


def _replace_by_deleting(arriving: Path, output: Path) -> None:
    """The old manifest goes last, so that `recover` can tell the remains of our folder from one of the user's."""
    if output.exists():
        for path in sorted(output.rglob("*"), key=lambda path: (path.name == manifest.NAME, -len(path.parts))):
            (os.rmdir if path.is_dir() else os.unlink)(path)
        output.rmdir()
    arriving.rename(output)
