"""The kernel decorator: one signature, taken from the annotations, compiled at first use and cached for each user."""

import functools
import inspect
import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from embedtool.runtime import forks, kernel_cache, machine

log = logging.getLogger(__name__)
Function = TypeVar("Function", bound=Callable[..., object])

# A kernel's last argument may be a tuple with an element for each chunk of lanes in a row. The kernel is compiled for
# each length, so its loops over a row unroll, which saves about a quarter of its time.
Chunks = tuple[bool, ...]

# Kernels allocate nothing, so Numba's runtime is off, as `numba.extending.register_jitable` documents. Its atomic
# reference counts would have all threads write to one cache line. These fastmath flags keep NaN and infinity visible.
_compiler = functools.partial(
    numba.njit, _nrt=False, error_model="numpy", fastmath={"contract", "nsz"}, no_cfunc_wrapper=True
)
_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}
_SCIPY_BLAS = "scipy.linalg.cython_blas"
_first_kernel = True
_loading = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, without the GIL. Annotate it with the aliases of `kernels.types`."""
    return cast(Function, _Kernel(function))


def inline(function: Callable[..., object]) -> Callable[..., Any]:
    """Compile a function that only kernels call. Numba, not mypy, checks the types of its arguments."""
    return _compiler(forceinline=True, no_cpython_wrapper=True)(function)


class _Kernel:
    def __init__(self, function: Callable[..., object]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._has_chunks = Chunks in function.__annotations__.values()
        self._compiled: dict[int, Callable[..., object]] = {}

    def __call__(self, *arguments: object) -> object:
        chunks = len(cast(Chunks, arguments[-1])) if self._has_chunks else 0
        if chunks not in self._compiled:
            with forks.postponed(), _loading:
                self._compiled[chunks] = self._compiled.get(chunks) or _compile(self._function, chunks)
        return self._compiled[chunks](*arguments)

    def __reduce__(self) -> str:
        return self._function.__qualname__


@contextmanager
def _without_scipy_blas() -> Iterator[None]:
    """At its first kernel Numba imports SciPy's BLAS, if it can, for np.dot. No kernel uses that, and it takes 0.2 s.

    Numba remembers the failure, so this is only for a process that is ours alone.
    """
    global _first_kernel
    hide, _first_kernel = _first_kernel and machine.is_command and _SCIPY_BLAS not in sys.modules, False
    if hide:
        sys.modules[_SCIPY_BLAS] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if hide:
            del sys.modules[_SCIPY_BLAS]


def _compile(function: Callable[..., object], chunks: int) -> Callable[..., object]:
    known = _SCALARS | {Chunks: numba.types.UniTuple(numba.boolean, chunks)}
    annotations = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    signature = tuple(known.get(kind) or kind.__metadata__[0] for kind in annotations)
    try:
        with _without_scipy_blas(), kernel_cache.entry(function, chunks) as (directory, filled):
            if not filled:
                _announce("compiling for this processor; later runs load the result")
            dispatcher = _cached_in(directory, function)
            dispatcher.compile(signature)
    except Exception:  # reading a pickle can raise anything, and a fault in the kernel is raised again below
        _announce("compiling for this processor; set NUMBA_CACHE_DIR to a writable folder to keep the result")
    else:
        dispatcher.disable_compile()
        return dispatcher
    return _compiler([signature], nogil=True)(function)


def _cached_in(directory: Path, function: Callable[..., object]) -> Any:
    """Numba reads this setting as it decorates. The program that imported us gets its own back before any compiling."""
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(directory)
    try:
        return _compiler(nogil=True, cache=True)(function)
    finally:
        numba.config.CACHE_DIR = theirs


@functools.cache
def _announce(message: str) -> None:
    log.info(message)
