"""Holding BLAS to one thread while we work, so that --threads is a bound and no sum depends on the number of CPUs.

OpenBLAS has one limit for the whole process. MKL, Accelerate and builds on OpenMP have one for each thread.
"""

import ctypes
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import numpy  # noqa: F401 (it loads the library that is to be found)
from threadpoolctl import ThreadpoolController

from embedtool.runtime import forks

_ACCELERATE_SINGLE_THREADED = 1

_lock = threading.Lock()
_holders: list[object] = []
_to_restore: list[Callable[[], None]] = []


@contextmanager
def one_thread() -> Iterator[Callable[[], object]]:
    """Limit BLAS in this thread during the block, which gets a function that limits a new thread for its whole life."""
    with forks.postponed():
        libraries = _libraries("scipy.linalg" in sys.modules)
    with _process_limited(libraries), _limit_this_thread(libraries):
        yield functools.partial(_limit_this_thread, libraries)


@functools.cache
def _libraries(_with_scipy: bool) -> ThreadpoolController:
    """The search takes as long as a small training run. It is repeated only when SciPy has brought its own BLAS."""
    return ThreadpoolController().select(user_api="blas")


@functools.cache
def _accelerate() -> ctypes.CDLL | None:
    """Apple's BLAS, which threadpoolctl does not know. Before macOS 15 only VECLIB_MAXIMUM_THREADS limits it."""
    process = ctypes.CDLL(None)
    return process if hasattr(process, "BLASSetThreading") else None


def _unlimited(libraries: ThreadpoolController) -> ThreadpoolController:
    return libraries.select(filepath=[about["filepath"] for about in libraries.info() if about["num_threads"] != 1])


def _limit_this_thread(libraries: ThreadpoolController) -> ExitStack:
    undo = ExitStack()
    undo.enter_context(_unlimited(libraries).limit(limits=1))
    if accelerate := _accelerate():
        undo.callback(accelerate.BLASSetThreading, accelerate.BLASGetThreading())
        accelerate.BLASSetThreading(_ACCELERATE_SINGLE_THREADED)
    return undo


@contextmanager
def _process_limited(libraries: ThreadpoolController) -> Iterator[None]:
    """Runs in several threads may overlap, so the last one to end restores the limits that the first one found."""
    with forks.postponed(), _lock:
        _holders.append(libraries)
        if unlimited := _unlimited(libraries):
            _in_a_new_thread(lambda: _to_restore.append(unlimited.limit(limits=1).restore_original_limits))
    try:
        yield
    finally:
        with forks.postponed(), _lock:
            _holders.pop()
            while _to_restore and not _holders:
                _in_a_new_thread(_to_restore.pop())


def _in_a_new_thread(change: Callable[[], None]) -> None:
    """Only a change for the whole process outlives it, and threadpoolctl then lets another thread make the next."""
    thread = threading.Thread(target=change)
    thread.start()
    thread.join()
