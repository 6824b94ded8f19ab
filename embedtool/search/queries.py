"""From texts to their counts, at a cost that does not depend on the size of the vocabulary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from embedtool.counting.interner import as_lines
from embedtool.kernels.tokens import END, UNKNOWN
from embedtool.models.fitted import FittedModel
from embedtool.runtime.matrix import Matrix
from embedtool.search.index import WordIndex

_SHORT_TEXT = 2000  # characters; up to here, setting up the kernels takes longer than tokenising without them


class Counted(NamedTuple):
    """Counts over the index's words and over the model's, and the words that are in neither."""

    indexed: Matrix
    trained: Matrix
    unknown: list[str]


class QueryReader:
    def __init__(self, model: FittedModel, index: WordIndex | None) -> None:
        self._model, self._index = model, index

    def read(self, texts: Sequence[str]) -> Counted:
        """Without an index, both matrices are over the model's words."""
        rows, tokens, words = self._tokenized(texts)
        numbers = self._model.vectorizer.ids(words)[tokens]
        indexed = trained = _counts(rows, numbers, len(texts), len(self._model.word_vectors))
        if self._index:
            numbers = self._index.words.find(as_lines(words))[tokens]
            indexed = _counts(rows, numbers, len(texts), len(self._index.words))
        return Counted(indexed, trained, [words[at] for at in tokens[numbers == UNKNOWN].tolist()])

    def _tokenized(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Each token's text and its place among the words, and those words."""
        if len(texts) == 1 and len(texts[0]) < _SHORT_TEXT:
            words = self._model.vectorizer.tokens(texts[0])
            return np.zeros(len(words), np.int64), np.arange(len(words)), words
        tokens, lines, _ = self._model.vectorizer.shard(texts)
        return (tokens == END).cumsum()[tokens != END], tokens[tokens != END], lines.decode().split("\n")[:-1]

    def directions(self, trained: Matrix) -> np.ndarray:
        """Unit vectors, or zeros for a text with no word that was trained on."""
        directions = self._model.directions(self._model.embedder(trained))
        directions[trained.indptr[1:] == trained.indptr[:-1]] = 0
        return directions


def _counts(rows: np.ndarray, words: np.ndarray, height: int, width: int) -> Matrix:
    cells, counts = np.unique((rows * width + words)[words != UNKNOWN], return_counts=True)
    indptr = np.searchsorted(cells, np.arange(height + 1) * width)
    return Matrix(indptr, (cells % width).astype(np.int32), counts.astype(np.float32), width)
