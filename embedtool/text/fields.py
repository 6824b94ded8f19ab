"""Which of a record's fields are read."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings.base import flag
from embedtool.settings.reading import Reading
from embedtool.text.inputs import Source

log = logging.getLogger(__name__)

Row = tuple[int, Sequence[str]]  # a record's first line, or its number where lines mean nothing, and its values
_FIELD_SETTINGS = ("text_field", "id_field", "no_header", "quotes")


class Records(NamedTuple):
    """The fields that were chosen, and their values in each record. The id, if one is wanted, is the last."""

    names: list[str]
    rows: Iterator[Row]


@dataclass(frozen=True)
class Wanted:
    """The fields to read. With no `names`, text is in the only field but the id, and metadata in all but `others`."""

    names: Sequence[str]
    id_name: str | None = None
    is_text: bool = True
    others: Sequence[str] = ()

    @property
    def named(self) -> list[str]:
        return [*self.names, *filter(None, [self.id_name])]

    def choose(self, fields: Sequence[str], name: str) -> list[int]:
        """The positions of the wanted fields among those of the file `name`."""
        listed = ", ".join(field.strip()[:40] for field in fields[:30])

        def position(wanted: str, cure: str) -> int:
            if len(found := find(wanted, fields)) != 1:
                problem = f"{len(found)} fields" if found else "no field"
                raise EmbedtoolError(f"{name} has {problem} named {wanted}; {cure} one of: {listed}")
            return found[0]

        id_at = [position(self.id_name, "give --id-field")] if self.id_name else []
        if self.names:
            return [position(wanted, "give --text-field" if self.is_text else "name") for wanted in self.names] + id_at
        taken = {*id_at, *(at for other in self.others for at in find(other, fields))}
        rest = [at for at in range(len(fields)) if at not in taken]
        if self.is_text and not rest:
            raise EmbedtoolError(f"{name} has no field that could hold the text")
        if self.is_text and len(rest) > 1:
            raise UsageError(f"{name} has several fields; say which holds the text with --text-field: {listed}")
        return rest + id_at


def find(wanted: str, fields: Sequence[str]) -> list[int]:
    """The fields with this name or, failing that, with it in another case or with spaces around it."""
    exact = [index for index, field in enumerate(fields) if field == wanted]
    return exact or [index for index, field in enumerate(fields) if field.strip().lower() == wanted.strip().lower()]


def as_in_training(reading: Reading, sources: Sequence[Source], trained: Mapping[str, object]) -> Reading:
    """Records whose text field is not named are read with the fields that a model was trained with."""
    if reading.text_field or not trained.get("text_field"):
        return reading
    taken = {name: trained[name] for name in _FIELD_SETTINGS if trained.get(name) and name not in reading.given}
    with_fields = reading.with_defaults(taken)
    if any((reading.input_format or source.format) in (None, "text") for source in sources):
        return replace(reading, if_records=with_fields)
    options = [f"--text-field {field}" for field in with_fields.text_field]
    options += [f"{flag(name)} {taken[name]}".removesuffix(" True") for name in taken if name != "text_field"]
    log.info("reading with the model's %s", " ".join(options))
    return with_fields


def split_as_in_training(reading: Reading, trained: Mapping[str, object]) -> Reading:
    """Documents are cut into parts as a model's own were, except where an option says otherwise."""
    taken: dict[str, object] = {}
    if trained.get("split_every"):  # a model that does not record where its parts ended cut them at any word
        taken |= {"split_every": trained["split_every"], "split_at": trained.get("split_at", "word")}
    if trained.get("document") == "paragraph":
        taken["document"] = "paragraph"
    return reading.with_defaults(taken)
