"""The engine for a Dask cluster whose workers share a file system with the caller. Arrays travel as file references."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from importlib import metadata
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from embedtool.errors import EmbedtoolError
from embedtool.runtime.engine import Engine, Output, Result, execute
from embedtool.runtime.mapped import Region, map_arrays, region_of
from embedtool.runtime.workspace import Workspace
from embedtool.settings import VERSION

try:
    import distributed
except ImportError:
    raise EmbedtoolError('--scheduler needs Dask: install embedtool with the cluster extra, as ".[cluster]"') from None

_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 60  # how long a run that has lost every worker waits for another


class Cluster(Engine):
    """No task changes a file that any task reads, so Dask may run one again after losing its worker."""

    step_seconds = 2.0  # each step writes the parameters anew, so steps are longer than on threads

    def __init__(self, address: str, local: Engine, space: Workspace) -> None:
        super().__init__(0, space)
        self.address, self.local = address, local

    def __enter__(self) -> Self:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        with ExitStack() as stack:
            try:
                self._client = stack.enter_context(
                    distributed.Client(self.address, timeout=_CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise EmbedtoolError(f"cannot reach a Dask scheduler at {self.address}: {error}") from None
            self._check_workers()
            self._open = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise EmbedtoolError(f"the scheduler at {self.address} has no workers; start some first") from None
        # Both probes are standard functions, so they run on a worker that lacks embedtool too.
        for worker, version in self._client.run(metadata.version, "embedtool", on_error="return").items():
            if version != VERSION:
                found = f"embedtool {version}" if isinstance(version, str) else "no embedtool"
                raise EmbedtoolError(f"worker {worker} has {found}; install version {VERSION} there")
        for worker, writable in self._client.run(os.access, str(self.space.directory), os.W_OK).items():
            if not writable:
                raise EmbedtoolError(
                    f"worker {worker} cannot write to {self.space.directory}; put the inputs, the output and "
                    "--temp-dir on a file system that the workers share, and run them as the same user"
                )
        self.workers = sum(self._client.nthreads().values())

    def submit(self, task: Callable[..., Result], arguments: Sequence[Any]) -> Any:
        return self._client.submit(_Call(task, [_by_reference(argument) for argument in arguments]), pure=False)

    def wait(self, future: Any) -> Any:
        last_worker_seen = time.monotonic()
        while time.monotonic() - last_worker_seen < _WORKERLESS_SECONDS:
            try:
                return future.result(timeout=_CONNECT_SECONDS)
            except TimeoutError:
                if self._client.nthreads():
                    last_worker_seen = time.monotonic()
            except (distributed.KilledWorker, distributed.CancelledError) as error:
                raise EmbedtoolError(f"the cluster at {self.address} gave up a task: {error}") from None
        raise EmbedtoolError(f"the scheduler at {self.address} has lost all its workers")

    def map_read(
        self, read: Callable[[Any], Iterable[Any]], task: Callable[..., Result], sources: Iterable[Any]
    ) -> Iterator[Result]:
        for results in self.map(_read_and_do, ((read, task, source) for source in sources)):
            yield from results

    def successor(self, array: np.ndarray) -> np.ndarray:
        return self.space.array(array.shape, array.dtype)


class _Call:
    """A task with its arguments, in a form that Dask passes on without looking inside."""

    __name__ = "embedtool"

    def __init__(self, task: Callable[..., Any], arguments: Sequence[Any]) -> None:
        self.task, self.arguments = task, arguments

    def __call__(self) -> Any:
        try:
            with threadpool_limits(1):
                return execute(self.task, [map_arrays(Region.read, argument, Region) for argument in self.arguments])
        except FileNotFoundError as error:
            raise EmbedtoolError(
                f"a worker cannot see {error.filename}; it must be on a file system that the workers share"
            ) from None


def _read_and_do(read: Callable[[Any], Iterable[Any]], task: Callable[[Any], Result], source: Any) -> list[Result]:
    return [task(item) for item in read(source)]


def _by_reference(argument: Any) -> Any:
    if isinstance(argument, Output):
        return Output(_reference(argument.target), map_arrays(_reference, argument.source))
    return map_arrays(_reference, argument)


def _reference(array: Any) -> Any:
    return region_of(array) or array
