"""Which files the arguments name, in what order, and under what names their documents go."""

import fnmatch
import os
import stat
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

from embedtool.errors import EmbedtoolError

STANDARD_INPUT = "-"
_COMPRESSIONS = {".gz", ".bz2", ".xz", ".zst", ".zstd"}
_PAGES = {".html", ".htm", ".xhtml"}
_FORMATS = {".txt": "text", ".text": "text", ".md": "text", ".csv": "csv", ".tsv": "tsv", ".tab": "tsv"}
_FORMATS |= dict.fromkeys((".jsonl", ".ndjson", ".json"), "json") | dict.fromkeys((".parquet", ".pq"), "parquet")
_FORMATS |= dict.fromkeys(_PAGES, "text")
_OTHER_SUFFIXES = {".counts", ".lsa", ".plsa", ".lda", ".glove", ".vectors", ".mtx", ".mm", ".ldac", ".vec", ".bin"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}  # hidden where they were made
_STAMP_BYTES = 256


class Stamp(NamedTuple):
    """What a file was like when its reading began: its size, the time of its last change, and its last bytes."""

    size: int
    changed: int
    ending: bytes

    @classmethod
    def of(cls, file: IO[bytes]) -> "Stamp | None":
        """None for a pipe."""
        status = os.fstat(file.fileno())
        is_file = stat.S_ISREG(status.st_mode)
        return cls(status.st_size, status.st_mtime_ns, _bytes_before(file, status.st_size)) if is_file else None

    def holds_for(self, file: IO[bytes]) -> bool:
        """Whether the file is as it was, or has only been added to."""
        status = os.fstat(file.fileno())
        if status.st_size == self.size:
            return status.st_mtime_ns == self.changed
        return _bytes_before(file, self.size) == self.ending


def _bytes_before(file: IO[bytes], end: int) -> bytes:
    return os.pread(file.fileno(), min(end, _STAMP_BYTES), max(end - _STAMP_BYTES, 0))


@dataclass(frozen=True)
class Source:
    """A file, or the whole lines in bytes `start` to `stop` of it. `name` begins the ids of its documents.

    Standard input has no path, and `head` holds what was already read of it. Nor have `texts` from Python.
    """

    path: Path | None
    name: str
    in_folder: bool = False
    head: bytes = b""
    start: int = 0
    stop: int | None = None
    first_line: int = 1
    stamp: Stamp | None = None
    texts: Iterable[object] | None = None
    ids: Iterable[object] | None = None

    @property
    def format(self) -> str | None:
        """What the suffix says the file holds."""
        return _FORMATS.get(self._suffix)

    @property
    def is_compressed(self) -> bool:
        return _suffix(self.name).lower() in _COMPRESSIONS

    @property
    def is_page(self) -> bool:
        return self._suffix in _PAGES

    @property
    def _suffix(self) -> str:
        return _suffix(_without(self.name, _COMPRESSIONS)).lower()

    @property
    def size(self) -> int | None:
        """The bytes to read, unless this is a pipe."""
        if self.stop is not None:
            return self.stop - self.start
        try:
            status = self.path.stat() if self.path else None
        except OSError:  # opening it will say what is wrong
            return 0
        return status.st_size if status and stat.S_ISREG(status.st_mode) else None


def short_name(argument: str) -> str:
    """An input's own name, without its place."""
    return "stdin" if argument == STANDARD_INPUT else Path(os.path.normpath(Path(argument).absolute())).name


def stem(argument: str) -> str:
    """An input's name, less known format and compression suffixes."""
    return _without(_without(short_name(argument), _COMPRESSIONS), {*_FORMATS, *_OTHER_SUFFIXES})


def _without(name: str, suffixes: set[str]) -> str:
    suffix = _suffix(name)
    return name.removesuffix(suffix) if suffix.lower() in suffixes else name


def _suffix(name: str) -> str:
    """As Path.suffix, which costs as much as reading a small file."""
    start, _, ending = name.rpartition(".")
    return "." + ending if start and "/" not in ending else ""


def find_sources(arguments: Sequence[str], include: str | None = None, head: bytes = b"") -> list[Source]:
    """The files to read. Their names are relative to the deepest folder that holds every input."""
    places = {name: Path(os.path.normpath(Path(name).absolute())) for name in arguments if name != STANDARD_INPUT}
    for argument in places:
        if not argument or not Path(argument).exists():
            raise EmbedtoolError(f"{argument or 'an input with an empty name'} does not exist")
    folders = {argument for argument in places if Path(argument).is_dir()}
    root = os.path.commonpath(
        [place if name in folders else place.parent for name, place in places.items()] or [Path()]
    )
    sources = []
    for argument in arguments:
        if argument == STANDARD_INPUT:
            sources.append(Source(None, "stdin", head=head))
            continue
        path, name = Path(argument).absolute(), places[argument].relative_to(root)
        if argument in folders:
            sources += _folder(argument, path, "".join(part + "/" for part in name.parts), include)
        else:
            sources.append(Source(path, _portable(name.as_posix()), stamp=_stamp(path)))
    return sources


def _stamp(path: Path) -> Stamp | None:
    """A named file is stamped at once, since it is opened several times before it is read."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return Stamp.of(file)


def _folder(argument: str, place: Path, prefix: str, include: str | None) -> list[Source]:
    names = [name for name in _walk(str(place), "", frozenset()) if not include or _matches(name, include)]
    if not names:
        raise EmbedtoolError(f"{argument} holds no files" + (f" that match --include {include}" if include else ""))
    return [Source(place / name, _portable(prefix + name), in_folder=True) for name in names]


def _portable(name: str) -> str:
    """A file's name, the same in every locale and whichever way its file system stores accents."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="surrogateescape"))


def _matches(name: str, pattern: str) -> bool:
    name, pattern = name.lower(), pattern.lower().removeprefix("**/")
    return fnmatch.fnmatchcase(name, pattern) or fnmatch.fnmatchcase(name.rpartition("/")[2], pattern)


def _walk(directory: str, prefix: str, above: frozenset[Path]) -> Iterator[str]:
    """Visible files by code point, leaving out embedtool's own results and links that lead in a circle."""
    real = Path(directory).resolve()
    with os.scandir(directory) as listing:
        entries = sorted(listing, key=lambda entry: _portable(entry.name))
    if real in above or (prefix and _is_result({entry.name for entry in entries})):
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name.lower() in _SYSTEM_FILES:
            continue
        if entry.is_dir():
            yield from _walk(entry.path, f"{prefix}{entry.name}/", above | {real})
        elif entry.is_file() or entry.is_symlink():
            yield prefix + entry.name


def _is_result(names: set[str]) -> bool:
    return "manifest.json" in names and any(name.endswith(".npy") or name == "vocab.txt" for name in names)
