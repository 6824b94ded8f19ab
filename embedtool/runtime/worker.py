"""What runs on a cluster's worker."""

import functools
import os
import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import distributed

from embedtool.errors import EmbedtoolError
from embedtool.runtime import blas
from embedtool.runtime.engine import Item, Result, Source, execute
from embedtool.runtime.mapped import Region, map_arrays, release_pages
from embedtool.runtime.workspace import zeros
from embedtool.settings import VERSION

_WATCH_SECONDS = 0.02
_WATCHED_SHARE = 0.5  # of a worker's memory limit; Dask pauses the worker at 0.8 and kills it at 0.95


def perform(version: str, call: bytes) -> bytes:
    """Run a task. The call and its result are pickled, so that Dask neither searches them nor loads them on the way."""
    worker = distributed.get_worker()
    require_version(f"worker {worker.address}", VERSION, version)  # it may have joined after the run began
    task, arguments, space = pickle.loads(call)
    allocate = functools.partial(space.buffer, allocate=zeros)
    try:
        with blas.one_thread(), _within_memory_limit(worker):
            result = execute(task, [map_arrays(Region.read, argument, Region) for argument in arguments], allocate)
    except FileNotFoundError as error:
        raise EmbedtoolError(
            f"worker {worker.address} cannot see {error.filename}; it must be on a file system that the workers "
            "share, and stay there during the run"
        ) from None
    return pickle.dumps(result, pickle.HIGHEST_PROTOCOL)


def require_version(who: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"embedtool {found}" if isinstance(found, str) else "no embedtool"
        raise EmbedtoolError(f"{who} has {has}; install version {wanted} there")


def survey(directories: list[str], dask_worker: distributed.Worker) -> tuple[list[str], float]:
    """The directories that this worker cannot write to, and its memory limit for each thread, or 0."""
    limit = (dask_worker.memory_manager.memory_limit or 0) / dask_worker.state.nthreads
    return [directory for directory in directories if not os.access(directory, os.W_OK)], limit


def read_and_do(
    read: Callable[[Source], Iterable[Item]], task: Callable[[Item], Result], source: Source
) -> list[Result]:
    return [task(item) for item in read(source)]


@contextmanager
def _within_memory_limit(worker: distributed.Worker) -> Iterator[None]:
    """Dask counts mapped files as a worker's memory, and would kill one for merely reading through a large file."""
    limit, finished = worker.memory_manager.memory_limit, threading.Event()

    def watch() -> None:
        while not finished.wait(_WATCH_SECONDS):
            if worker.monitor.get_process_memory() > _WATCHED_SHARE * limit:
                release_pages()

    if limit:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
