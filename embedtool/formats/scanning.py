"""Reading files of numbers: text in chunks of whole lines, and a chunk as its fields."""

import itertools
from collections.abc import Iterator

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels import decimals
from embedtool.runtime import progress
from embedtool.runtime.workspace import Workspace
from embedtool.settings.limits import MAX_RECORD_CHARACTERS
from embedtool.text import decoding
from embedtool.text.decoding import Chunk, Faults
from embedtool.text.inputs import Source

FLOAT32_LIMIT = 2.0**128 - 2.0**103  # the least number that rounds to infinity
ENCODING_CURE = "check --format, or name its --encoding (such as cp1252 or utf-16)"
_CHUNK = 2**20
_BYTES_PER_CHARACTER = 32  # what a task needs for a chunk, if every other character starts a field


def fault(name: str, line: int, problem: str) -> EmbedtoolError:
    return EmbedtoolError(f"{name}, line {line}: {problem}")


def excerpt(text: str) -> str:
    return f'"{text[:40]}..."' if len(text) > 40 else f'"{text}"'


def whole_numbers(line: str, count: int) -> list[int] | None:
    """The numbers of a header line, if it is just this many."""
    fields = line.split(None, count)
    sound = len(fields) == count and all(field.isascii() and field.isdigit() and len(field) < 19 for field in fields)
    return [int(field) for field in fields] if sound else None


class TextFile:
    """A file's first lines one at a time, and the rest in chunks. `number` is the number of the next line."""

    def __init__(self, source: Source, encoding: str, space: Workspace, faults: Faults | None = None) -> None:
        self.name, self.number, self._ahead, self._at = source.name, 1, b"", 0
        size = max(min(_CHUNK, space.task_bytes // _BYTES_PER_CHARACTER), 1)
        longest = min(MAX_RECORD_CHARACTERS, 4 * space.task_bytes // _BYTES_PER_CHARACTER)
        cure = "check --format" + (", or raise --memory" if longest < MAX_RECORD_CHARACTERS else "")
        chunks = decoding.chunks(source, encoding, faults or Faults(cure=ENCODING_CURE), size)
        self._chunks = decoding.whole_lines(chunks, longest, cure)

    def peek(self) -> str:
        """The next line that is not blank, without taking it; empty at the end."""
        while True:
            if self._at == len(self._ahead):
                self._ahead, self._at = next((chunk.text for chunk in self._chunks), b""), 0
            line = self._ahead[self._at : self._ahead.find(b"\n", self._at) + 1]
            if not line or line.strip(b" \t\n"):
                return line.decode()
            self._at, self.number = self._at + len(line), self.number + 1

    def take(self) -> str:
        line = self.peek()
        self._at, self.number = self._at + len(line.encode()), self.number + 1
        return line

    def fault(self, problem: str) -> EmbedtoolError:
        """An error about the line that `peek` gives."""
        return fault(self.name, self.number, problem) if self.peek() else EmbedtoolError(f"{self.name} holds no data")

    def chunks(self) -> Iterator[Chunk]:
        ahead = [Chunk.of(self._ahead[self._at :], self.name, self.number)] * (self._at < len(self._ahead))
        with progress.stage("reading", None, "lines") as advance:
            for chunk in itertools.chain(ahead, self._chunks):
                yield chunk
                advance(chunk.lines)

    def lines(self) -> Iterator[str]:
        return decoding.lines_of(self.chunks())


class Fields:
    """A chunk cut at blanks and at `separator`.

    Field i begins at byte `starts[i]`, and `values[i]` is its number, or NaN. Each line that is not blank has `sizes`
    fields, from `firsts` on.
    """

    def __init__(self, chunk: Chunk, separator: str = " ") -> None:
        self.chunk, self.bytes = chunk, np.frombuffer(chunk.text, np.uint8)
        most, self._line_ends = len(chunk.text) // 2, np.empty(chunk.lines, np.int32)
        values, starts = np.empty(most), np.empty(most, np.int32)
        count = decimals.read_fields(self.bytes, ord(separator), values, starts, self._line_ends)
        self.values, self.starts = values[:count], starts[:count]
        sizes = np.diff(self._line_ends, prepend=0)
        self.sizes, self.firsts = sizes[sizes > 0], (self._line_ends - sizes)[sizes > 0]

    def fault(self, field: int, problem: str) -> EmbedtoolError:
        """An error that names the field's line, and quotes the field in the place of {}."""
        line = self.chunk.first_line + int(np.searchsorted(self._line_ends, field, "right"))
        spelling = self.chunk.text[self.starts[field] :][:200].replace(b"\t", b" ").replace(b"\n", b" ").split(b" ")[0]
        return fault(self.chunk.name, line, problem.replace("{}", excerpt(spelling.decode(errors="ignore"))))

    def require(self, sound: np.ndarray, fields: np.ndarray, problem: str) -> None:
        """Refuse the first of `fields` that is not `sound`."""
        if not sound.all():
            raise self.fault(fields.flat[sound.argmin()], problem)

    def numbers(self, fields: np.ndarray) -> np.ndarray:
        values = self.values[fields]
        self.require(np.abs(values) < FLOAT32_LIMIT, fields, "{} is not a finite number like -0.25 or 1e-3")
        return values

    def counts(self, fields: np.ndarray) -> np.ndarray:
        values = self.numbers(fields)
        self.require(values >= 0, fields, "{} is negative, which a count cannot be")
        return values

    def ids(self, fields: np.ndarray, first: int, count: int, what: str) -> np.ndarray:
        """The fields as ids from 0, where the file numbers `count` things from `first`."""
        values = self.values[fields] - first
        sound = (values >= 0) & (values < count) & (values == np.floor(values))
        self.require(sound, fields, f"{{}} is not the number of {what}, from {first} to {first + count - 1}")
        return values.astype(np.int32)
