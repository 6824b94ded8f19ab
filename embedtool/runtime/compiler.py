"""The kernel decorator: one signature, taken from the annotations, compiled at first use and cached for each user."""

import functools
import inspect
import logging
import os
import pickle
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import xxhash
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import cpu_target

log = logging.getLogger(__name__)
Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel's last argument may be a tuple with an element for each chunk of lanes in a row. The kernel is compiled for
# each length, so its loops over a row unroll, which saves about a quarter of its time.
Chunks = tuple[bool, ...]

# Kernels allocate nothing, so they need no reference counting. These fastmath flags keep NaN and infinity visible.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "fastmath": {"contract", "nsz"}}
_SCALARS: dict[Any, Any] = {int: numba.int64, float: numba.float64, bool: numba.boolean}
_loading = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, without the GIL. Annotate it with the aliases of `kernels.types`."""
    return cast(Function, _Kernel(function))


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call. Numba, not mypy, checks the types of its arguments."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


class _Kernel:
    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._has_chunks = Chunks in function.__annotations__.values()
        self._compiled: dict[int, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        chunks = len(arguments[-1]) if self._has_chunks else 0
        if chunks not in self._compiled:
            with _loading:
                self._compiled[chunks] = self._compiled.get(chunks) or _compile(self._function, chunks)
        return self._compiled[chunks](*arguments)

    def __reduce__(self) -> str:
        return self._function.__qualname__


class _CheckedFiles(IndexDataCacheFile):
    """Each file ends in a hash. Damaged machine code would unpickle well, and then crash or compute nonsense."""

    def _dump(self, value: Any) -> bytes:
        content = super()._dump(value)
        return content + xxhash.xxh3_64_digest(content)

    def _load_data(self, name: str) -> Any:
        content = Path(self._data_path(name)).read_bytes()
        return pickle.loads(content) if xxhash.xxh3_64_digest(content[:-8]) == content[-8:] else None


class _Cache(FunctionCache):
    """Numba's cache, made to heal itself and to load without setting up the compiler, which takes 0.2 s."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file.__class__ = _CheckedFiles

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            compiled = self._load_overload(signature, context)
        except Exception:  # a damaged pickle can raise anything
            compiled = None
            with suppress(OSError):
                self.flush()
        if compiled is None:
            _announce("compiling for this processor; later runs load the result")
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def _compile(function: Callable[..., Any], chunks: int) -> Callable[..., Any]:
    annotations = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    if directory := _cache_directory():
        # The setting is global, and the program that imported us may have its own.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(directory / str(chunks))
        try:
            dispatcher._cache = _Cache(function)
        finally:
            numba.config.CACHE_DIR = theirs
    else:
        _announce("compiling for this processor; set NUMBA_CACHE_DIR to a writable folder to keep the result")
    known = _SCALARS | {Chunks: numba.types.UniTuple(numba.boolean, chunks)}
    dispatcher.compile(tuple(known.get(kind) or kind.__metadata__[0] for kind in annotations))
    dispatcher.disable_compile()
    return dispatcher


@functools.cache
def _announce(message: str) -> None:
    log.info(message)


@functools.cache
def _cache_directory() -> Path | None:
    """The first usable place that only this user can write to: the cache holds code."""
    roots: list[Callable[[], Path]] = [
        lambda: Path(os.environ["NUMBA_CACHE_DIR"], "embedtool"),
        lambda: Path(os.environ["XDG_CACHE_HOME"], "embedtool"),
        lambda: Path.home() / ".cache" / "embedtool",
        lambda: Path(tempfile.gettempdir(), f"embedtool-cache-{os.getuid()}"),
    ]
    for find_root in roots:
        with suppress(KeyError, OSError, RuntimeError):
            if not (root := find_root()).is_absolute():  # an empty variable would mean the current folder
                continue
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = root.lstat()
            if status.st_uid == os.getuid() and not status.st_mode & 0o022 and os.access(root, os.W_OK):
                # Numba would answer a full disk by caching beside the source, where stale code goes unnoticed.
                (directory := root / _fingerprint()).mkdir(exist_ok=True)
                tempfile.TemporaryFile(dir=directory).close()
                return directory
    return None


def _fingerprint() -> str:
    """Numba notices edits to a kernel's own file only, and two kinds of processor must not share an index."""
    digest = xxhash.xxh3_64(repr((numba.__version__, cpu_target.target_context.codegen().magic_tuple())).encode())
    for source in sorted(Path(__file__).parents[1].rglob("*.py")):
        if b"runtime.compiler" in (content := source.read_bytes()) or source.parent.name == "kernels":
            digest.update(content)
    return digest.hexdigest()
