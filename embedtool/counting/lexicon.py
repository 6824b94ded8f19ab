"""How a folder turns new text into its own word ids."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from embedtool.counting import shards
from embedtool.counting.interner import Interner
from embedtool.counting.matrices import count_documents
from embedtool.kernels.tokens import UNKNOWN
from embedtool.runtime.matrix import Matrix
from embedtool.text.tokenizer import Tokenizer


class Lexicon:
    """Counts texts that are in memory, as a corpus was counted. `words` has a word a line."""

    def __init__(self, tokenizer: Tokenizer, phrases: list[list[str]], words: bytes) -> None:
        self._tokenizer, self._phrases, self._words = tokenizer, shards.Phrases.of(phrases), words

    @cached_property
    def _table(self) -> Interner:
        table = Interner(self._words.count(b"\n"))
        table.number(self._words)
        return table

    def count(self, texts: Sequence[str]) -> tuple[Matrix, list[str]]:
        """The texts' word-document matrix, and the words in them that are unknown."""
        text = "".join(text.replace("\n", " ") + "\n" for text in texts).encode(errors="replace")
        tokens, words, counts = shards.tokenize(text, self._tokenizer, self._phrases)
        numbers = self._table.find(words)
        spellings = words.decode().split("\n")
        unknown = [spellings[at] for at in np.flatnonzero((numbers == UNKNOWN) & (counts[:-1] > 0))]
        stream = shards.renumber(tokens, counts, numbers)
        return count_documents([stream], len(texts), len(stream), len(self._table)), unknown
