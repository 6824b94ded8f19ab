"""Documents in CSV, TSV and JSON Lines: a record each."""

import csv
import io
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings import MAX_RECORD_CHARACTERS, MAX_UNBROKEN_CHARACTERS, Reading
from embedtool.text import plain
from embedtool.text.decoding import Faults

Record = tuple[int, str, str]  # first line, id (empty for none) and text
_HEADER_SEARCH = 20  # lines in which to look for the header, below any title
_DELIMITERS = ",;\t"


def documents(
    file: IO[str], name: str, layout: str | None, reading: Reading, faults: Faults
) -> Iterator[plain.Fragment]:
    """A `layout` of None is JSON Lines if the file begins with a brace, and CSV otherwise."""
    lines = _checked_lines(file, name, faults)
    top = list(itertools.islice(lines, _HEADER_SEARCH))
    if not (start := "".join(top).lstrip()):
        return
    if layout == "jsonl" or (layout is None and start.startswith("{")):
        if start.startswith("["):
            raise EmbedtoolError(f"{name} is a JSON array; give JSON Lines, an object a line, as jq -c '.[]' prints")
        records = _json_records(itertools.chain(top, lines), name, reading, faults)
    else:
        records = _table_records(top, lines, name, layout, reading, faults)
    for line, identifier, text in records:
        identifier = identifier.strip() or f"{name}:{line}"
        if len(text) > MAX_UNBROKEN_CHARACTERS:
            flat = io.StringIO(text.replace("\n", " "))
            yield from plain.one_document(plain.chunks(flat, name, line, Faults(skip=True)), identifier)
        else:
            yield plain.Fragment([identifier], text.encode(errors="replace").replace(b"\n", b" ") + b"\n")


def _checked_lines(file: IO[str], name: str, faults: Faults) -> Iterator[str]:
    for number in itertools.count(1):
        if not (line := file.readline(MAX_RECORD_CHARACTERS + 1)):
            return
        if len(line) > MAX_RECORD_CHARACTERS:
            raise _too_long(name, number)
        if "\0" in line or not line.isascii():
            before = faults.skipped.total()
            mended = faults.encode(line, name, number)
            line = line if faults.skipped.total() == before else mended.decode()
        yield line


def _too_long(name: str, line: int) -> EmbedtoolError:
    return EmbedtoolError(f"{name}, line {line}: a record is over the limit of {MAX_RECORD_CHARACTERS:,} characters")


def _find(wanted: str, fields: Sequence[str]) -> list[int]:
    """The fields with this name or, failing that, with it in another case or with spaces around it."""
    exact = [index for index, field in enumerate(fields) if field == wanted]
    return exact or [index for index, field in enumerate(fields) if field.strip().lower() == wanted.strip().lower()]


def _choose_fields(fields: Sequence[str], name: str, reading: Reading) -> tuple[int, int | None]:
    """The positions of the text and of the id."""
    listed = ", ".join(field.strip()[:40] for field in fields[:30])

    def position(wanted: str, option: str) -> int:
        if len(found := _find(wanted, fields)) != 1:
            problem = f"{len(found)} fields" if found else "no field"
            raise EmbedtoolError(f"{name} has {problem} named {wanted}; give {option} one of: {listed}")
        return found[0]

    id_at = position(reading.id_field, "--id-field") if reading.id_field else None
    if reading.text_field:
        return position(reading.text_field, "--text-field"), id_at
    others = [index for index in range(len(fields)) if index != id_at]
    if len(others) != 1:
        raise UsageError(f"{name} has several fields; say which holds the text with --text-field: {listed}")
    return others[0], id_at


def _json_records(lines: Iterable[str], name: str, reading: Reading, faults: Faults) -> Iterator[Record]:
    keys: list[str] = []
    parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).decode
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            record = parse(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            faults.bad_record(name, number, f"this is not one whole JSON object ({getattr(error, 'msg', 'too deep')})")
            continue
        if not isinstance(record, dict):
            faults.bad_record(name, number, "this is not a JSON object")
            continue
        keys = keys or _choose_keys(list(record), f"{name}, line {number},", reading, faults)
        if problem := next(filter(None, (_unusable(record, key) for key in keys)), None):
            faults.bad_record(name, number, problem)
        else:
            yield number, (record[keys[1]] or "") if len(keys) > 1 else "", record[keys[0]] or ""


def _choose_keys(fields: list[str], name: str, reading: Reading, faults: Faults) -> list[str]:
    named = [key for key in (reading.text_field, reading.id_field) if key]
    if faults.skip:  # the first record may itself be one to pass over
        fields += [key for key in named if not _find(key, fields)]
    return [fields[at] for at in _choose_fields(fields, name, reading) if at is not None]


def _unusable(record: dict[str, Any], key: str) -> str | None:
    if key not in record:
        return f"the record has no field {key}"
    return None if record[key] is None or isinstance(record[key], str) else f"the field {key} is not a string"


def _table_records(
    top: list[str], rest: Iterable[str], name: str, layout: str | None, reading: Reading, faults: Faults
) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))
    quoting: dict[str, Any] = {"quoting": csv.QUOTE_NONE} if layout == "plain-tsv" else {}
    above, delimiter = _find_header(top, layout, reading.text_field)
    quoting |= {"delimiter": delimiter, "skipinitialspace": delimiter != "\t", "strict": True}
    rows = _rows(csv.reader(itertools.chain(top[above:], rest), **quoting), above, name, faults)
    _, header = next(rows, (0, [""]))
    width = len(header)
    while len(header) > 1 and not header[-1].strip():
        header.pop()
    text_at, id_at = _choose_fields(header, name, reading)
    for line, row in rows:
        if row == header or (len(row) > 1 and not any(map(str.strip, row))):
            continue  # the header of another file joined on, or a spreadsheet's empty row
        if len(row) < len(header) or any(map(str.strip, row[width:])):
            faults.bad_record(name, line, f"the record has {len(row)} fields and the header has {len(header)}")
        else:
            yield line, "" if id_at is None else row[id_at], row[text_at]


def _rows(reader: Any, above: int, name: str, faults: Faults) -> Iterator[tuple[int, list[str]]]:
    while True:
        line = above + reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise _too_long(name, line) from None
            hint = ", or if quotes are just text use --input-format plain-tsv" * (reader.dialect.delimiter == "\t")
            faults.bad_record(name, line, f"a quoted field does not end properly ({error}){hint}")
            continue
        if row and not (len(row) == 1 and row[0].isspace()):
            yield line, row


def _find_header(top: list[str], layout: str | None, text_field: str | None) -> tuple[int, str]:
    """How many lines lie above the header, and the delimiter."""
    delimiters = "\t" if layout == "plain-tsv" else _DELIMITERS[::-1] if layout == "tsv" else _DELIMITERS
    filled = [index for index, line in enumerate(top) if line.strip(_DELIMITERS + " \n")] or [0]
    if len(declared := top[filled[0]].strip('"\n')) == len("sep=;") and declared.lower().startswith("sep="):
        delimiters, filled = declared[-1], filled[1:] or [len(top)]  # Excel's way to name the delimiter

    def fields(index: int, delimiter: str) -> list[str]:
        return next(csv.reader(top[index : index + 1], delimiter=delimiter, skipinitialspace=delimiter != "\t"), [])

    for index, delimiter in itertools.product(filled, delimiters):
        if text_field and _find(text_field, fields(index, delimiter)):
            return index, delimiter
    return filled[0], max(delimiters, key=lambda delimiter: len(fields(filled[0], delimiter)))
