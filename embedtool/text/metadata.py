"""What else a table, JSON or Parquet file says of each document."""

from collections.abc import Sequence
from typing import NamedTuple

from embedtool.settings.reading import Reading
from embedtool.text.decoding import Faults
from embedtool.text.fields import Wanted
from embedtool.text.fragments import id_lines
from embedtool.text.inputs import Source
from embedtool.text.layouts import open_source


class Metadata(NamedTuple):
    """Each record's id, as counting spells it, and each field's values. A missing value is empty."""

    ids: list[str]
    columns: dict[str, list[str]]


def read_fields(sources: Sequence[Source], reading: Reading, names: Sequence[str] | None) -> Metadata:
    """With `names` None, every field is read but the id and the text."""
    wanted = Wanted(names or (), reading.id_field, is_text=False, others=reading.text_field)
    faults, found = Faults(reading.on_error), Metadata([], {name: [] for name in names or ()})
    for source in sources:
        chosen, rows = open_source(source, reading, faults, has_fields=True).records(wanted, reading, faults)
        lines, cells, width = list[int](), list[str](), len(chosen)
        for line, values in rows:
            lines.append(line)
            cells += values
        if not lines:
            continue
        keys = names if names is not None else chosen[:-1] if reading.id_field else chosen
        columns = {key: cells[at::width] for at, key in enumerate(keys)}
        for key in found.columns | columns:  # files can differ in their fields
            found.columns.setdefault(key, [""] * len(found.ids)).extend(columns.get(key) or [""] * len(lines))
        given = cells[width - 1 :: width] if reading.id_field else [""] * len(lines)
        ids = [identifier.strip() or f"{source.name}:{line}" for identifier, line in zip(given, lines, strict=True)]
        found.ids.extend(ids if "".join(ids).isprintable() else id_lines(ids).decode().split("\n")[:-1])
    return found
