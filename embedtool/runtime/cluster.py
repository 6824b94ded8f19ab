"""The engine for a Dask cluster whose workers share a file system with the caller. Arrays travel as file references."""

import asyncio
import pickle
import pkgutil
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.runtime.engine import Engine, Item, Output, Result, Source
from embedtool.runtime.mapped import Region, map_arrays, region_of
from embedtool.runtime.workspace import Workspace
from embedtool.settings import VERSION

try:
    import distributed

    from embedtool.runtime import worker
except ImportError:
    raise EmbedtoolError('--scheduler needs Dask: install embedtool with the cluster extra, as ".[cluster]"') from None

_CONNECT_SECONDS = 5.0
_ROLL_CALL_SECONDS = 5.0
_WORKERLESS_SECONDS = 60.0  # how long a run that has lost every worker waits for another
_TASK_SHARE = 1 / 8  # of a worker thread's memory limit: a task may hold a few buffers of twice this size
_VERSION_PROBE = pkgutil.resolve_name, "embedtool:__version__"  # a standard function, so it runs anywhere


def _connect(address: str) -> "distributed.Client":
    """Dask's own timeout leaves out the handshake, so it would wait for ever at a dashboard's port, say."""
    connected: futures.Future[distributed.Client] = futures.Future()

    def attempt() -> None:
        try:
            connected.set_result(distributed.Client(address, timeout=2 * _CONNECT_SECONDS, set_as_default=False))
        except Exception as error:  # whatever else answers at the address can cause anything
            connected.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    try:
        return connected.result(_CONNECT_SECONDS)
    except Exception as error:
        cause = str(error) or f"no answer within {_CONNECT_SECONDS:g} s"
        raise EmbedtoolError(f"cannot reach a Dask scheduler at {address}: {cause}; check --scheduler") from None


class Cluster(Engine):
    """No task changes a file that any task reads, so Dask may run one again after losing its worker.

    Workers must be able to write to the workspace and to `drafts`.
    """

    step_seconds = 2.0  # each step writes the parameters anew, so steps are longer than on threads

    def __init__(self, address: str, local: Engine, space: Workspace, drafts: Path) -> None:
        super().__init__(0, space)
        self.address, self.local = address, local
        self._directories = [str(drafts.absolute()), str(space.directory)]
        self._counted_at = self._staffed_at = time.monotonic()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._client = _connect(self.address)
            stack.callback(self._client.close)
            with self._connected():
                self._check_versions()
                self._survey()
                self._count_workers()
            self._open = stack.pop_all()
        return self

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except (OSError, distributed.client.ClosedClientError):
            raise self._lost() from None

    def _lost(self) -> EmbedtoolError:
        return EmbedtoolError(f"lost the Dask scheduler at {self.address}; run the command again when it is back")

    def _check_versions(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise EmbedtoolError(f"the scheduler at {self.address} has no workers; start some first") from None
        for name, version in self._client.run(*_VERSION_PROBE, on_error="return").items():
            if not isinstance(version, OSError):  # that worker has just left
                worker.require_version(f"worker {name}", version, VERSION)
        try:
            self._client.run_on_scheduler(*_VERSION_PROBE)
        except ImportError:  # it imports the function that it passes on, but never calls it
            worker.require_version(f"the scheduler at {self.address}", None, VERSION)

    def _survey(self) -> None:
        for name, (barred, memory) in self._client.run(worker.survey, self._directories, on_error="ignore").items():
            if barred:
                raise EmbedtoolError(
                    f"worker {name} cannot write to {Path(barred[0]).parent}; put the inputs, the output and "
                    "--temp-dir on a file system that the workers share, and run them as the same user"
                )
            if memory:
                self.space.task_bytes = min(self.space.task_bytes, int(memory * _TASK_SHARE))

    def _count_workers(self) -> None:
        """Workers come and go, and the tasks follow their number."""
        self._counted_at = time.monotonic()
        if threads := sum(self._client.nthreads().values()):
            self._staffed_at = self._counted_at
        elif self._counted_at - self._staffed_at > _WORKERLESS_SECONDS:
            raise EmbedtoolError(f"the scheduler at {self.address} has lost all its workers")
        self.workers = max(threads, 1)

    def submit(self, task: Callable[..., Result], arguments: Sequence[object]) -> futures.Future[Result]:
        call = pickle.dumps((task, list(map(self._by_reference, arguments)), self.space), pickle.HIGHEST_PROTOCOL)
        key = f"{getattr(getattr(task, 'func', task), '__name__', 'task').strip('_')}-{uuid.uuid4().hex}"
        with self._connected():
            remote = self._client.submit(worker.perform, VERSION, call, key=key)
        return asyncio.run_coroutine_threadsafe(self._fetch(remote), self._client.loop.asyncio_loop)

    async def _fetch(self, remote: "distributed.Future") -> Any:
        """Take the result as soon as it is there. Once Dask has let go of it, a worker's death repeats nothing."""
        try:
            return pickle.loads(await remote)
        except distributed.KilledWorker:
            raise EmbedtoolError(
                "one task has died with several workers in turn; see their logs, and lower --memory if they ran out"
            ) from None
        except (futures.CancelledError, distributed.comm.CommClosedError):
            raise self._lost() from None
        finally:
            remote.release()

    def wait(self, future: futures.Future[Result]) -> Result:
        self._staffed_at = time.monotonic()
        while True:
            if not future.done() and time.monotonic() - self._counted_at >= _ROLL_CALL_SECONDS:
                with self._connected():
                    self._count_workers()
            if futures.wait([future], _ROLL_CALL_SECONDS).done:
                return future.result()

    def map_read(
        self, read: Callable[[Source], Iterable[Item]], task: Callable[[Item], Result], sources: Iterable[Source]
    ) -> Iterator[Result]:
        for results in self.map(worker.read_and_do, ((read, task, source) for source in sources)):
            yield from results

    def successor(self, array: np.ndarray) -> np.ndarray:
        return self.space.array(array.shape, array.dtype)

    def _by_reference(self, argument: object) -> object:
        if not isinstance(argument, Output):
            return map_arrays(self._reference, argument)
        target = map_arrays(self._reference, argument.target)
        assert isinstance(target, Region) or not target.size, "a worker can write only to one stretch of a file"
        return Output(target, map_arrays(self._reference, argument.source))

    def _reference(self, array: np.ndarray) -> Region | np.ndarray:
        if not (region := region_of(array)):
            return array
        # Nothing replaces a scratch file, but a repeated task may write the same bytes to it again.
        return replace(region, stamp=None) if region.stamp and self.space.directory in region.path.parents else region
