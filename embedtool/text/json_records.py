"""Records of JSON: an object a line, an array of objects, or objects that are each spread over lines."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_RECORD_CHARACTERS
from embedtool.text import fields
from embedtool.text.decoding import Chunk, Faults, lines_of
from embedtool.text.fields import Records, Row, Wanted

Path = tuple[str, ...]  # the keys that lead to a field
Objects = Iterator[tuple[int, dict[str, object]]]

# Comments above the JSON are a fault in it, and must not make it pass for plain text.
BEGINNING = re.compile(rb'\s*+(?:(?:#|//|```).*+\s*+)*+(?:\[\s*+)?\{\s*+"(?:[^"\\\n]|\\.)*+"\s*+:')
_SPREAD_OUT = re.compile(rb"\s*+(?:\[\s*+(?:[{\]]|\Z)|\{[ \t]*+\n)")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*+")
_RECORDS_FOR_NAMES = 1000  # JSON leaves out fields that have no value, so the first record may not name them all
_DEEPEST = 20
_ABSENT = object()
# Numbers stay as they were written, so that an id such as 1.10 still leads back to its record.
_parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).raw_decode


def has_a_record_a_line(head: bytes) -> bool:
    return not _SPREAD_OUT.match(head)


def read(
    chunks: Iterable[Chunk], head: Chunk, wanted: Wanted, faults: Faults, top: Iterable[Chunk] | None = None
) -> Records:
    """`head` is the first chunk. For a stretch, `top` is the whole file, whose start names the fields."""
    if top is not None or has_a_record_a_line(head.text):
        objects, place = _by_line(chunks, head.name, head.first_line, faults), f"{head.name}, line"
    else:
        objects, place = _spread_out(chunks, head.name, faults), f"{head.name}, record"
    objects, sample = itertools.tee(objects) if top is None else (objects, _by_line(top, head.name, 1, Faults("skip")))
    if (known := _known_paths(sample, wanted)) is None:
        return Records([], iter(()))
    names = list(known)
    chosen = [names[at] for at in wanted.choose(names, head.name)]
    return Records(chosen, _values(objects, [known[name] for name in chosen], wanted, place, faults))


def _by_line(chunks: Iterable[Chunk], name: str, first_line: int, faults: Faults) -> Objects:
    for number, line in enumerate(lines_of(chunks), first_line):
        if not (line := line.strip().removeprefix("\ufeff")):  # files that were joined each bring a byte-order mark
            continue
        try:
            record, end = _parse(line)
        except (ValueError, RecursionError) as error:
            faults.bad_record(f"{name}, line {number}", f"this is not one whole JSON object ({_reason(error)})")
            continue
        if end == len(line) and isinstance(record, dict):
            yield number, record
        else:
            faults.bad_record(f"{name}, line {number}", "this is not a single JSON object")


def _spread_out(chunks: Iterable[Chunk], name: str, faults: Faults) -> Objects:
    """Objects in arrays or one after another, by number. After bad syntax, nothing shows where the next one begins."""
    chunks = iter(chunks)
    text, at, first_line, number, open_arrays = "", 0, 1, 0, 0
    while True:
        between = _BETWEEN_OBJECTS.match(text, at)
        assert between
        at, open_arrays = between.end(), open_arrays + between[0].count("[") - between[0].count("]")
        try:
            record, at = _parse(text, at)
        except (ValueError, RecursionError) as error:
            too_long = len(text) - at > MAX_RECORD_CHARACTERS
            if not too_long and (more := _at_least(chunks, len(text) - at)):
                text, at, first_line = text[at:] + more, 0, first_line + text.count("\n", 0, at)
                continue
            if at == len(text) and not open_arrays:
                return
            line = first_line + text.count("\n", 0, min(getattr(error, "pos", at), len(text) - 1))
            limit = f", or is over the limit of {MAX_RECORD_CHARACTERS:,} characters" * too_long
            problem = f"record {number + 1} is cut short or not JSON ({_reason(error)}){limit}"
            raise EmbedtoolError(f"{name}, line {line}: {problem}; mend it") from None
        number += 1
        if isinstance(record, dict):
            yield number, record
        else:
            faults.bad_record(f"{name}, record {number}", "this is not a JSON object")


def _at_least(chunks: Iterator[Chunk], size: int) -> str:
    """More text: as much again as there is, so that a long record is not parsed more than a few times."""
    more = bytearray()
    while len(more) <= size and (chunk := next(chunks, None)):
        more += chunk.text
    return more.decode()


def _reason(error: Exception) -> str:
    return getattr(error, "msg", "too deep")


def _known_paths(sample: Objects, wanted: Wanted) -> dict[str, Path] | None:
    """The fields of the first records, by their dotted names; None if there is no record."""
    known: dict[str, Path] | None = None
    for _, record in itertools.islice(sample, _RECORDS_FOR_NAMES):
        known = (known or {}) | {".".join(path): path for path in _paths(record, ())}
        if (wanted.names or wanted.is_text) and all(fields.find(name, list(known)) for name in wanted.named):
            break
    return known


def _paths(record: dict[str, object], above: Path) -> Iterator[Path]:
    for key, value in record.items():
        if isinstance(value, dict) and value and len(above) < _DEEPEST:
            yield from _paths(value, (*above, key))
        else:
            yield (*above, key)


def _values(objects: Objects, paths: list[Path], wanted: Wanted, place: str, faults: Faults) -> Iterator[Row]:
    required = range(len(paths)) if wanted.is_text else [len(paths) - 1] if wanted.id_name else []
    keys = [".".join(path) for path in paths]
    for number, record in objects:
        values = list(map(record.get, keys))
        try:
            "".join(values)  # type: ignore[arg-type]  # the quickest test that all are strings
        except TypeError:
            values = [_follow(record, path) for path in paths]
            if problem := _unusable(values, paths, required, len(wanted.names)):
                faults.bad_record(f"{place} {number}", problem)
                continue
            values = list(map(as_text, values))
        yield number, values  # type: ignore[misc]


def _follow(value: object, path: Path) -> object:
    for key in path:
        if not isinstance(value, dict):
            return None if value is None else _ABSENT
        value = value.get(key, _ABSENT)
    return value


def _unusable(values: Sequence[object], paths: list[Path], required: Iterable[int], texts: int) -> str | None:
    """What is wrong with a record, if anything. Of several text fields, one is enough."""
    has_text = any(value is not _ABSENT for value in values[:texts])
    for at in required:
        if values[at] is _ABSENT and not (at < texts and has_text):
            return f"the record has no field {'.'.join(paths[at])}"
        if isinstance(values[at], list | dict | bool):
            return f"the field {'.'.join(paths[at])} is not a string"
    return None


def as_text(value: object) -> str:
    """A value as a table's cell would hold it."""
    if value is None or value is _ABSENT:
        return ""
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
