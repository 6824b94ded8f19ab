"""Where compiled kernels are kept.

Numba's cache notices neither an edit to a function that a kernel calls nor damage to the code that it stored. So each
kernel gets a directory of its own, named after all that its code depends on, and holding a checksum of its files.
"""

import functools
import inspect
import numbers
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType

import llvmlite.binding
import numba
import numpy as np
import xxhash

_CHECKSUM = "checksum"


@contextmanager
def entry(function: Callable[..., object], chunks: int) -> Iterator[tuple[Path, bool]]:
    """A directory for Numba to cache this kernel in, and whether it holds sound code. Anything unsound is deleted."""
    directory = _root() / _version(sys.modules[function.__module__]) / f"{function.__name__}-{chunks}"
    if not (filled := _is_sound(directory)):
        shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=directory).close()  # if this failed in Numba, it would cache beside the source
    try:
        yield directory, filled
    except Exception:
        shutil.rmtree(directory, ignore_errors=True)
        raise
    with suppress(OSError):
        if not _is_sound(directory):
            (directory / _CHECKSUM).write_bytes(_checksum(directory))


def _is_sound(directory: Path) -> bool:
    try:
        return (directory / _CHECKSUM).read_bytes() == _checksum(directory)
    except OSError:
        return False


def _checksum(directory: Path) -> bytes:
    return xxhash.xxh3_64_digest(b"".join(file.read_bytes() for file in sorted(directory.glob("*/*.nb?"))))


@functools.cache
def _root() -> Path:
    """The first usable place that only this user can write to: the cache holds code."""
    places: list[Callable[[], Path]] = [
        lambda: Path(os.environ["NUMBA_CACHE_DIR"], "embedtool"),
        lambda: Path(os.environ["XDG_CACHE_HOME"], "embedtool"),
        lambda: Path.home() / ".cache" / "embedtool",
        lambda: Path(tempfile.gettempdir(), f"embedtool-cache-{os.getuid()}"),
    ]
    for find_root in places:
        with suppress(KeyError, OSError, RuntimeError):
            if not (root := find_root()).is_absolute():  # an empty variable would mean the current folder
                continue
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = root.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o022 and os.access(root, os.W_OK):
                return root
    raise PermissionError("no place for compiled code")


@functools.cache
def _version(module: ModuleType) -> str:
    """A name that changes with the compiler, the processor, and whatever the module's kernels are made from."""
    processor = llvmlite.binding.get_host_cpu_name(), numba.config.CPU_NAME, numba.config.CPU_FEATURES
    digest = xxhash.xxh3_64(repr((sys.version, numba.__version__, processor, module.__file__)).encode())
    for ingredient in _ingredients(module, set()):
        digest.update(ingredient)
    return f"{module.__name__}-{digest.hexdigest()}"


def _ingredients(module: ModuleType, seen: set[ModuleType]) -> Iterator[bytes]:
    """The numeric constants that a module can name. If it has compiled code, also its source and what it imports."""
    seen.add(module)
    names = dict(vars(module))
    for name, value in names.items():
        if name.isupper() and isinstance(value, numbers.Number | np.ndarray):
            yield value.tobytes() if isinstance(value, np.ndarray) else repr(value).encode()
    source = Path(inspect.getfile(module)).read_bytes()
    if not any(sign in source for sign in (b"runtime.compiler", b"import numba", b"from numba", b"from llvmlite")):
        return
    yield source
    for value in names.values():
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if isinstance(home, str) and home.startswith("embedtool.") and sys.modules[home] not in seen:
            yield from _ingredients(sys.modules[home], seen)
