"""Where a result goes: checked before the work, owned by one writer, and replaced in one step."""

import ctypes
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.runtime import signals
from embedtool.store import manifest
from embedtool.store.draft import sync
from embedtool.store.locks import claim, clear

_RETIRED = "retired-"  # prefixes an old folder in the moment between two renames
_AT_FDCWD, _EXCHANGE = -100, 2


@contextmanager
def sole_writer(output: Path) -> Iterator[Path]:
    """Become the one writer of `output`, and get a hidden directory beside it to build in."""
    output = output.resolve()
    if output.is_mount():
        raise EmbedtoolError(f"{output} is a mount point, which cannot be replaced; give -o a name inside it")
    with ExitStack() as stack:
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            work = stack.enter_context(claim(output.with_name(f".{output.name}.work")))
        except BlockingIOError:
            raise EmbedtoolError(f"another run is writing {output.name}; wait for it, or choose another -o") from None
        except OSError as error:
            raise EmbedtoolError(f"cannot write in {output.parent}: {error.strerror}; choose another -o") from None
        for retired in work.glob(_RETIRED + "*"):
            if not (place := output.with_name(retired.name.removeprefix(_RETIRED))).exists():
                retired.rename(place)
        clear(work)
        yield work


def replaceable(output: Path, kind: str) -> manifest.Manifest | None:
    """The manifest of the folder that a new one of this kind would replace. Refuses where something would be lost."""
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return None
    if not (output / manifest.NAME).is_file():
        raise EmbedtoolError(f"{output} exists and is not an embedtool folder; move it, or choose another -o")
    if not os.access(output, os.W_OK):
        raise EmbedtoolError(f"{output} is read-only; make it writable, or choose another -o")
    old = manifest.parse((output / manifest.NAME).read_bytes(), output)
    if old.kind != kind:
        raise EmbedtoolError(f"{output} is of kind {old.kind}, not {kind}; move it, or choose another -o")
    listed = {Path(name) for name in (manifest.NAME, *old.files)}
    listed |= {parent for path in listed for parent in path.parents}
    for path in output.rglob("*"):
        if path.relative_to(output) not in listed:
            raise EmbedtoolError(f"{path} is not embedtool's and would be lost; move it, or choose another -o")
    return old


def replace_folder(new: Path, output: Path) -> None:
    """Put `new`, which lies in the directory of `sole_writer`, in the place of `output`."""
    output = output.resolve()
    with signals.held():
        # The old folder is about to take this path, so it must be one that no straggling task knows.
        new = new.rename(new.with_name(new.name + "-whole"))
        if not output.exists():
            new.rename(output)
        else:
            shutil.copymode(output, new)
            if not _exchange(new, output):
                _replace_in_two_steps(new, output)
        sync(output.parent)
    shutil.rmtree(new, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two directories atomically, where the system and the file system can."""
    library, a, b = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
    if sys.platform == "darwin":
        return library.renamex_np(a, b, _EXCHANGE) == 0
    return hasattr(library, "renameat2") and library.renameat2(_AT_FDCWD, a, _AT_FDCWD, b, _EXCHANGE) == 0


def _replace_in_two_steps(new: Path, output: Path) -> None:
    retired = output.rename(new.with_name(_RETIRED + output.name))
    try:
        new.rename(output)
    except OSError:
        retired.rename(output)
        raise
    retired.rename(new)


@contextmanager
def whole_file(output: Path, inputs: Iterable[Path]) -> Iterator[Path]:
    """A path to write, which replaces `output` only if the block succeeds. A device or pipe is written directly."""
    if output.exists() and not stat.S_ISREG(output.stat().st_mode):
        if output.is_dir():
            raise EmbedtoolError(f"{output} is a folder; -o needs the name of a file")
        yield output
        return
    refuse_inputs(output, inputs)
    with sole_writer(output) as work:
        new = work / f"new-{output.name}"
        yield new
        sync(new)
        if output.exists():
            shutil.copymode(output, new)
        new.replace(output.resolve())
        sync(output.resolve().parent)


def refuse_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that would replace an input, or change an embedtool folder."""
    place = output.resolve()
    for path in inputs:
        if path.exists() and output.exists() and (path.samefile(output) or place in path.resolve().parents):
            raise EmbedtoolError(f"{output} is an input of this run; choose another -o")
    for parent in place.parents[:2]:
        if (parent / manifest.NAME).is_file() and manifest.is_folder(parent):
            raise EmbedtoolError(f"{output} is inside the embedtool folder {parent.name}; choose another -o")
