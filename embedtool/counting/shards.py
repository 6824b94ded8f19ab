"""A batch of text as token ids in a vocabulary of its own, which needs nothing from any other batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from embedtool.counting.cleaning import clean
from embedtool.counting.interner import Interner, as_lines
from embedtool.counting.lines import NEWLINE, Lines, rewrite_spans
from embedtool.kernels import tokens as kernels
from embedtool.kernels.tokens import END
from embedtool.text.tokenizer import PHRASE_JOINER, Tokenizer

_SPACES = bytes(range(256)).replace(b" ", b"\0")
_NEEDS_RULES = np.array([not bytes([byte]).isalnum() and byte != NEWLINE for byte in range(256)])


class Shard(NamedTuple):
    """`tokens` number the lines of `words`. `counts` has each word's count, and last the number of documents."""

    tokens: np.ndarray
    words: bytes
    counts: np.ndarray


class Phrases(NamedTuple):
    """Pairs of words and what they are joined into, each as lines."""

    firsts: bytes
    seconds: bytes
    joined: bytes

    @classmethod
    def of(cls, pairs: Sequence[Sequence[str]]) -> "Phrases":
        firsts, seconds = (as_lines(pair[side] for pair in pairs) for side in (0, 1))
        return cls(firsts, seconds, as_lines(map(PHRASE_JOINER.join, pairs)))


def tokenize(text: bytes, tokenizer: Tokenizer, phrases: Phrases) -> Shard:
    """Split at hashing speed, then apply the tokenizer's Unicode rules to each distinct piece just once."""
    pieces = Interner(int(4 * len(text) ** 0.62))  # Heaps' law, so that the table seldom has to grow
    piece_ids = pieces.number(clean(tokenizer, text), tokenizer.byte_classes)
    words = Interner(len(pieces))
    rewritten = words.number(_rewrite(pieces.strings(), tokenizer), _SPACES)
    starts = np.append(0, np.flatnonzero(rewritten == END) - np.arange(len(pieces)))
    word_ids = rewritten[rewritten != END]

    piece_counts = _tally(piece_ids, len(pieces))
    counts = np.zeros(len(words) + 1, np.int64)
    kernels.add_counts(word_ids, np.repeat(piece_counts[:END], np.diff(starts)), counts)
    counts[END] = piece_counts[END]
    tokens = np.empty(counts.sum(), np.int32)
    kernels.expand(piece_ids, starts, word_ids, tokens)
    if phrases.joined:
        tokens, counts = join_pairs(tokens, len(words), words.find(phrases.firsts), words.find(phrases.seconds))
    return Shard(tokens, words.strings().text.tobytes() + phrases.joined, counts)


def _rewrite(pieces: Lines, tokenizer: Tokenizer) -> np.ndarray:
    """A line of tokens for each piece. Most pieces of English are words already, and Python never sees those."""
    chosen = np.arange(pieces.size)
    if tokenizer.finds_words:
        chosen = np.flatnonzero(np.logical_or.reduceat(_NEEDS_RULES.take(pieces.text), pieces.starts[:-1]))
    lines = rewrite_spans(pieces.text, pieces.starts[chosen], pieces.starts[chosen + 1] - 1, tokenizer.split)
    if tokenizer.settings.stem:
        return np.frombuffer(tokenizer.stem(lines.tobytes()), np.uint8)
    return lines


def join_pairs(
    tokens: np.ndarray, words: int, firsts: np.ndarray, seconds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens with pair i joined into the new word `words` + i, and their counts. A pair may hold UNKNOWN."""
    present = np.flatnonzero((firsts >= 0) & (seconds >= 0))
    present = present[np.lexsort((seconds[present], firsts[present]))]
    starts = np.append(0, np.bincount(firsts[present], minlength=words).cumsum())
    joined = np.empty_like(tokens)
    joined = joined[: kernels.join_pairs(tokens, starts, seconds[present], (words + present).astype(np.int32), joined)]
    return joined, _tally(joined, words + len(firsts))


def _tally(tokens: np.ndarray, distinct: int) -> np.ndarray:
    counts = np.zeros(distinct + 1, np.int64)
    kernels.tally(tokens, counts)
    return counts


def renumber(tokens: np.ndarray, counts: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """A shard's tokens with each of its words replaced by its entry in `numbers`, or dropped if that is UNKNOWN."""
    numbers = np.append(numbers, END).astype(np.int32)
    out = np.empty(counts[numbers != kernels.UNKNOWN].sum(), np.int32)
    kernels.renumber(tokens, numbers, out)
    return out
