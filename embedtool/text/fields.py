"""Which of a record's fields hold its text and its id."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings.base import flag
from embedtool.settings.limits import MAX_RECORD_CHARACTERS
from embedtool.settings.reading import Reading
from embedtool.text.inputs import Source

log = logging.getLogger(__name__)

Record = tuple[int, str, str]  # first line, id (empty for none) and text


def find(wanted: str, fields: Sequence[str]) -> list[int]:
    """The fields with this name or, failing that, with it in another case or with spaces around it."""
    exact = [index for index, field in enumerate(fields) if field == wanted]
    return exact or [index for index, field in enumerate(fields) if field.strip().lower() == wanted.strip().lower()]


def choose(fields: Sequence[str], name: str, reading: Reading) -> tuple[int, int | None]:
    """The positions of the text and of the id."""
    listed = ", ".join(field.strip()[:40] for field in fields[:30])

    def position(wanted: str, option: str) -> int:
        if len(found := find(wanted, fields)) != 1:
            problem = f"{len(found)} fields" if found else "no field"
            raise EmbedtoolError(f"{name} has {problem} named {wanted}; give {option} one of: {listed}")
        return found[0]

    id_at = position(reading.id_field, "--id-field") if reading.id_field else None
    if reading.text_field:
        return position(reading.text_field, "--text-field"), id_at
    others = [index for index in range(len(fields)) if index != id_at]
    if not others:
        raise EmbedtoolError(f"{name} has no field that could hold the text")
    if len(others) > 1:
        raise UsageError(f"{name} has several fields; say which holds the text with --text-field: {listed}")
    return others[0], id_at


def as_in_training(reading: Reading, sources: Sequence[Source], trained: Mapping[str, str | None]) -> Reading:
    """Records whose text field is not named are read with the fields that a model was trained with."""
    are_records = all((reading.input_format or source.format) not in (None, "text") for source in sources)
    if reading.text_field or not are_records or not trained.get("text_field"):
        return reading
    taken: dict[str, Any] = {
        name: trained[name] for name in ("text_field", "id_field") if trained.get(name) and not getattr(reading, name)
    }
    log.info("reading with the model's %s", " ".join(f"{flag(name)} {field}" for name, field in taken.items()))
    return replace(reading, **taken)


def too_long(name: str, line: int) -> EmbedtoolError:
    return EmbedtoolError(f"{name}, line {line}: a record is over the limit of {MAX_RECORD_CHARACTERS:,} characters")
