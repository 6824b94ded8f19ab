"""index/: the counts of all words, even those left out of training, by document and by word."""

import numpy as np

from embedtool.linalg.selection import Selection
from embedtool.linalg.weighting import inverse_document_frequency
from embedtool.runtime.engine import Engine
from embedtool.runtime.forks import cached_property
from embedtool.runtime.matrix import Matrix
from embedtool.search.postings import Create, Part, invert
from embedtool.search.words import IndexWords, RareWords
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder

POSTINGS, TOKENS, STOP_WORDS = "index/postings", "index/tokens.npy", "index/is_stop_word.npy"
_BYTES_PER_WORD = 64  # its hash, its place in a table, and their sorting


def save(draft: Draft, engine: Engine, counts: Folder, documents: Selection, is_stop_word: np.ndarray) -> None:
    """Write the index of a counts folder."""
    draft.save_content("index/vocab.txt", counts.content("vocab.txt"))
    draft.save_matrix("index", documents.matrix)
    draft.save(STOP_WORDS, is_stop_word)
    rare, places = RareWords.of(engine, counts, "rare")
    rare.save(draft)

    def create(name: str, shape: tuple[int, ...], dtype: type) -> np.ndarray:
        return draft.create(f"{POSTINGS}/{name}.npy", shape, dtype)

    draft.save(TOKENS, invert_with_rare(engine, documents.matrix, counts, "rare", places, create)[1])


def invert_with_rare(
    engine: Engine, common: Matrix, folder: Folder, rare: str, places: np.ndarray, create: Create
) -> tuple[Matrix, np.ndarray]:
    """The postings of the common words, then those of the folder's matrix `rare`, whose columns go to `places`."""
    parts = [Part(common, np.arange(common.columns, dtype=np.int32))]
    if len(places):
        parts.append(Part(folder.matrix(rare, len(places), common.rows), common.columns + places))
    return invert(engine, parts, common.columns + len(places), create)


def in_workspace(engine: Engine) -> Create:
    return lambda _name, shape, dtype: engine.space.array(shape, dtype)


def open_words(folder: Folder, engine: Engine) -> IndexWords:
    lists = [name for name in ("index/vocab.txt", "index/rare/vocab.txt") if folder.has(name)]
    words = sum(map(folder.line_count, lists))
    engine.space.reserve(_BYTES_PER_WORD * words, f"an index of {words:,} words")
    return IndexWords(folder, engine)


class WordIndex:
    """`postings` is words x documents, and `tokens` has each document's length."""

    def __init__(self, folder: Folder, documents: int, engine: Engine) -> None:
        self._folder, self.documents, self.words = folder, documents, open_words(folder, engine)
        if folder.has(POSTINGS):
            self.postings = folder.matrix(POSTINGS, documents, len(self.words))
            self.tokens = folder.array(TOKENS, np.float32, (documents,))
            self.is_stop_word = folder.array(STOP_WORDS, bool, (self.words.readable,))
        else:
            self._open_format_1(engine)

    def _open_format_1(self, engine: Engine) -> None:
        """Those folders have counts by document only, and tell a stop word by its idf, which is a tenth of its due."""
        self.postings, self.tokens = invert_with_rare(
            engine, self.by_document, self._folder, "index/rare", self.words.rare_places, in_workspace(engine)
        )
        holders = np.diff(self.postings.indptr[: self.words.readable + 1])
        due = inverse_document_frequency(holders, int(np.count_nonzero(self.tokens)))
        self.is_stop_word = self._folder.array("index/idf.npy", np.float32, due.shape) < due / 2

    @cached_property
    def by_document(self) -> Matrix:
        """Documents x readable words."""
        return self._folder.matrix("index", self.words.readable, self.documents)

    def document(self, row: int) -> Matrix:
        """A document's counts, to use as a query. Its rare words are looked for in their postings."""
        indptr, documents, counts, _ = self.postings
        own, first = self.by_document.part(slice(row, row + 1)).compact(), indptr[self.words.readable]
        rare = first + np.flatnonzero(documents[first:] == row)
        words = np.append(own.indices, np.searchsorted(indptr, rare, "right") - 1).astype(np.int32)
        return Matrix(np.array([0, len(words)]), words, np.append(own.data, counts[rare]), len(self.words))
