"""Running tasks. A task is a plain function of arrays and small values, the same on threads as on a cluster."""

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from embedtool.runtime import blas, machine
from embedtool.runtime.mapped import Region, region_of
from embedtool.runtime.workspace import Allocator, Workspace, zeros
from embedtool.settings.running import Resources

Result = TypeVar("Result")
Item = TypeVar("Item")
Source = TypeVar("Source")
Arguments = Iterable[Sequence[object]]
_SMALLEST_SHARE, _LARGEST_SHARE = 2**22, 2**27  # bytes: worth handing over, and done in a moment
BYTES_PER_SECOND = 4e9  # of one thread in a simple pass over arrays
_HAND_OVER_SECONDS = 70e-6  # of the caller's time for each task, which no number of threads shortens
_in_task = ContextVar("in_task", default=False)


@dataclass(frozen=True)
class Output:
    """An argument that the task writes. It starts as `source`, or as zeros, and ends up in `target`."""

    target: np.ndarray | Region
    source: np.ndarray | Region | None = None


def execute(task: Callable[..., Result], arguments: Sequence[object], allocate: Allocator = zeros) -> Result:
    """Call a task. What it writes to a file goes through a private buffer, so running it twice does no harm."""
    values, buffered = [], []
    for argument in arguments:
        if isinstance(argument, Output):
            argument, region = _writable(argument, allocate)
            if region:
                buffered.append((region, argument))
        values.append(argument)
    result = task(*values)
    for region, buffer in buffered:
        region.write(buffer)
    return result


def _execute_on_pool(task: Callable[..., Result], arguments: Sequence[object]) -> Result:
    outside = _in_task.set(True)
    try:
        return execute(task, arguments)
    finally:
        _in_task.reset(outside)


def _writable(output: Output, allocate: Allocator) -> tuple[np.ndarray, Region | None]:
    target, source = output.target, output.source
    if 0 in target.shape:  # it has no place in a file, and may be a view of a read-only map
        return np.empty(target.shape, target.dtype), None
    if isinstance(target, np.ndarray):
        region = None if target is source else region_of(target)
        if region is None:
            return target, None
        target = region
    buffer = allocate(target.shape, target.dtype)
    if isinstance(source, Region):
        source.copy_to(buffer)
    elif source is not None:
        buffer[...] = source
    return buffer, target


def tasks_under_way(workers: int) -> int:
    """Enough tasks ahead that no worker waits, and few enough that their results fit in memory."""
    return 2 * workers


def spans(count: int, size: int) -> list[slice]:
    """range(count), cut into slices of `size`."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def spans_by_load(cumulative: np.ndarray, load: float) -> list[slice]:
    """Consecutive items in slices of about `load`; `cumulative` is their running load, from 0, like a CSR indptr."""
    cuts = np.searchsorted(cumulative, np.arange(load, cumulative[-1], max(load, 1)))
    edges = sorted({0, *cuts.tolist(), len(cumulative) - 1})
    return [slice(start, stop) for start, stop in itertools.pairwise(edges)]


class Engine:
    """Runs tasks on threads, with BLAS held to one thread inside each so that no sum depends on their number."""

    step_seconds = 0.25  # between the moments at which training can report progress or stop

    def __init__(self, workers: int, space: Workspace) -> None:
        self.workers, self.space = workers, space
        self.local: Engine = self  # for work on arrays that only the caller holds

    def __enter__(self) -> Self:
        self._open = ExitStack()
        self._pool = ThreadPoolExecutor(self.workers, initializer=self._open.enter_context(blas.one_thread()))
        self._open.callback(self._pool.shutdown, cancel_futures=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def submit(self, task: Callable[..., Result], arguments: Sequence[object]) -> Future[Result]:
        if not _in_task.get():
            return self._pool.submit(_execute_on_pool, task, arguments)
        done = Future[Result]()  # a task that waited for its own pool could wait for ever, so it does the work itself
        done.set_result(execute(task, arguments))
        return done

    def wait(self, future: Future[Result]) -> Result:
        return future.result()

    def run(self, task: Callable[..., Result], calls: Arguments) -> list[Result]:
        """The results of all the calls, in order."""
        calls = list(calls)  # keeps their scratch files alive
        futures = [self.submit(task, arguments) for arguments in calls]
        try:
            return [self.wait(future) for future in futures]
        except BaseException:  # a checkpoint may follow, and must not queue behind these
            for future in futures:
                future.cancel()
            raise

    def map(self, task: Callable[..., Result], calls: Arguments) -> Iterator[Result]:
        """The results in order, working only a little ahead of whoever takes them."""
        waiting: deque[tuple[Future[Result], Sequence[object]]] = deque()
        for arguments in calls:
            waiting.append((self.submit(task, arguments), arguments))
            if len(waiting) >= tasks_under_way(self.workers):
                yield self.wait(waiting[0][0])
                waiting.popleft()
        for future, _ in waiting:
            yield self.wait(future)

    def useful_workers(self, seconds: float) -> int:
        """The number of tasks n that finishes this much work soonest, taking n hand-overs plus seconds / n."""
        return max(min(self.workers, round(math.sqrt(seconds / _HAND_OVER_SECONDS))), 1)

    def even_spans(self, count: int, seconds: float) -> list[slice]:
        """range(count) in a part for each useful worker, for work whose result does not depend on the cut."""
        return spans(count, -(-count // self.useful_workers(seconds)))

    def shares(self, rows: int, row_bytes: int) -> list[slice]:
        """Ranges of rows for tasks whose result does not depend on the cut: a few for each worker, and none large."""
        size = min(max(rows * row_bytes // (4 * self.workers), _SMALLEST_SHARE), _LARGEST_SHARE, self.space.task_bytes)
        return spans(rows, size // row_bytes)

    def map_read(
        self, read: Callable[[Source], Iterable[Item]], task: Callable[[Item], Result], sources: Iterable[Source]
    ) -> Iterator[Result]:
        """`task` of each item that `read` gives of each source. Here the caller reads while the threads work."""
        return self.map(task, ((item,) for source in sources for item in read(source)))

    def successor(self, array: np.ndarray) -> np.ndarray:
        """Where tasks leave their changes to `array`. Threads change it in place."""
        return array

    def update(
        self,
        task: Callable[..., object],
        arrays: Sequence[np.ndarray],
        calls: Iterable[tuple[Sequence[int | slice], Sequence[object]]],
    ) -> list[np.ndarray]:
        """Let tasks change `arrays`, and return the changed arrays.

        A call is an index into each array, then more arguments. Together the calls cover each array once.
        """
        successors = [self.successor(array) for array in arrays]

        def outputs(indexes: Sequence[int | slice]) -> Iterator[Output]:
            for array, successor, index in zip(arrays, successors, indexes, strict=True):
                part = array[index]
                yield Output(part if successor is array else successor[index], part)

        self.run(task, [(*outputs(indexes), *others) for indexes, others in calls])
        return successors


def in_memory(threads: int | None = None) -> Engine:
    """An engine for a Python program, which has set no limit on memory, and so needs no scratch files."""
    threads = Resources(threads=threads).threads or machine.usable_cpus()
    return Engine(threads, Workspace(Path(), 2**62, threads))
