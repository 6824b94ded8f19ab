"""Opening a folder: every file at once, by memory map, and each checked before its first use."""

import io
import math
import os
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from embedtool.errors import EmbedtoolError
from embedtool.runtime import forks
from embedtool.runtime.engine import Engine
from embedtool.runtime.forks import Cached, cached_property
from embedtool.runtime.mapped import FileMap
from embedtool.runtime.matrix import Matrix
from embedtool.store import manifest
from embedtool.store.audience import restrictions_on
from embedtool.store.hashing import digest, digests

_CHUNK = 2**22  # bytes or entries that are looked at in one go
_parsing = threading.Lock()  # NumPy reads a header with Python's parser, which in 3.11 is not safe across threads


class DamagedError(EmbedtoolError):
    """A file is not what its folder's manifest says."""


class Folder(Cached):
    """One version of a folder. It stays whole and readable even after the folder is replaced or deleted."""

    def __init__(self, path: str | os.PathLike[str], engine: Engine | None = None) -> None:
        self.path, self._engine = Path(path), engine
        self._sound: set[str] = set()
        self._content: dict[str, np.ndarray] = {}
        if not self.path.is_dir():
            raise EmbedtoolError(f"{path} {'is not a folder' if self.path.exists() else 'does not exist'}")
        while not self._open():
            pass
        # What a result made from this folder must know of it. A folder that was never saved takes both from its inputs.
        self.restrictions = restrictions_on(self.path / name for name in (manifest.NAME, *self._content))
        self.places = [self.path.absolute()]

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds the files themselves, so it too outlives the folder. They are checked again at first use."""
        return super().__getstate__() | {"_engine": None, "_sound": set()}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._content = {name: np.asarray(content).view() for name, content in self._content.items()}
        for content in self._content.values():
            content.flags.writeable = False

    def _open(self) -> bool:
        """False if a newer version took the folder's place, and this one was being deleted under us."""
        directory = os.open(self.path, os.O_RDONLY | os.O_DIRECTORY)
        try:
            self.manifest = manifest.parse(self._map(manifest.NAME, directory).tobytes(), self.path)
            self._content = {name: self._map(name, directory) for name in self.manifest.files}
        except FileNotFoundError as error:
            if not os.path.samestat(os.fstat(directory), self.path.stat()):
                return False
            if error.filename == manifest.NAME:
                raise EmbedtoolError(f"{self.path} is not an embedtool folder: it has no {manifest.NAME}") from None
            raise self.damaged(error.filename, "it is missing") from None
        finally:
            os.close(directory)
        for name, content in self._content.items():
            if len(content) != (size := self.manifest.files[name]["bytes"]):
                raise self.damaged(name, f"it has {len(content):,} bytes, not {size:,}")
        return True

    def _map(self, name: str, directory: int) -> np.ndarray:
        with open(name, "rb", opener=partial(os.open, dir_fd=directory)) as file:
            status = os.fstat(file.fileno())
            if not status.st_size:
                return np.empty(0, np.uint8)
            return np.asarray(FileMap(file.fileno(), self.path / name, stamp=status.st_mtime_ns))

    @property
    def kind(self) -> str:
        return self.manifest.kind

    def require_kind(self, *kinds: str, purpose: str) -> None:
        if self.kind not in kinds:
            raise EmbedtoolError(f"{self.path} is of kind {self.kind}, and {purpose} needs {' or '.join(kinds)}")

    def damaged(self, name: str, why: str) -> DamagedError:
        return DamagedError(f"{self.path / name} is damaged: {why}; restore the folder or make it again")

    def has(self, name: str) -> bool:
        """Whether there is a file or a subfolder of this name."""
        return any(file == name or file.startswith(name + "/") for file in self.manifest.files)

    def verify(self, *names: str) -> None:
        """Check files against their hashes."""
        fresh = [name for name in names if name not in self._sound]
        for name in fresh:
            if name not in self._content:
                raise self.damaged(name, "the manifest does not list it")
        contents = [self._content[name] for name in fresh]
        found = digests(self._engine, contents) if self._engine else map(digest, contents)
        for name, actual in zip(fresh, found, strict=True):
            if actual != self.manifest.files[name]["xxh3_128"]:
                raise self.damaged(name, "its content does not match the manifest")
            self._sound.add(name)

    def content(self, name: str) -> np.ndarray:
        """A file's bytes."""
        self.verify(name)
        return self._content[name]

    def lines(self, name: str) -> list[str]:
        return self._decode(name, self.content(name).tobytes())

    def line_count(self, name: str) -> int:
        content = self.content(name)
        return sum(int(np.count_nonzero(content[at : at + _CHUNK] == 10)) for at in range(0, len(content), _CHUNK))

    @cached_property
    def phrases(self) -> list[list[str]]:
        """The pairs of words that are joined."""
        return [line.split("\t") for line in self.lines("phrases.tsv")] if self.has("phrases.tsv") else []

    def stream_lines(self, name: str) -> Iterator[str]:
        """The lines of a file that may be too long to hold."""
        content, rest = self.content(name), b""
        for start in range(0, len(content), _CHUNK):
            whole, end, rest = (rest + content[start : start + _CHUNK].tobytes()).rpartition(b"\n")
            yield from self._decode(name, whole + end)

    def _decode(self, name: str, content: bytes) -> list[str]:
        try:
            return content.decode().split("\n")[:-1]
        except UnicodeDecodeError:
            raise self.damaged(name, "it is not UTF-8") from None

    @cached_property
    def words(self) -> list[str]:
        return self.lines("vocab.txt")

    def array(
        self, name: str, dtype: DTypeLike | None = None, shape: tuple[int | None, ...] | None = None
    ) -> np.ndarray:
        """A read-only array, refused unless it has this dtype and shape. None in the shape allows any length."""
        content = self.content(name)
        header = io.BytesIO(content[:4096].tobytes())
        try:
            np.lib.format.read_magic(header)
            with forks.postponed(), _parsing:
                found, fortran_order, found_dtype = np.lib.format.read_array_header_1_0(header)
        except ValueError:
            raise self.damaged(name, "it is not a .npy file") from None
        if fortran_order or found_dtype.hasobject or (dtype is not None and found_dtype != dtype):
            raise self.damaged(name, f"it holds the wrong type, {found_dtype}")
        fits = shape is None or (
            len(shape) == len(found) and all(a in (None, b) for a, b in zip(shape, found, strict=True))
        )
        if not fits or header.tell() + math.prod(found) * found_dtype.itemsize != len(content):
            raise self.damaged(name, f"its shape {found} does not fit the rest of the folder")
        return content[header.tell() :].view(found_dtype).reshape(found)

    def matrix(self, name: str, columns: int, rows: int | None = None) -> Matrix:
        """A sparse matrix that is safe for kernels, which check no bounds."""
        self.verify(*(f"{name}/{part}.npy" for part in ("indptr", "indices", "data")))
        indptr = self.array(f"{name}/indptr.npy", np.int64, (None if rows is None else rows + 1,))
        indices = self.array(f"{name}/indices.npy", np.int32, (None,))
        data = self.array(f"{name}/data.npy", np.float32, indices.shape)
        if not len(indptr) or indptr[0] != 0 or indptr[-1] != len(indices) or (indptr[1:] < indptr[:-1]).any():
            raise self.damaged(f"{name}/indptr.npy", "its offsets do not rise from 0 to the number of entries")
        calls = [(indices[at : at + _CHUNK], data[at : at + _CHUNK]) for at in range(0, len(data), _CHUNK)]
        checks = self._engine.run(_extremes, calls) if self._engine else [_extremes(*call) for call in calls]
        for largest_id, positive in checks:
            if largest_id >= columns:
                raise self.damaged(f"{name}/indices.npy", f"it holds an id outside 0 to {columns - 1}")
            if not positive:
                raise self.damaged(f"{name}/data.npy", "it holds a value that is not positive and finite")
        return Matrix(indptr, indices, data, columns)


def _extremes(indices: np.ndarray, data: np.ndarray) -> tuple[int, bool]:
    return int(indices.view(np.uint32).max()), bool(data.min() > 0 and data.max() < np.inf)
