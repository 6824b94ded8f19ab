"""Finding each document's record in the metadata, by id."""

import itertools
import logging
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.text.metadata import Metadata
from embedtool.text.parts import source_id

log = logging.getLogger(__name__)

NO_RECORD = -1


class Joined(NamedTuple):
    """`records` has each document's place in the columns. The parts of a split document have the same."""

    columns: dict[str, list[str]]
    records: np.ndarray

    def values(self, field: str) -> Iterator[str]:
        """Each document's value, which is empty if it has no record."""
        column = self.columns[field]
        return ("" if record == NO_RECORD else column[record] for record in map(int, self.records))


def join(doc_ids: list[str], metadata: Metadata, name: str) -> Joined:
    """`name` is the metadata's, for messages."""
    if doc_ids == metadata.ids:  # the corpus itself, in which even ids that repeat have their own records
        return Joined(metadata.columns, np.arange(len(doc_ids)))
    places = dict(zip(metadata.ids, itertools.count()))
    records = np.fromiter(map(places.get, doc_ids, itertools.repeat(NO_RECORD)), int, len(doc_ids))
    rest = np.flatnonzero(records == NO_RECORD).tolist()
    records[rest] = [places.get(source_id(doc_ids[row]), NO_RECORD) for row in rest]
    unmatched = list(dict.fromkeys(source_id(doc_ids[row]) for row in np.flatnonzero(records == NO_RECORD).tolist()))
    if (records == NO_RECORD).all():
        theirs = f"its ids are like {metadata.ids[0]:.80}" if metadata.ids else "it has no record"
        raise EmbedtoolError(
            f"no id in {name} is a document's: {theirs}, and the documents' are like {unmatched[0]:.80}; "
            "name the column that holds those with --id-field"
        )
    used = np.bincount(records[records != NO_RECORD], minlength=len(metadata.ids)) > 0
    if len(places) < len(metadata.ids):
        _refuse_conflicts(metadata, places, used, name)
    if unmatched:
        log.warning("%s documents have no record in %s, such as %.80s", f"{len(unmatched):,}", name, unmatched[0])
    if unused := len(places) - int(used.sum()):
        log.info("%s ids in %s are no document's", f"{unused:,}", name)
    return Joined(metadata.columns, records)


def _refuse_conflicts(metadata: Metadata, places: dict[str, int], used: np.ndarray, name: str) -> None:
    """An id may be repeated only with the same values, or if no document has it."""
    for record, identifier in enumerate(metadata.ids):
        if (last := places[identifier]) != record and used[last]:
            for field, values in metadata.columns.items():
                if values[record] != values[last]:
                    raise EmbedtoolError(
                        f"{name} has the id {identifier:.80} twice, with {field} {values[record]:.40} and "
                        f"{values[last]:.40}; give each document one record"
                    )
