"""Finding the text of a model's documents in its corpus, checked against what the model was trained on."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np

from embedtool.counting import cleaning
from embedtool.errors import EmbedtoolError, printable
from embedtool.runtime.matrix import Matrix
from embedtool.search.searcher import Searcher
from embedtool.search.seeking import STRETCH_BYTES, Document, Seeker
from embedtool.settings.reading import Reading
from embedtool.text import markup, portions, reader
from embedtool.text.inputs import Source
from embedtool.text.parts import source_id

log = logging.getLogger(__name__)

LONGEST_TEXT = 2**20  # bytes; a longer document is cut short, and so is taken on its id alone
_SEEKING_COSTS = 16 * STRETCH_BYTES  # as much for one document as reading through this many bytes
_CHECKED_AT_ONCE = 2**20  # bytes; words that repeat among them are tokenised once


def find_texts(searcher: Searcher, sources: Sequence[Source], reading: Reading, rows: set[int]) -> dict[int, str]:
    """The text of each row, without its markup. A document that is not there, or has changed, is left out."""
    finder = _Finder(searcher, sources, reading, rows)
    sources = finder.likely(sources)
    large = [source for source in sources if finder.is_worth_seeking(source)]
    for source in large:
        finder.seek(source)
    finder.read_through([source for source in sources if source not in large])
    finder.read_through(large)
    if rows and len(finder.texts) <= len(finder.differing - finder.texts.keys()):
        problem = "has other text under the model's ids" if finder.differing else "has none of the documents wanted"
        example = searcher.ids[min(rows - finder.texts.keys())]
        cure = "give the text that the model was made from" + ", and its --id-field" * (not reading.id_field)
        raise EmbedtoolError(f"--corpus {problem}, such as {example}; {cure}")
    if finder.missing:
        log.warning(
            "%s documents are not in --corpus or have changed, and so have no excerpt", f"{len(finder.missing):,}"
        )
    return finder.texts


class _Finder:
    def __init__(self, searcher: Searcher, sources: Sequence[Source], reading: Reading, rows: set[int]) -> None:
        self._searcher, self._reading = searcher, reading
        self.missing = dict(zip(sorted(rows), searcher.ids.names(np.array(sorted(rows), int)), strict=True))
        self.texts: dict[int, str] = {}
        self.differing: set[int] = set()
        # One file may since have been renamed, compressed or piped. Its ids then begin as they did in training.
        first, last = (searcher.ids[row].rpartition(":")[0] for row in (0, -1))
        is_one_file = len(sources) == 1 and not reading.id_field and first and first == last
        self._renamed = (printable(sources[0].name), first) if is_one_file else None

    def likely(self, sources: Sequence[Source]) -> list[Source]:
        """The sources that could hold a wanted document. Without an id field, an id begins with its file's name."""
        ids = {spelling for name in self.missing.values() for spelling in (name, source_id(name))}
        files = ids | {name.rpartition(":")[0] for name in ids}
        any_file = self._reading.id_field or self._renamed
        return [one for one in sources if any_file or one.ids is not None or printable(one.name) in files]

    def is_worth_seeking(self, source: Source) -> bool:
        is_large = (source.size or 0) > _SEEKING_COSTS * len(self.missing)
        return bool(self._searcher.index and is_large and portions.can_be_cut(source, self._reading))

    def seek(self, source: Source) -> None:
        if not self.missing or not self._searcher.index:
            return
        try:
            seeker = Seeker(
                source, lambda part: list(self._documents([part])), self._searcher.index, self._searcher.reader
            )
            for row, name in list(self.missing.items()):
                if (found := seeker.find(row)) and (found[0] == name or not self._reading.id_field):
                    self._offer([(row, found[1])])
        except EmbedtoolError:  # reading through will meet it again if it matters, and then knows the line's number
            pass

    def read_through(self, sources: Sequence[Source]) -> None:
        if not self.missing or not sources:
            return
        wanted: dict[str, list[int]] = {}
        for row, name in self.missing.items():
            wanted.setdefault(name, []).append(row)
        held, size = list[tuple[int, bytes]](), 0
        for name, text in self._documents(sources):
            trained_name = self._renamed[1] + name.removeprefix(self._renamed[0]) if self._renamed else name
            for row in filter(self.missing.__contains__, wanted.get(trained_name, ())):
                held.append((row, text))
                size += len(text)
            if size >= _CHECKED_AT_ONCE or len(held) >= len(self.missing):
                self._offer(held)
                held, size = [], 0
            if not self.missing:
                return
        self._offer(held)

    def _documents(self, sources: Sequence[Source]) -> Iterator[Document]:
        return reader.documents(sources, self._reading, self._clean)

    def _clean(self, text: bytes) -> bytes:
        return cleaning.clean(self._searcher.model.tokenizer, text).tobytes()

    def _offer(self, found: list[tuple[int, bytes]]) -> None:
        """Keep the first text for each row that is the document's."""
        counted = self._searcher.reader.read([text.decode() if len(text) < LONGEST_TEXT else "" for _, text in found])
        reads_prose = self._searcher.model.tokenizer.reads_prose
        for at, (row, text) in enumerate(found):
            if row not in self.missing:
                continue
            counts, trained = (
                matrix.part(slice(at, at + 1)).compact() for matrix in (counted.indexed, counted.trained)
            )
            if len(text) >= LONGEST_TEXT or self._is_same(row, counts, trained):
                kept = text[:LONGEST_TEXT].decode(errors="ignore").encode()
                self.texts[row] = (markup.text_of(kept) if reads_prose else kept).decode()
                del self.missing[row]
            else:
                self.differing.add(row)

    def _is_same(self, row: int, counts: Matrix, trained: Matrix) -> bool:
        """Whether a text has the words that the document had; without an index, whether it has as many."""
        if not (index := self._searcher.index):
            return bool(trained.data.sum() == self._searcher.model.doc_lengths[row])
        stored, is_readable = (
            index.by_document.part(slice(row, row + 1)).compact(),
            counts.indices < index.words.readable,
        )
        return (
            np.array_equal(counts.indices[is_readable], stored.indices)
            and np.array_equal(counts.data[is_readable], stored.data)
            and counts.data.sum() >= index.tokens[row]  # `add` may since have brought a word that training dropped
        )
