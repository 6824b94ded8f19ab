"""The openings of some of a model's documents, found by id in the text and checked against what was trained on."""

import logging
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from embedtool.errors import EmbedtoolError, printable
from embedtool.settings.reading import Reading
from embedtool.text import reader
from embedtool.text.inputs import Source

if TYPE_CHECKING:
    from embedtool.models.fitted import FittedModel

log = logging.getLogger(__name__)
_CHARACTERS = 280
_BATCH_BYTES = 2**22
_CHECKED_BYTES = 2**20  # a longer document is not held whole, and so is taken on its id alone


def find(model: "FittedModel", sources: list[Source], reading: Reading, rows: set[int]) -> dict[int, str]:
    ids, excerpts, differing = model.doc_ids, {}, 0
    wanted = {ids[row]: row for row in rows}
    uses = Counter(name for name in ids if name in wanted)
    for place, (name, text) in enumerate(_documents(sources, reading, _trained_name(model, sources, reading))):
        if name not in wanted or (row := wanted[name] if uses[name] == 1 else place) not in rows:
            continue
        if ids[row] == name and _is_same(model, row, text):
            excerpts[row] = _opening(text)
        else:
            differing += 1
    if len(excerpts) <= differing:
        problem = "has other text under the model's ids" if differing else "has none of the model's top documents"
        raise EmbedtoolError(f"--corpus {problem}, such as {ids[min(rows)]}; give the text that it was trained on")
    if missing := len(rows) - len(excerpts):
        log.warning("%s top documents are not in --corpus or have changed, and so have no excerpt", f"{missing:,}")
    return excerpts


def _trained_name(model: "FittedModel", sources: list[Source], reading: Reading) -> str | None:
    """The name that began the ids in training, for one file that has since been renamed, compressed or piped."""
    first, last = (name.rpartition(":")[0] for name in (model.doc_ids[0], model.doc_ids[-1]))
    return first if len(sources) == 1 and not reading.id_field and first and first == last else None


def _documents(sources: list[Source], reading: Reading, renamed: str | None) -> Iterator[tuple[str, bytes]]:
    """Each document's id and text, of which a long one keeps only the start."""
    unfinished, prefix = b"", printable(sources[0].name)
    for batch in reader.read(reading, _BATCH_BYTES, sources):
        *texts, unfinished = (unfinished + batch.text).split(b"\n")
        unfinished = unfinished[:_CHECKED_BYTES]
        for name, text in zip(batch.ids.decode().split("\n")[:-1], texts, strict=True):
            yield renamed + name.removeprefix(prefix) if renamed else name, text


def _is_same(model: "FittedModel", row: int, text: bytes) -> bool:
    """Whether the text has as many of the model's words as the document had."""
    return len(text) >= _CHECKED_BYTES or model.lexicon.count([text.decode()])[0].data.sum() == model.doc_lengths[row]


def _opening(text: bytes) -> str:
    opening = " ".join(text.lstrip()[: 32 * _CHARACTERS].decode(errors="ignore").split())
    if len(opening) <= _CHARACTERS:
        return opening
    space = opening.rfind(" ", _CHARACTERS - 40, _CHARACTERS)
    return opening[: space if space > 0 else _CHARACTERS] + "…"
