"""Writing a folder that nobody reads yet. Large files are written by tasks, so none passes through the caller."""

import errno
import io
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.mapped import Region, region_of
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Stash, require_disk
from embedtool.settings.base import Record
from embedtool.store import manifest
from embedtool.store.audience import EVERYONE, Audience
from embedtool.store.hashing import digests

_HEADER_BYTES = 128  # what NumPy pads the header of each of our arrays to, which lets it be written last
_CHUNK = 2**23  # bytes for a task to write


class Rows(NamedTuple):
    """Consecutive rows of a sparse matrix: the length of each, and a stash of their indices and data."""

    lengths: np.ndarray
    entries: Stash

    @classmethod
    def of(cls, matrix: Matrix) -> "Rows":
        indptr, indices, data, _ = matrix.compact()
        return cls(np.diff(indptr), Stash((indices, data)))


class Draft:
    """`to_disk` is for a folder that will be sealed as durable, and starts its way to the disk early."""

    def __init__(self, path: Path, engine: Engine, audience: Audience = EVERYONE, *, to_disk: bool = False) -> None:
        self.path, self._engine, self._to_disk = path.absolute(), engine, to_disk
        self._files: dict[str, Record] = {}
        path.mkdir(audience.mode)
        audience.restrict(path)

    def _start(self, name: str) -> Path:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self._files[name] = {}
        return path

    def _describe(self, name: str, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        shape, header = tuple(map(int, shape)), io.BytesIO()
        np.lib.format.write_array_header_1_0(
            header, {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        )
        assert header.tell() == _HEADER_BYTES
        with (self.path / name).open("r+b") as file:
            file.write(header.getvalue())
            file.truncate(_HEADER_BYTES + math.prod(shape) * np.dtype(dtype).itemsize)
        self._files[name] = {"shape": shape, "dtype": np.dtype(dtype).name}

    def require_room(self, size: int) -> None:
        require_disk(self.path, size, "free some, or name another place with -o")

    def create(self, name: str, shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> np.ndarray:
        """An array file for tasks to fill, as their `Output`."""
        self.require_room(math.prod(shape) * np.dtype(dtype).itemsize)
        path = self._start(name)
        self._describe(name, shape, dtype)
        return Region(path, _HEADER_BYTES, shape, dtype, to_disk=self._to_disk).read()

    def save(self, name: str, array: np.ndarray) -> None:
        self.create(name, array.shape, array.dtype)
        self._fill(self.path / name, _HEADER_BYTES, np.ascontiguousarray(array).reshape(-1))

    def save_content(self, name: str, content: np.ndarray) -> None:
        """Store a file's bytes as they are."""
        self._fill(self._start(name), 0, content)

    def _fill(self, path: Path, offset: int, values: np.ndarray) -> None:
        engine = self._engine if region_of(values) else self._engine.local
        parts = spans(len(values), _CHUNK // values.itemsize)
        engine.run(_write_at, [(path, offset + at.start * values.itemsize, values[at], self._to_disk) for at in parts])

    def save_chunks(self, name: str, chunks: Iterable[bytes]) -> None:
        with self._start(name).open("wb") as file:
            file.writelines(chunks)

    def save_lines(self, name: str, lines: Iterable[str]) -> None:
        self.save_chunks(name, ["\n".join([*lines, ""]).encode()])

    def save_matrix(self, name: str, matrix: Matrix) -> None:
        for part, array in zip(("indptr", "indices", "data"), matrix.arrays, strict=True):
            self.save(f"{name}/{part}.npy", array)

    def save_rows(self, name: str, parts: Iterable[Matrix]) -> None:
        self.stream_matrix(name, map(Rows.of, parts))

    def stream_matrix(self, name: str, parts: Iterable[Rows]) -> int:
        """Write a sparse matrix as its rows arrive, and return the number of its entries."""
        indptr, indices, data = (f"{name}/{part}.npy" for part in ("indptr", "indices", "data"))
        paths = self._start(indices), self._start(data)
        rows = entries = 0

        def writes(offsets: io.BufferedWriter) -> Iterator[tuple[Stash, tuple[Path, Path], int, bool]]:
            nonlocal rows, entries
            for lengths, stash in parts:
                offsets.write((entries + np.cumsum(lengths, dtype=np.int64)).data)
                yield stash, paths, entries, self._to_disk
                rows, entries = rows + len(lengths), entries + int(lengths.sum())

        with self._start(indptr).open("wb") as offsets:
            offsets.write(bytes(_HEADER_BYTES + 8))
            for written in self._engine.map(_write_entries, writes(offsets)):
                self._engine.local.submit(written.discard, ())  # freeing large buffers takes time too
        self._describe(indptr, (rows + 1,), np.int64)
        self._describe(indices, (entries,), np.int32)
        self._describe(data, (entries,), np.float32)
        return entries

    def hashed_files(self) -> dict[str, Record]:
        """The manifest's entry for each file, none of which may change after this."""
        sizes = {name: (self.path / name).stat().st_size for name, about in self._files.items() if "bytes" not in about}
        contents = [Region(self.path / name, 0, (size,), np.uint8).read() for name, size in sizes.items()]
        for (name, size), hashed in zip(sizes.items(), digests(self._engine, contents), strict=True):
            self._files[name] |= {"bytes": size, "xxh3_128": hashed}
        return dict(sorted(self._files.items()))

    def seal(self, about: manifest.Manifest, *, durable: bool = True) -> None:
        """Hash every file and write the manifest, last. A durable folder has reached the disk when this returns."""
        about.files = self.hashed_files()
        (self.path / manifest.NAME).write_text(about.dumps(), "utf-8")
        if durable:
            self._engine.run(sync, [(self.path / name,) for name in self._files])
            for path in [self.path / manifest.NAME, *{(self.path / name).parent for name in self._files}, self.path]:
                sync(path)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some shared file systems cannot sync a folder
            raise
    finally:
        os.close(descriptor)


def _write_at(path: Path, offset: int, values: np.ndarray, to_disk: bool) -> None:
    Region(path, offset, values.shape, values.dtype, to_disk=to_disk).write(values)


def _write_entries(entries: Stash, paths: tuple[Path, Path], first: int, to_disk: bool) -> Stash:
    for path, array in zip(paths, entries.read(), strict=True):
        _write_at(path, _HEADER_BYTES + first * array.itemsize, array, to_disk)
    return entries
