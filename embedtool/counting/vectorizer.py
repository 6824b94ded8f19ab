"""How a folder turns new text into its own word ids."""

from collections.abc import Sequence

import numpy as np

from embedtool.counting import shards
from embedtool.counting.interner import Interner, as_lines
from embedtool.counting.lines import Lines
from embedtool.counting.matrices import count_documents
from embedtool.kernels.tokens import END, UNKNOWN
from embedtool.runtime.forks import Cached, cached_property
from embedtool.runtime.matrix import Matrix
from embedtool.text.tokenizer import PHRASE_JOINER, Tokenizer, as_document


class Vectorizer(Cached):
    """Tokenizes and counts texts that are in memory, as a corpus was counted. `words` has a word a line."""

    def __init__(self, tokenizer: Tokenizer, phrases: list[list[str]], words: bytes) -> None:
        self._tokenizer, self._pairs, self._words = tokenizer, phrases, words

    @cached_property
    def _table(self) -> Interner:
        table = Interner(self._words.count(b"\n"))
        table.number(self._words)
        return table

    @cached_property
    def _pair_set(self) -> set[tuple[str, ...]]:
        return set(map(tuple, self._pairs))

    @cached_property
    def _phrases(self) -> shards.Phrases:
        return shards.Phrases.of(self._pairs)

    def tokens(self, text: str) -> list[str]:
        """One text's tokens, with phrases joined. For a short text this is much quicker than `shard`."""
        tokens = self._tokenizer.tokens(text)
        if not self._pairs:
            return tokens
        joined, at = [], 0
        while at < len(tokens):
            length = 2 if tuple(tokens[at : at + 2]) in self._pair_set else 1
            joined.append(PHRASE_JOINER.join(tokens[at : at + length]))
            at += length
        return joined

    def ids(self, tokens: Sequence[str]) -> np.ndarray:
        """Each token's place among the words, or UNKNOWN."""
        return self._table.find(as_lines(tokens))

    def shard(self, texts: Sequence[str]) -> shards.Shard:
        """Many texts' tokens, with phrases joined."""
        return shards.tokenize(b"\n".join([*map(as_document, texts), b""]), self._tokenizer, self._phrases)

    def matrix(self, shard: shards.Shard) -> tuple[Matrix, list[str]]:
        """A shard's word-document matrix, and the words in it that are unknown."""
        numbers = self._table.find(shard.words)
        unknown = Lines.of(shard.words).take(np.flatnonzero((numbers == UNKNOWN) & (shard.counts[:END] > 0)))
        stream = shards.renumber(shard.tokens, shard.counts, numbers)
        counts = count_documents([stream], shard.counts[END], len(stream), len(self._table))
        return counts, unknown.text.tobytes().decode().split("\n")[:-1]

    def count(self, texts: Sequence[str]) -> tuple[Matrix, list[str]]:
        return self.matrix(self.shard(texts))
