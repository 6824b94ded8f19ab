"""Sharing sources among workers that each read for themselves."""

import os
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from embedtool.errors import UsageError
from embedtool.runtime.engine import Engine
from embedtool.settings.reading import Reading
from embedtool.text import reader
from embedtool.text.decoding import codec_name, open_bytes
from embedtool.text.inputs import Source

_LARGEST, _SMALLEST = 2**26, 2**16
_LINE_SEARCH = 2**20
_OPEN_FILES = ("/dev/stdin", "/dev/fd/", "/proc/self/fd/")


def portions(engine: Engine, sources: list[Source], reading: Reading) -> list[list[Source]]:
    """Groups of small sources, and stretches of those large ones that can be read from the middle."""
    if not engine.space.shared:
        return [sources]
    if piped := next((source for source in sources if _is_private(source)), None):
        raise UsageError(
            f"workers cannot read the pipe or open file {piped.name}; name a shared file, or drop --scheduler"
        )
    size = min(max(sum(source.size or 0 for source in sources) // (4 * engine.workers), _SMALLEST), _LARGEST)
    groups: list[list[Source]] = []
    held = size
    for source in sources:
        for part in _stretches(engine, source, size) if _can_be_cut(source, reading, size) else [source]:
            if held >= size:
                groups.append([])
                held = 0
            groups[-1].append(part)
            held += part.size or 0
    return groups


def _is_private(source: Source) -> bool:
    """Whether this is a pipe, or a name for an open file, which would be another file in another process."""
    return source.size is None or os.path.normpath(source.path or "").startswith(_OPEN_FILES)


def _can_be_cut(source: Source, reading: Reading, size: int) -> bool:
    by_line = reader.layout(source, reading) == "text" and reader.unit(source, reading) == "line"
    if (source.size or 0) <= size or not by_line or codec_name(reading.encoding) != "utf-8-sig":
        return False
    assert source.path
    with open_bytes(source) as content, source.path.open("rb") as stored:
        return content.read(64) == stored.read(64)


def _stretches(engine: Engine, source: Source, size: int) -> list[Source]:
    total = source.size or 0
    found = engine.run(_next_line, [(source.path, offset) for offset in range(size, total, size)])
    edges = sorted({0, total, *filter(None, found)})
    parts = [replace(source, start=start, stop=stop) for start, stop in pairwise(edges)]
    line = 1
    for index, count in enumerate(engine.run(_count_lines, zip(parts))):
        parts[index] = replace(parts[index], first_line=line)
        line += count
    return parts


def _next_line(path: Path, offset: int) -> int | None:
    with path.open("rb") as file:
        file.seek(offset)
        return file.tell() if file.readline(_LINE_SEARCH).endswith(b"\n") else None


def _count_lines(part: Source) -> int:
    lines, previous = 0, b""
    with open_bytes(part) as file:
        while chunk := file.read(_LINE_SEARCH):
            lines += chunk.count(b"\n") - (previous + chunk[:1] == b"\r\n")
            lines += chunk.count(b"\r") - chunk.count(b"\r\n") if b"\r" in chunk else 0
            previous = chunk[-1:]
    return lines
