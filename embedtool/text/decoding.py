"""From a source to chunks of lines in UTF-8, and what happens at bytes that are not text."""

import codecs
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings.limits import MAX_RECORD_CHARACTERS
from embedtool.text.inputs import Source
from embedtool.text.streams import open_bytes

# A bad byte becomes a lone surrogate, which is looked for later, when its line is known.
codecs.register_error("embedtool", lambda error: ("\udcff", error.end))
_NOT_TEXT = re.compile("[\0\udcff]")
_LAST_CHARACTER = re.compile(rb"(?s).[\x80-\xbf]{0,3}\Z")
_CHUNK = 2**18  # stays in the processor's cache, and is far shorter than any limit on a token or a line
_WORTH_NUMPY = 2**15
_SIGNATURES = {
    b"%PDF-": "a PDF file, not text; convert it",
    b"{\\rtf": "an RTF file, not text; convert it",
    b"PK\x03\x04": "a zip, Word or Excel file, not text; convert it",
    b"PAR1\x15": "a Parquet file, not text; give it as an uncompressed file with --input-format parquet",
}
_SIGNATURE_BYTES = 512  # nearly every binary format has a zero byte this early


class Chunk(NamedTuple):
    """UTF-8 text of the file `name`, in which a newline ends each line. It is whole lines, or a piece of a long one."""

    text: bytes
    name: str
    first_line: int
    lines: int  # that end in it

    @classmethod
    def of(cls, text: bytes, name: str, first_line: int = 1) -> "Chunk":
        return cls(text, name, first_line, count_lines(text))


class Faults:
    """Stops at bad input or, if asked to carry on, counts what is passed over.

    `on_error` is the value of --on-error, and None for a file that it does not apply to. `blank` takes the place of an
    undecodable byte that is passed over.
    """

    def __init__(
        self,
        on_error: str | None = None,
        cure: str = "name its --encoding (such as cp1252 or utf-16)",
        blank: str = " ",
    ) -> None:
        self.skip, self._cure, self._blank = on_error == "skip", cure, blank
        self._offer = ", or pass over it with --on-error skip" if on_error else ""
        self.skipped: Counter[str] = Counter()

    def report(self, kind: str, message: str, count: int = 1) -> None:
        if not self.skip:
            raise EmbedtoolError(message + self._offer)
        self.skipped[kind] += count

    def bad_record(self, place: str, problem: str, cure: str = "mend it") -> None:
        self.report("malformed records", f"{place}: {problem}; {cure}")

    def checked(self, text: bytes, name: str, first_line: int) -> bytes:
        """The text, if it is UTF-8 without zero bytes, or else mended."""
        decoded = text.decode(errors="embedtool")
        if b"\0" not in text and "\udcff" not in decoded:
            return text
        line = first_line + _NOT_TEXT.split(decoded, 1)[0].count("\n")
        problem = "a zero byte, so it is binary or UTF-16" if b"\0" in text else "a byte that cannot be decoded"
        decoded, count = _NOT_TEXT.subn(self._blank, decoded)
        self.report("undecodable bytes", f"{name}, line {line} has {problem}; {self._cure}", count)
        return decoded.encode()


def codec_name(encoding: str) -> str:
    """Python's name for an encoding."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise UsageError(f"--encoding {encoding} is not a text encoding; try utf-8, cp1252 or utf-16") from None
    return codecs.lookup(encoding).name.removesuffix("-sig")


def chunks(source: Source, encoding: str, faults: Faults, size: int | None = None) -> Iterator[Chunk]:
    """A source's text, without its byte-order mark, with a newline for each kind of line end and after the last."""
    line, rest, mark, within_line = source.first_line, b"", b"" if source.start else codecs.BOM_UTF8, False
    for block in itertools.chain(_blocks(source, encoding, faults, size or _CHUNK), [b""]):
        text = rest + block
        end = _place_to_cut(text) if block else len(text)
        text, rest, mark = text[:end].removeprefix(mark), text[end:], b"" if end else mark
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        within_line = not text.endswith(b"\n") if text else within_line
        if within_line and not block:
            text += b"\n"
        if text:
            chunk = Chunk.of(faults.checked(text, source.name, line), source.name, line)
            line += chunk.lines
            yield chunk


def count_lines(text: bytes) -> int:
    """The newlines in a text. On a long one NumPy is several times as fast, and lets other threads run."""
    if len(text) < _WORTH_NUMPY:
        return text.count(b"\n")
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))


def _blocks(source: Source, encoding: str, faults: Faults, size: int) -> Iterator[bytes]:
    """A source's content in UTF-8, not yet checked. A binary file that is passed over has none."""
    codec = codec_name(encoding)
    with open_bytes(source) as stream:
        head = b"" if source.start else stream.peek(_SIGNATURE_BYTES)[:_SIGNATURE_BYTES]
        kind = next((kind for start, kind in _SIGNATURES.items() if head.startswith(start)), None)
        if kind or (faults.skip and b"\0" in head and b"\0" not in " ".encode(codec)):
            faults.report("binary files", f"{source.name} is {kind}")
        elif codec == "utf-8":
            yield from iter(lambda: stream.read(size), b"")
        else:
            file = io.TextIOWrapper(stream, codec, "embedtool", newline="")
            try:
                yield from iter(lambda: file.read(size).encode(errors="surrogateescape"), b"")
            except UnicodeError as error:
                raise EmbedtoolError(f"{source.name} is not {encoding} ({error}); correct --encoding") from None
            file.detach()  # which would otherwise close the stream


def _place_to_cut(text: bytes) -> int:
    """After the last line end, or else before the last character. A final CR may be half of a CRLF, so it waits."""
    if end := max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1:
        return end
    last = _LAST_CHARACTER.search(text, max(len(text) - 4, 0))
    return last.start() if last else 0


def whole_lines(pieces: Iterable[Chunk], longest: int | None = None, cure: str = "split it") -> Iterator[Chunk]:
    """The chunks, with the pieces of each long line joined. A line of over `longest` characters is refused."""
    longest = longest or MAX_RECORD_CHARACTERS
    held: list[bytes] = []
    length = 0
    for chunk in pieces:
        if held or not chunk.lines:
            held.append(chunk.text)
            if (length := length + len(chunk.text.partition(b"\n")[0].decode())) > longest:
                place = f"{chunk.name}, line {chunk.first_line}"
                raise EmbedtoolError(f"{place}: it is over the limit of {longest:,} characters; {cure}")
        if chunk.lines:
            yield chunk._replace(text=b"".join(held)) if held else chunk
            held, length = [], 0


def lines_of(pieces: Iterable[Chunk]) -> Iterator[str]:
    """Each line, with its newline."""
    return itertools.chain.from_iterable(map(bytes.decode, io.BytesIO(chunk.text)) for chunk in whole_lines(pieces))
