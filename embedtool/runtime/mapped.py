"""Arrays that live in files, and the references by which another process finds them."""

import mmap
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from embedtool.errors import EmbedtoolError


class FileMap(mmap.mmap):
    """A memory map that remembers its file. `stamp` is the modification time of a file that must not change."""

    path: Path
    stamp: int | None

    @classmethod
    def of(cls, descriptor: int, path: Path, *, writable: bool = False, stamp: int | None = None) -> Self:
        mapping = cls(descriptor, 0, access=mmap.ACCESS_WRITE if writable else mmap.ACCESS_READ)
        mapping.path, mapping.stamp = path.absolute(), stamp
        return mapping


@dataclass(frozen=True)
class Region:
    """The place of a C-contiguous array in a file."""

    path: Path
    offset: int
    shape: tuple[int, ...]
    dtype: DTypeLike
    stamp: int | None = None

    def read(self, *, writable: bool = False) -> np.ndarray:
        """Map the array."""
        if 0 in self.shape:
            return np.empty(self.shape, self.dtype)
        with self.path.open("r+b" if writable else "rb") as file:
            if self.stamp not in (None, os.fstat(file.fileno()).st_mtime_ns):
                raise EmbedtoolError(f"{self.path} was replaced during the run; run the command again")
            mapping = FileMap.of(file.fileno(), self.path, writable=writable, stamp=self.stamp)
        return np.ndarray(self.shape, self.dtype, mapping, self.offset)

    def write(self, values: np.ndarray) -> None:
        """Store the array by an ordinary write, so that a full disk is an error and not a SIGBUS."""
        with self.path.open("r+b") as file:
            file.seek(self.offset)
            file.write(np.ascontiguousarray(values, self.dtype).data)


def region_of(array: np.ndarray) -> Region | None:
    """Where the array lies, if it is one stretch of a mapped file."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if not isinstance(owner, FileMap) or not array.flags.c_contiguous or not array.size:
        return None
    offset = array.ctypes.data - np.frombuffer(owner, np.uint8).ctypes.data
    return Region(owner.path, offset, array.shape, array.dtype, owner.stamp)


def map_arrays(convert: Callable[[Any], Any], value: Any, kind: type = np.ndarray) -> Any:
    """The value with `convert` applied to it, or to the fields of this kind within its named tuples."""
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map_arrays(convert, field, kind) for field in value)
    return convert(value) if isinstance(value, kind) else value
