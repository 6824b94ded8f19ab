"""Arrays that live in files, and the references by which another process finds them."""

import ctypes
import mmap
import os
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from embedtool.errors import EmbedtoolError

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_ssize_t
_libc.mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_int64
_libc.munmap.argtypes = ctypes.c_void_p, ctypes.c_size_t
_libc.madvise.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
_START_WRITING = 2  # SYNC_FILE_RANGE_WRITE
_WORTH_WRITING_OUT = 2**18  # bytes
_maps: "weakref.WeakValueDictionary[int, FileMap]" = weakref.WeakValueDictionary()


class FileMap:
    """A whole file in memory, which `np.asarray` shows as bytes. `stamp` is the mtime of a file that must not change.

    Python's own maps each hold a descriptor, and a run has more maps than `ulimit -n 64` allows.
    """

    def __init__(self, descriptor: int, path: Path, *, writable: bool = False, stamp: int | None = None) -> None:
        self.path, self.stamp, self.size = path.absolute(), stamp, os.fstat(descriptor).st_size
        self.writable, self.to_disk = writable, False
        access = mmap.PROT_READ | (mmap.PROT_WRITE if writable else 0)
        self.address = _libc.mmap(None, self.size, access, mmap.MAP_SHARED, descriptor, 0)
        if self.address == -1:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))
        weakref.finalize(self, _libc.munmap, self.address, self.size).atexit = False
        _maps[self.address] = self

    @property
    def __array_interface__(self) -> dict[str, object]:
        return {"version": 3, "shape": (self.size,), "typestr": "|u1", "data": (self.address, not self.writable)}


def preallocate(descriptor: int, size: int) -> None:
    """Speed up later writes where the file system can. Elsewhere `posix_fallocate` would write to every block."""
    if hasattr(_libc, "fallocate"):
        _libc.fallocate(descriptor, 0, ctypes.c_int64(0), ctypes.c_int64(size))


def release_pages() -> None:
    """Stop counting mapped pages as this process's memory. They stay in the system's cache, changes and all."""
    for reference in _maps.valuerefs():
        if mapping := reference():
            _libc.madvise(mapping.address, mapping.size, mmap.MADV_DONTNEED)


@dataclass(frozen=True)
class Region:
    """The place of a C-contiguous array in a file.

    With `to_disk`, Linux starts to write out at once whatever is stored, and so a later fsync has little to wait for.
    """

    path: Path
    offset: int
    shape: tuple[int, ...]
    dtype: DTypeLike
    stamp: int | None = None
    to_disk: bool = False

    def read(self, *, writable: bool = False) -> np.ndarray:
        """Map the array."""
        if 0 in self.shape:
            return np.empty(self.shape, self.dtype)
        with self._open("r+b" if writable else "rb") as file:
            mapping = FileMap(file.fileno(), self.path, writable=writable, stamp=self.stamp)
        mapping.to_disk = self.to_disk
        return np.ndarray(self.shape, self.dtype, np.asarray(mapping), self.offset)

    def copy_to(self, buffer: np.ndarray) -> None:
        """Fill a C-contiguous buffer by an ordinary read, which is quicker than touching each page of a map."""
        with self._open("rb") as file:
            file.seek(self.offset)
            if file.readinto(buffer.data) != buffer.nbytes:
                raise EmbedtoolError(f"{self.path} was cut short during the run; run the command again")

    def write(self, values: np.ndarray) -> None:
        """Store the array by an ordinary write, so that a full disk is an error and not a SIGBUS."""
        # Given read access too, an NFS client may write back whole pages, and so undo a neighbouring task's work.
        with open(os.open(self.path, os.O_WRONLY), "wb") as file:  # noqa: PTH123
            file.seek(self.offset)
            size = file.write(np.ascontiguousarray(values, self.dtype).data)
            if self.to_disk and size >= _WORTH_WRITING_OUT and hasattr(_libc, "sync_file_range"):
                _libc.sync_file_range(file.fileno(), ctypes.c_int64(self.offset), ctypes.c_int64(size), _START_WRITING)

    @contextmanager
    def _open(self, mode: str) -> Iterator[Any]:
        with self.path.open(mode) as file:
            if self.stamp not in (None, os.fstat(file.fileno()).st_mtime_ns):
                raise EmbedtoolError(f"{self.path} was replaced during the run; run the command again")
            yield file


def mapping_of(array: np.ndarray) -> FileMap | None:
    """The map that an array is a view of. It lives as long as any such view."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return owner if isinstance(owner, FileMap) else None


def region_of(array: np.ndarray) -> Region | None:
    """Where the array lies, if it is one stretch of a mapped file."""
    if not (mapping := mapping_of(array)) or not array.flags.c_contiguous or not array.size:
        return None
    offset = array.ctypes.data - mapping.address
    return Region(mapping.path, offset, array.shape, array.dtype, mapping.stamp, mapping.to_disk)


def map_arrays(convert: Callable[[Any], Any], value: Any, kind: type = np.ndarray) -> Any:
    """The value with `convert` applied to it, or to the fields of this kind within its named tuples."""
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map_arrays(convert, field, kind) for field in value)
    return convert(value) if isinstance(value, kind) else value
