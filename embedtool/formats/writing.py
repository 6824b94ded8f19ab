"""Putting exported files in place, whole. A name such as a.txt.gz chooses compression."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import xxhash
from xopen import xopen

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.formats import companions
from embedtool.runtime import signals
from embedtool.store.audience import copy_permissions
from embedtool.store.destination import is_stream, whole_file
from embedtool.store.draft import sync

_CHUNK = 2**20


def write_files(output: Path, content: Iterable[bytes], extras: Mapping[str, Iterable[bytes]], *inputs: Path) -> None:
    """Write `output`, and beside it a companion for each suffix in `extras`. A pipe gets no companions.

    `inputs` are what the content comes from, the model first.
    """
    with ExitStack() as stack:
        new = stack.enter_context(whole_file(output, inputs))
        if is_stream(output):
            _write(new, content)
            return
        changed = False
        for suffix, lines in extras.items():
            place = companions.beside(output, suffix)
            if place.is_symlink() or (place.exists() and not place.is_file()):
                raise _in_the_way(place)
            _write(companion := stack.enter_context(whole_file(place, inputs)), lines)
            if not place.exists() or _digest(place) != _digest(companion):
                if place.exists() and not output.exists():
                    raise _in_the_way(place)
                changed = True
        _write(new, content)
        sync(new)
        with signals.held():
            if changed and output.exists():  # companions move in first, and must not be seen with the old matrix
                copy_permissions(output, new)
                output.resolve().unlink()
            stack.close()


def _in_the_way(place: Path) -> EmbedtoolError:
    return EmbedtoolError(f"{place} is not part of an earlier export and would be lost; move it, or choose another -o")


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    with xopen(path, "wb", threads=0) as file:
        if file.isatty():
            raise UsageError(f"{path} is a terminal, which the words could drive; name a file or a pipe with -o")
        file.writelines(chunks)


def _digest(path: Path) -> bytes:
    digest = xxhash.xxh3_128()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.digest()
