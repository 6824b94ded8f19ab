"""From a source to its bytes: decompressing, and noticing a file that is damaged or changes while it is read."""

import bz2
import io
import lzma
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, cast

from xopen import xopen

from embedtool.errors import EmbedtoolError
from embedtool.text.inputs import Source, Stamp

Decompressor = bz2.BZ2Decompressor | lzma.LZMADecompressor

_BUFFER = 2**16
_DECOMPRESSORS: dict[bytes, Callable[[], Decompressor]] = {
    b"BZh": bz2.BZ2Decompressor,
    b"\xfd7zXZ": lzma.LZMADecompressor,
}


class _Reader(io.RawIOBase):
    """A stream whose bytes come from `take(most)`, which gives none at the end."""

    def __init__(self, take: Callable[[int], bytes]) -> None:
        self._take = take

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        content = self._take(len(buffer))
        buffer[: len(content)] = content
        return len(content)


@contextmanager
def open_file(source: Source) -> Iterator[io.BufferedReader]:
    """A source as it is stored. A file may grow while the block reads it, as a log does, but not change otherwise."""
    if source.path is None:
        head = io.BytesIO(source.head)
        yield _buffered(lambda most: head.read(most) or sys.stdin.buffer.read(most))
        return
    with source.path.open("rb") as file:
        stamp = source.stamp or Stamp.of(file)
        try:
            yield file
        except (EmbedtoolError, EOFError):  # the change is then the cause of what looks like damage
            _require_unchanged(file, stamp, source.name)
            raise
        _require_unchanged(file, stamp, source.name)


def _require_unchanged(file: IO[bytes], stamp: Stamp | None, name: str) -> None:
    if stamp and not stamp.holds_for(file):
        raise EmbedtoolError(f"{name} was cut or rewritten while it was read; run again once it is complete")


@contextmanager
def open_bytes(source: Source) -> Iterator[io.BufferedReader]:
    """A source's content, decompressed. Failures while the block reads it become errors that name the file."""
    with ExitStack() as stack:
        file = stack.enter_context(open_file(source))
        if (stop := source.stop) is not None:
            file.seek(source.start)
            yield _buffered(lambda most: file.read(min(most, stop - file.tell())))
            return
        head = file.peek()
        # Python's own readers of these two formats end, without a word, at a later stream that they cannot begin.
        if new := next((new for start, new in _DECOMPRESSORS.items() if head.startswith(start)), None):
            stream = _buffered(_EveryStream(file, new).take)
        elif (stream := cast(io.BufferedReader, xopen(file, "rb", threads=0))) is not file:
            stack.enter_context(stream)
        try:
            yield stream
        except Exception as error:
            if not _is_decompression_failure(error):
                raise
            raise EmbedtoolError(f"{source.name} is cut short or damaged ({error}); get a whole copy") from None


def _buffered(take: Callable[[int], bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Reader(take), _BUFFER)


class _EveryStream:
    """Decompresses streams that follow each other, with nothing but zero bytes of padding between or after them."""

    def __init__(self, file: IO[bytes], new: Callable[[], Decompressor]) -> None:
        self._file, self._new, self._decompressor = file, new, new()

    def take(self, most: int) -> bytes:
        while True:
            compressed = b""
            if self._decompressor.eof:
                compressed = self._decompressor.unused_data
                while not (compressed := compressed.lstrip(b"\0")):
                    if not (compressed := self._file.read(_BUFFER)):
                        return b""
                self._decompressor = self._new()
            elif self._decompressor.needs_input and not (compressed := self._file.read(_BUFFER)):
                raise EOFError("it ends within a stream")
            if content := self._decompressor.decompress(compressed, most):
                return content


def _is_decompression_failure(error: Exception) -> bool:
    """Each compression library has an error class of its own; gzip's and bzip2's are OSErrors without a number."""
    library = type(error).__module__
    unnumbered = isinstance(error, OSError) and error.errno is None
    return (
        unnumbered or isinstance(error, EOFError) or any(name in library for name in ("zlib", "lzma", "zstd", "igzip"))
    )
