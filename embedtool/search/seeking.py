"""Finding a document in a large file without reading the file through.

A model does not record where in a file its documents were. But a stretch read from anywhere tells, by its words, which
rows it holds, and so on which side a wanted row lies, and from the documents' lengths about how far away.
"""

import bisect
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from embedtool.search.index import WordIndex
from embedtool.search.queries import QueryReader
from embedtool.text.inputs import Source
from embedtool.text.streams import open_file

Document = tuple[str, bytes]  # its id and its text

STRETCH_BYTES = 2**14
_MOST_PROBES = 64  # far more than it takes, unless the file is not what the model was trained on
_LONGEST_LINE = 2**24  # a longer one is cut, and then fails its check
_TELLING_WORDS = 32


class Stretch(NamedTuple):
    """The rows from `first` up to `end` are these `documents`, in the bytes from `start` up to `stop`."""

    first: int
    end: int
    start: int
    stop: int
    documents: list[Document]


class Seeker:
    """For one file that can be read from the start of any line. `read` gives the documents of a part of it."""

    def __init__(
        self, source: Source, read: Callable[[Source], list[Document]], index: WordIndex, reader: QueryReader
    ) -> None:
        self._source, self._read, self._index, self._reader = source, read, index, reader
        self._reach = np.append(0, (index.tokens + 1).cumsum(dtype=float))  # a document's bytes go by its tokens
        size = source.size or 0
        ends = self._probe(0, size, 0), self._probe(self._line_start(size - STRETCH_BYTES), size, index.documents)
        self._known = [stretch for stretch in ends if stretch]

    def find(self, row: int) -> Document | None:
        """What stands where this row should. The caller must check that it is the document."""
        for probes in range(_MOST_PROBES):
            at = bisect.bisect(self._known, row, key=lambda stretch: stretch.first)
            if at and row < (before := self._known[at - 1]).end:
                return before.documents[row - before.first]
            if not 0 < at < len(self._known) or before.stop >= (after := self._known[at]).start:
                return None
            reach = self._reach[[before.end, row, after.first]]
            share = (
                0.5 if probes % 4 == 3 else (reach[1] - reach[0]) / (reach[2] - reach[0])
            )  # halving bounds the steps
            guess = int(before.stop + share * (after.start - before.stop)) - STRETCH_BYTES // 2
            start = self._line_start(max(guess, before.stop))
            stretch = self._probe(before.stop if start >= after.start else start, after.start, row)
            if not stretch or stretch.first < before.end or stretch.end > after.first:
                return None
            self._known.insert(at, stretch)
        return None

    def _line_start(self, offset: int) -> int:
        """The start of the line that holds this byte."""
        with open_file(self._source) as file:
            while offset > 0:
                file.seek(start := max(offset - STRETCH_BYTES, 0))
                if end := file.read(offset - start).rfind(b"\n") + 1:
                    return start + end
                offset = start
        return 0

    def _probe(self, start: int, limit: int, near: int) -> Stretch | None:
        """Read whole lines from `start`. Where the corpus repeats itself, take them for the copy nearest row `near`."""
        with open_file(self._source) as file:
            file.seek(start + 2 * STRETCH_BYTES)
            stop = min(start + 2 * STRETCH_BYTES + len(file.readline(_LONGEST_LINE)), limit)
        documents = self._read(replace(self._source, start=start, stop=stop))
        if not len(firsts := self._possible_firsts(documents)):
            return None
        first = int(firsts[np.abs(firsts - near).argmin()])
        return Stretch(first, first + len(documents), start, stop, documents)

    def _possible_firsts(self, documents: list[Document]) -> np.ndarray:
        """The rows at which these documents could begin, going by the postings of their rarest words."""
        counts = self._reader.read([text.decode() for _, text in documents]).indexed
        (indptr, holders, _, _), places = self._index.postings, counts.row_numbers()
        starts, stops = indptr[counts.indices], indptr[counts.indices + 1]
        telling = np.argsort(stops - starts, kind="stable")[:_TELLING_WORDS]
        votes = np.concatenate([np.empty(0, int), *(holders[starts[at] : stops[at]] - places[at] for at in telling)])
        firsts, tally = np.unique(
            votes[(votes >= 0) & (votes + len(documents) <= self._index.documents)], return_counts=True
        )
        return firsts[tally == tally.max(initial=0)]
