"""Records of JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from embedtool.settings.reading import Reading
from embedtool.text import fields
from embedtool.text.decoding import Faults

# Numbers stay as they were written, so that an id such as 1.10 still leads back to its record.
_parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False).raw_decode


def records(lines: Iterable[str], name: str, reading: Reading, faults: Faults) -> Iterator[fields.Record]:
    text_key = id_key = None
    for number, line in enumerate(lines, 1):
        if not (line := line.strip().removeprefix("\ufeff")):  # files that were joined each bring a byte-order mark
            continue
        try:
            record, end = _parse(line)
        except (ValueError, RecursionError) as error:
            faults.bad_record(name, number, f"this is not one whole JSON object ({getattr(error, 'msg', 'too deep')})")
            continue
        if end < len(line) or not isinstance(record, dict):
            faults.bad_record(name, number, "this is not a single JSON object")
            continue
        if text_key is None:
            text_key, id_key = _choose_keys(list(record), f"{name}, line {number},", reading, faults)
        text, identifier = record.get(text_key), "" if id_key is None else record.get(id_key)
        if isinstance(text, str) and isinstance(identifier, str):
            yield number, identifier, text
        elif problem := _unusable(record, text_key) or _unusable(record, id_key):
            faults.bad_record(name, number, problem)
        else:
            yield number, identifier or "", text or ""


def _choose_keys(keys: list[str], name: str, reading: Reading, faults: Faults) -> tuple[str, str | None]:
    if faults.skip:  # the first record may itself be one to pass over
        keys += [key for key in (reading.text_field, reading.id_field) if key and not fields.find(key, keys)]
    text_at, id_at = fields.choose(keys, name, reading)
    return keys[text_at], None if id_at is None else keys[id_at]


def _unusable(record: dict[str, Any], key: str | None) -> str | None:
    if key is None:
        return None
    if key not in record:
        return f"the record has no field {key}"
    return None if record[key] is None or isinstance(record[key], str) else f"the field {key} is not a string"
