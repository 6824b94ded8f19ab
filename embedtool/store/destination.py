"""Where a result goes: checked before the work, and owned by one writer."""

import errno
import fnmatch
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from embedtool.errors import EmbedtoolError, printable
from embedtool.store import manifest, origins, swap
from embedtool.store.audience import audience_for, copy_permissions, restrictions_on
from embedtool.store.draft import sync
from embedtool.store.locks import claim, clear, scratch

# What file managers leave in a folder that was opened, and network file systems in one that is being read.
_LITTER = (".DS_Store", "._*", "Thumbs.db", "desktop.ini", ".directory", ".nfs*", ".fuse_hidden*")


@contextmanager
def sole_writer(output: Path) -> Iterator[Path]:
    """Become the one writer of `output`, and get a hidden directory beside it to build in."""
    output = _resolved(output)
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
        swap.recover(work)
        clear(work)
        yield work


def replaceable(output: Path, kind: str) -> manifest.Manifest | None:
    """The manifest of the folder that a new one of this kind would replace. Refuses where something would be lost."""
    if not output.exists() or (output.is_dir() and all(map(_is_litter, output.iterdir()))):
        return None
    if not (output / manifest.NAME).is_file():
        raise EmbedtoolError(f"{output} exists and is not an embedtool folder; move it, or choose another -o")
    for path in (output, output / manifest.NAME):
        _require_writable(path)
    old = manifest.read(output)
    if old.kind != kind:
        raise EmbedtoolError(f"{output} is of kind {old.kind}, not {kind}; move it, or choose another -o")
    listed = {Path(name) for name in (manifest.NAME, *old.files)}
    listed |= {parent for path in listed for parent in path.parents}
    for path in output.rglob("*"):
        if path.relative_to(output) not in listed and not _is_litter(path):
            raise EmbedtoolError(f"{path} is not embedtool's and would be lost; move it, or choose another -o")
    return old


def refuse_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that would replace an input, or change an embedtool folder."""
    place = _resolved(output)
    for path in inputs if output.exists() else ():
        if path.exists() and (path.samefile(output) or place in path.resolve().parents):
            raise EmbedtoolError(f"{output} is an input of this run; choose another -o")
    for parent in place.parents[:2]:
        if (parent / manifest.NAME).is_file() and manifest.is_folder(parent):
            raise EmbedtoolError(f"{output} is inside the embedtool folder {parent.name}; choose another -o")


def refuse_other_origin(output: Path, inputs: Sequence[Path]) -> None:
    """For an output that the user did not name: refuse to replace what was made from other files."""
    if output.exists() and (old := origins.recorded(output)) and not old.matches(origins.origin_of(inputs, output)):
        raise EmbedtoolError(f"{output} was made from another input of the same name; to replace it, give -o {output}")


@contextmanager
def whole_file(output: Path, inputs: Sequence[Path], *, named: bool = True) -> Iterator[Path]:
    """A path to write, which becomes `output` only if the block succeeds. A device or pipe is written directly.

    `inputs` are all the files and embedtool folders that the content comes from, the main one first. `named` says
    whether the user chose `output`.
    """
    place = _resolved(output)
    if output.is_dir():
        raise EmbedtoolError(f"{output} is a folder; -o needs the name of a file")
    if output.exists() and not output.is_file():
        yield output
        return
    refuse_inputs(output, inputs)
    if descriptor := _descriptor_for(output):
        with scratch(Path(tempfile.gettempdir())) as work:
            yield (new := work / f"new-{output.name}")
            with new.open("rb") as content, open(descriptor, "wb", closefd=False) as stream:
                shutil.copyfileobj(content, stream)
        return
    if output.exists():
        _require_writable(output)
        _refuse_corpus(output, inputs)
    if not named:
        refuse_other_origin(output, inputs[:1])
    audience = audience_for(output, restrictions_on(file for path in inputs for file in manifest.files_at(path)))
    with sole_writer(output) as work:
        (new := work / f"new-{output.name}").touch(0o666 & audience.mode)
        audience.restrict(new)
        yield new
        origins.record(origins.origin_of(inputs[:1], output), new, output)
        sync(new)
        if output.exists():
            copy_permissions(output, new)
        audience.restrict(new)
        new.replace(place)
        sync(place.parent)
    audience.warn_if_exceeded(output)


def is_stream(output: Path) -> bool:
    """Whether this is a pipe, a device or a file that the shell opened for us, and so has no place of its own."""
    return output.exists() and (not output.is_file() or bool(_descriptor_for(output)))


def _descriptor_for(output: Path) -> int | None:
    """The descriptor that already leads to this file, as with `-o /dev/stdout >> file`."""
    numbered = [int(output.name)] if output.parent.name == "fd" and output.name.isdecimal() else []
    for descriptor in (*numbered, 1, 2):
        with suppress(OSError):
            if os.path.samestat(output.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def _refuse_corpus(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse to replace a file that one of these folders may have been made from, unless we wrote it ourselves."""
    if origins.recorded(output):
        return
    places = [output, output.resolve(), *output.resolve().parents]
    for folder in (path for path in inputs if (path / manifest.NAME).is_file()):
        names, origin = manifest.read(folder).inputs, origins.recorded(folder)
        for place in places:
            if printable(place.name) in names or (origin and origin.matches(origins.origin_of([place], folder))):
                raise EmbedtoolError(f"{folder} seems to be made from {output}; choose another -o, or delete it first")


def _resolved(output: Path) -> Path:
    try:
        output.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise EmbedtoolError(f"{output} is a loop of symbolic links; remove it, or choose another -o") from None
    return output.resolve()


def _require_writable(path: Path) -> None:
    """A rename would replace a read-only file, and root may write to anything, so the bits are looked at too."""
    status, parent = path.stat(), path.resolve().parent.stat()
    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise EmbedtoolError(f"{path} is read-only; make it writable, or choose another -o")
    if parent.st_mode & stat.S_ISVTX and os.geteuid() not in (0, status.st_uid, parent.st_uid):
        raise EmbedtoolError(f"{path} belongs to another user, who alone can replace it here; choose another -o")


def _is_litter(path: Path) -> bool:
    return path.is_file() and any(fnmatch.fnmatchcase(path.name, pattern) for pattern in _LITTER)
