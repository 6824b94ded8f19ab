"""From a source to text: decompressing, decoding, and what happens at bytes that are not text."""

import codecs
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from xopen import xopen

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.text.inputs import Source

# A bad byte becomes a lone surrogate, which is looked for later, when its line is known.
_BAD_BYTE = "\udcff"
codecs.register_error("embedtool", lambda error: (_BAD_BYTE, error.end))
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_BUFFER = 2**16
_CURE = "name its --encoding (such as cp1252 or utf-16), leave it out, or carry on with --on-error skip"


class Faults:
    """Stops at bad input or, if asked to carry on, counts what is passed over."""

    def __init__(self, *, skip: bool = False, cure: str = _CURE) -> None:
        self.skip, self._cure = skip, cure
        self.skipped: Counter[str] = Counter()

    def report(self, kind: str, message: str, count: int = 1) -> None:
        if not self.skip:
            raise EmbedtoolError(message)
        self.skipped[kind] += count

    def bad_record(self, name: str, line: int, problem: str, count: int = 1) -> None:
        message = f"{name}, line {line}: {problem}; mend it, or pass over it with --on-error skip"
        self.report("malformed records", message, count)

    def check(self, text: str, name: str, first_line: int) -> str:
        """The text, with a space for each undecodable byte that is passed over."""
        return self._mend(text, name, first_line) if "\0" in text or _BAD_BYTE in text else text

    def encode(self, text: str, name: str, first_line: int) -> bytes:
        """The checked text as UTF-8."""
        if "\0" not in text:
            try:
                return text.encode()
            except UnicodeEncodeError:
                pass
        return self._mend(text, name, first_line).encode()

    def _mend(self, text: str, name: str, first_line: int) -> str:
        first = _NOT_TEXT.search(text)
        line = first_line + text.count("\n", 0, first.start() if first else 0)
        problem = "a zero byte, so it is binary or UTF-16" if "\0" in text else "a byte that cannot be decoded"
        text, count = _NOT_TEXT.subn(" ", text)
        self.report("undecodable bytes", f"{name}, line {line} has {problem}; {self._cure}", count)
        return text


def codec_name(encoding: str) -> str:
    """Python's name for an encoding; for UTF-8, the one that allows a byte-order mark."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise UsageError(f"--encoding {encoding} is not a text encoding; try utf-8, cp1252 or utf-16") from None
    name = codecs.lookup(encoding).name
    return "utf-8-sig" if name == "utf-8" else name


class _Stretch(io.RawIOBase):
    """Bytes that were already read, then a stream up to a limit."""

    def __init__(self, head: bytes, stream: Any, limit: int | None) -> None:
        self._head, self._stream, self._left = head, stream, sys.maxsize if limit is None else limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._head:
            count = min(len(buffer), len(self._head))
            buffer[:count], self._head = self._head[:count], self._head[count:]
            return count
        count = self._stream.readinto(memoryview(buffer)[: self._left])
        self._left -= count
        return count


@contextmanager
def open_bytes(source: Source) -> Iterator[IO[bytes]]:
    """A source's content, decompressed. Failures while the block reads it become errors that name the file."""
    with ExitStack() as stack:
        raw: Any = stack.enter_context(source.path.open("rb")) if source.path else sys.stdin.buffer
        if source.stop is not None:
            raw.seek(source.start)
            yield io.BufferedReader(_Stretch(b"", raw, source.size), _BUFFER)
            return
        if source.head:
            raw = io.BufferedReader(_Stretch(source.head, raw, None), _BUFFER)
        stream = stack.enter_context(xopen(raw, "rb", threads=0))
        try:
            yield stream
        except Exception as error:
            if not _is_decompression_failure(error):
                raise
            raise EmbedtoolError(f"{source.name} is cut short or damaged ({error}); get a whole copy") from None


def _is_decompression_failure(error: Exception) -> bool:
    """Each compression library has an error class of its own; gzip's and bzip2's are OSErrors without a number."""
    library = type(error).__module__
    unnumbered = isinstance(error, OSError) and error.errno is None
    return (
        unnumbered or isinstance(error, EOFError) or any(name in library for name in ("zlib", "lzma", "zstd", "igzip"))
    )


@contextmanager
def open_text(source: Source, encoding: str) -> Iterator[IO[str]]:
    """A source's text, with every kind of line end as a newline. Pass what is read through `Faults.check`."""
    codec = codec_name(encoding).removesuffix("-sig" if source.start else "")
    with open_bytes(source) as stream:
        try:
            yield io.TextIOWrapper(stream, codec, "embedtool")
        except UnicodeError as error:
            raise EmbedtoolError(f"{source.name} is not {encoding} ({error}); correct --encoding") from None
