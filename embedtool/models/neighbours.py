"""A word's vector, its neighbours by cosine, and analogies."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError, suggestion
from embedtool.linalg.ranking import best, inverse_lengths
from embedtool.models.spelling.table import Spelling
from embedtool.runtime.forks import Cached, cached_property
from embedtool.text.tokenizer import PHRASE_JOINER, Tokenizer

_ROUNDING = 1e-5  # what unit vectors that cancel out can leave
_SUGGESTION_CANDIDATES = 100_000  # the most frequent words
_LONGEST_SUGGESTED = 100  # letters; comparing spellings takes quadratic time


class Neighbour(NamedTuple):
    word: str
    score: float


class WordSpace(Cached):
    """`spelling` is called when a word is not in the vocabulary, so that other queries do not read its files."""

    def __init__(
        self, words: list[str], vectors: np.ndarray, tokenizer: Tokenizer, spelling: Callable[[], Spelling] | None
    ) -> None:
        self.words, self.vectors, self._tokenizer, self.spelling = words, vectors, tokenizer, spelling
        self.rows = {word: row for row, word in enumerate(words)}

    @cached_property
    def inverse_lengths(self) -> np.ndarray:
        return inverse_lengths(self.vectors)

    def find(self, word: str) -> int | None:
        """The row of a word as it stands in the vocabulary, or else as the model's tokenizer would write it."""
        tokens = self.tokens(word)
        return self.rows.get(tokens[0]) if len(tokens) == 1 else None

    def tokens(self, text: str) -> list[str]:
        """What a word or phrase stands for: itself if the model has it whole, or else its words, with pairs joined."""
        if text in self.rows:
            return [text]
        tokens = self._tokenizer.tokens(text)
        if (whole := PHRASE_JOINER.join(tokens)) in self.rows:
            return [whole]
        joined: list[str] = []
        for token in tokens:
            if joined and (pair := joined[-1] + PHRASE_JOINER + token) in self.rows:
                joined[-1] = pair
            else:
                joined.append(token)
        return joined

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """A row for each word: its own vector, its spelling's, or zeros. A phrase gets the mean of its words'."""
        tokens = [self.tokens(word) for word in words]
        sizes = np.fromiter(map(len, tokens), np.int64, len(tokens))
        parts = self._token_vectors(list(chain.from_iterable(tokens)))
        sums = np.zeros((len(words), parts.shape[1]), np.float32)
        sums[sizes > 0] = np.add.reduceat(parts, (sizes.cumsum() - sizes)[sizes > 0])
        return sums / np.maximum(sizes, 1).astype(np.float32)[:, None]

    def _token_vectors(self, tokens: list[str]) -> np.ndarray:
        rows = np.array([self.rows.get(token, -1) for token in tokens], np.int64)
        vectors = self.vectors[rows]
        if unseen := [token for token in tokens if token not in self.rows]:
            vectors[rows < 0] = self.spelling().vectors(unseen) if self.spelling else 0
        return vectors

    def suggestion(self, token: str) -> str:
        """The end of a message that offers known words of nearly this spelling, or nothing."""
        token = token[:_LONGEST_SUGGESTED]
        alike = (known for known in self.words[:_SUGGESTION_CANDIDATES] if abs(len(known) - len(token)) <= 2)
        return suggestion(token, alike)

    def nearest(self, words: Sequence[str], minus: Sequence[str], top: int) -> list[Neighbour]:
        """The other words nearest to the sum of the unit vectors of `words`, less those of `minus`."""
        added, taken = ([token for word in side for token in self.tokens(word) or [word]] for side in (words, minus))
        tokens = [*added, *taken]
        vectors = self._token_vectors(tokens)
        for token, vector in zip(tokens, vectors, strict=True):
            if token not in self.rows and not vector.any():
                raise EmbedtoolError(f"the model does not know the word {token}{self.suggestion(token)}")
        signs = np.repeat(np.array([1, -1], np.float32), [len(added), len(taken)])
        target = (signs * inverse_lengths(vectors)) @ vectors
        if np.linalg.norm(target) < _ROUNDING:
            raise EmbedtoolError("these words add up to a vector of zeros, which has no neighbours")
        scores = self.vectors @ (target / np.linalg.norm(target)) * self.inverse_lengths
        scores[[self.rows[token] for token in tokens if token in self.rows]] = -np.inf
        return [Neighbour(self.words[row], float(scores[row])) for row in best(scores, top)]
