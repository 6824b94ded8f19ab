"""Which of a record's fields hold its text and its id."""

from collections.abc import Sequence

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings import MAX_RECORD_CHARACTERS, Reading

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


def too_long(name: str, line: int) -> EmbedtoolError:
    return EmbedtoolError(f"{name}, line {line}: a record is over the limit of {MAX_RECORD_CHARACTERS:,} characters")
