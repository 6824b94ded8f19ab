"""Which files a result was made from, so that it is not replaced by one made from other files of the same names.

A folder's bytes must not depend on where its inputs lay. So the record is an extended attribute of the result, or a
hidden file beside it where there are no such attributes. It holds hashes, not paths, and a copy may lack it.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import xxhash

_ATTRIBUTE = "user.embedtool.origin"


class Origin(NamedTuple):
    """Where the inputs really are, and the way to them from the result. Either identifies them.

    The way stays the same when a project is moved, or when a link such as latest.txt is pointed at a newer file.
    """

    place: str
    way: str

    def matches(self, other: "Origin") -> bool:
        return self.place == other.place or self.way == other.way


def origin_of(inputs: Sequence[Path], output: Path) -> Origin:
    """One of our folders stands for the files that it was made from."""
    home = _real(output).parent
    origins = [_origin(path, home) for path in inputs]
    if len(origins) == 1:
        return origins[0]
    return Origin(_hash(*(origin.place for origin in origins)), _hash(*(origin.way for origin in origins)))


def _origin(path: Path, home: Path) -> Origin:
    if path.is_dir() and (inherited := recorded(path)):
        step = os.path.relpath(_real(path).parent, home)
        return inherited if step == os.curdir else Origin(inherited.place, _hash(step, inherited.way))
    if not (path.is_file() or path.is_dir()):  # a pipe is in another place each time
        return Origin(_hash(path.name), _hash(path.name))
    return Origin(_hash(str(_real(path))), _hash(os.path.relpath(_real(path.parent) / path.name, home)))


def recorded(result: Path) -> Origin | None:
    for read in (lambda: os.getxattr(result, _ATTRIBUTE), lambda: _hidden_file(result).read_bytes()):
        with suppress(AttributeError, OSError, TypeError, ValueError):  # macOS has no getxattr
            return Origin(*read().decode().split())
    return None


def record(origin: Origin, new: Path, output: Path) -> None:
    """Mark `new`, which is about to become `output`. Failing to is no reason to lose it."""
    content = " ".join(origin).encode()
    try:
        os.setxattr(new, _ATTRIBUTE, content)
    except (AttributeError, OSError):
        with suppress(OSError):
            _hidden_file(output).unlink(missing_ok=True)
            with _hidden_file(output).open("xb") as file:
                file.write(content)


def _hidden_file(result: Path) -> Path:
    return _real(result).parent / f".{_real(result).name}.origin"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _hash(*parts: str) -> str:
    return xxhash.xxh3_64_hexdigest(os.fsencode("\0".join(parts)))
