"""A word's neighbours by cosine, and analogies."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError, suggestion
from embedtool.linalg.ranking import best, inverse_lengths
from embedtool.text.tokenizer import PHRASE_JOINER, Tokenizer

_ROUNDING = 1e-5  # what unit vectors that cancel out can leave
_SPELLING_CANDIDATES = 100_000  # the most frequent words


class Neighbour(NamedTuple):
    word: str
    score: float


class WordSpace:
    def __init__(self, words: list[str], vectors: np.ndarray, tokenizer: Tokenizer) -> None:
        self.words, self.vectors, self._tokenizer = words, vectors, tokenizer
        self.rows = {word: row for row, word in enumerate(words)}

    @cached_property
    def inverse_lengths(self) -> np.ndarray:
        return inverse_lengths(self.vectors)

    def find(self, word: str) -> int | None:
        """The row of a word as it stands in the vocabulary, or else as the model's tokenizer would spell it."""
        return self.rows[word] if word in self.rows else self.rows.get(self._spelling(word))

    def _spelling(self, word: str) -> str:
        return PHRASE_JOINER.join(self._tokenizer.tokens(word))

    def _row(self, word: str) -> int:
        if (row := self.find(word)) is None:
            spelling = (self._spelling(word) or word)[:100]
            alike = (known for known in self.words[:_SPELLING_CANDIDATES] if abs(len(known) - len(spelling)) <= 2)
            raise EmbedtoolError(f"the model does not know the word {word}{suggestion(spelling, alike)}")
        return row

    def nearest(self, words: Sequence[str], minus: Sequence[str], top: int) -> list[Neighbour]:
        """The other words nearest to the sum of the unit vectors of `words`, less those of `minus`."""
        rows = [self._row(word) for word in (*words, *minus)]
        signs = np.repeat(np.array([1, -1], np.float32), [len(words), len(minus)])
        target = (signs * self.inverse_lengths[rows]) @ self.vectors[rows]
        if np.linalg.norm(target) < _ROUNDING:
            raise EmbedtoolError("these words add up to a vector of zeros, which has no neighbours")
        scores = self.vectors @ (target / np.linalg.norm(target)) * self.inverse_lengths
        scores[rows] = -np.inf
        return [Neighbour(self.words[row], float(scores[row])) for row in best(scores, top)]
