"""A run's memory budget, and the scratch files that hold what does not fit in it."""

import math
import os
import shutil
import uuid
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import DTypeLike

from embedtool.errors import EmbedtoolError, amount
from embedtool.runtime.mapped import Region, map_arrays, mapping_of, preallocate, region_of

Fields = TypeVar("Fields")
Allocator = Callable[[tuple[int, ...], DTypeLike], np.ndarray]

_INTERPRETER = 128 * 2**20  # Python with NumPy and the kernels loaded
_TASK_SHARE = 0.25  # of the budget, for the buffers of tasks under way
_GRACE = 128 * 2**20  # the largest shortfall that a patient workspace bears
_LEAST_TASK_BYTES = 2**22
_CACHE_LINE = 64


def zeros(shape: int | tuple[int, ...], dtype: DTypeLike = np.float32) -> np.ndarray:
    """An array in memory that starts on a cache line."""
    size = int(math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, raw, -raw.ctypes.data % _CACHE_LINE)


def affordable_tasks(memory: int) -> int:
    """How many tasks can be under way within a budget. Below a certain size their buffers shrink no further."""
    return int(memory * _TASK_SHARE / _LEAST_TASK_BYTES)


def require_disk(directory: Path, size: int, cure: str) -> None:
    if size > (free := shutil.disk_usage(directory).free):
        raise EmbedtoolError(f"this run needs {amount(size)} more on disk, and {amount(free)} is free; {cure}")


@dataclass
class Stash:
    """Arrays set aside for a later task: in memory, or in a scratch file that nobody holds open."""

    arrays: tuple[np.ndarray | Region, ...]

    def read(self) -> list[np.ndarray]:
        return [array.read() if isinstance(array, Region) else array for array in self.arrays]

    def take(self) -> list[np.ndarray]:
        """Read for the last time."""
        arrays = self.read()
        self.discard()
        return arrays

    def discard(self) -> None:
        for array in self.arrays:
            if isinstance(array, Region):
                array.path.unlink(missing_ok=True)
        self.arrays = ()


class Workspace:
    """Arrays that grow with the vocabulary are reserved. Those that grow with the corpus take what is left, then disk.

    In a `shared` workspace other processes run the tasks, so every array is a file, and only tasks write to it.

    A run learns what its later steps need only from the earlier ones. So that its refusal can name enough for them all,
    a `patient` workspace lets it go on with a small shortfall, until `refuse_shortfall` is called.
    """

    def __init__(
        self, directory: Path, memory: int, tasks: int, *, shared: bool = False, patient: bool = False
    ) -> None:
        self.directory, self.memory, self.shared = directory.absolute(), memory, shared
        self.task_bytes = int(memory * _TASK_SHARE / tasks)
        self._reserved = _INTERPRETER
        self._held: dict[int, int] = {}
        self._tolerated = max(memory, _INTERPRETER) + _GRACE if patient else memory
        self._most_needed = 0.0, ""  # the budget, and what for
        self.reserve(0, "any run")

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_held": {}}

    def reserve(self, size: float, purpose: str) -> None:
        """Set memory aside for the rest of the run, or refuse the run with the budget that it needs."""
        needed = (self._reserved + size) / (1 - _TASK_SHARE)
        if needed <= self._most_needed[0]:
            needed, purpose = self._most_needed
        if needed > self._tolerated:
            raise EmbedtoolError(
                f"{purpose} needs {amount(needed)} of memory, and --memory allows {amount(self.memory)}"
            )
        self._reserved, self._most_needed = self._reserved + int(size), (needed, purpose)

    def refuse_shortfall(self) -> None:
        """Call this when all is reserved, before the long part of the work."""
        self._tolerated = self.memory
        self.reserve(0, "this run")

    @contextmanager
    def reservations(self) -> Iterator[None]:
        """Give back, at the end of the block, what was reserved in it."""
        before = self._reserved
        try:
            yield
        finally:
            self._reserved = before

    def array(self, shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> np.ndarray:
        """A zeroed array for tasks to work on."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if not size or self._fits(size):
            return self._hold(zeros(shape, dtype))
        region = self._new_file(shape, dtype, writable=not self.shared)
        array = region.read(writable=not self.shared)
        weakref.finalize(mapping_of(array), region.path.unlink, missing_ok=True)
        return array

    def buffer(self, shape: int | tuple[int, ...], dtype: DTypeLike, allocate: Allocator = np.empty) -> np.ndarray:
        """An array for one task's own use; zeros in a file if it is too large for the task's share of memory."""
        shape = shape if isinstance(shape, tuple) else (shape,)
        if math.prod(shape) * np.dtype(dtype).itemsize <= 2 * self.task_bytes:
            return allocate(shape, dtype)
        region = self._new_file(shape, dtype, writable=True)
        array = region.read(writable=True)
        region.path.unlink()
        return array

    def share(self, values: np.ndarray) -> np.ndarray:
        """The values, where many tasks can reach them without each being sent a copy."""
        if not self.shared or region_of(values):
            return values
        array = self.array(values.shape, values.dtype)
        if region := region_of(array):
            region.write(values)
        return array

    def share_all(self, record: Fields) -> Fields:
        """A named tuple with each of its arrays shared."""
        return map_arrays(self.share, record)

    def stash(self, *arrays: np.ndarray) -> Stash:
        if self._fits(sum(array.nbytes for array in arrays)):
            return Stash(tuple(self._hold(array) for array in arrays))
        regions = [self._new_file(array.shape, array.dtype) for array in arrays]
        for region, array in zip(regions, arrays, strict=True):
            region.write(array)
        return Stash(tuple(regions))

    def hand_over(self, *arrays: np.ndarray) -> Stash:
        """A stash for a task that follows at once, so that its size is already counted among the tasks' buffers."""
        return self.stash(*arrays) if self.shared else Stash(arrays)

    def _fits(self, size: int) -> bool:
        # Half of what is left stays free for reservations that are yet to come.
        spare = (self.memory * (1 - _TASK_SHARE) - self._reserved) / 2
        return not self.shared and sum(self._held.copy().values()) + size <= spare

    def _hold(self, array: np.ndarray) -> np.ndarray:
        owner = array.base if isinstance(array.base, np.ndarray) else array
        self._held[id(owner)] = array.nbytes
        weakref.finalize(owner, self._held.pop, id(owner), None)
        return array

    def _new_file(self, shape: tuple[int, ...], dtype: DTypeLike, *, writable: bool = False) -> Region:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        require_disk(self.directory, size, "free some, or name another place with --temp-dir")
        path = self.directory / uuid.uuid4().hex
        with path.open("x+b") as file:  # where the file system cannot allocate, the C library reads and writes
            file.truncate(size)
            if writable and hasattr(os, "posix_fallocate"):  # a full disk under a writable map would be a SIGBUS
                os.posix_fallocate(file.fileno(), 0, size)
            else:
                preallocate(file.fileno(), size)
        return Region(path, 0, shape, dtype)
