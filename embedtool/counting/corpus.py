"""A corpus after its one reading: shards of token ids in scratch, and a census of all their words."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from embedtool.counting import shards
from embedtool.counting.interner import Interner, as_lines
from embedtool.counting.shards import Phrases
from embedtool.kernels.tokens import END, UNKNOWN
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, Output
from embedtool.runtime.workspace import Stash, Workspace
from embedtool.settings.reading import Reading
from embedtool.settings.tokens import Tokens
from embedtool.text import reader
from embedtool.text.inputs import Source
from embedtool.text.portions import portions
from embedtool.text.tokenizer import Tokenizer

_BATCH_BYTES = 2**23
_BATCH_GROWTH = 8  # a task's buffers, as a multiple of its text


class Part(NamedTuple):
    """A stored shard. `census` stashes the census id of each of its words, and the shard's counts."""

    tokens: Stash
    census: Stash
    size: int
    documents: int
    closed: bool  # whether it ends where a document does

    def renumbered(self, numbers: np.ndarray) -> np.ndarray:
        ids, counts = self.census.read()
        return shards.renumber(self.tokens.read()[0], counts, numbers[ids])


class _Stored(NamedTuple):
    """What a task returns of a shard: its stashed tokens, words and counts."""

    tokens: Stash
    words: Stash
    closed: bool


class Corpus:
    """With `frozen` words, the census knows only those, and counts the rest as unknown tokens."""

    def __init__(self, engine: Engine, frozen: list[str] | None = None) -> None:
        self.engine, self._frozen = engine, frozen is not None
        self.census = Interner()
        self.census.number(as_lines(frozen or []))
        self.parts: list[Part] = []
        self.skipped: Counter[str] = Counter()
        self._counts = np.zeros(len(self.census), np.int64)
        self._reserved = 0

    @property
    def counts(self) -> np.ndarray:
        """The count of each word of the census."""
        return self._counts[: len(self.census)]

    @property
    def documents(self) -> int:
        return sum(part.documents for part in self.parts)

    @property
    def tokens(self) -> int:
        return sum(part.size for part in self.parts) - self.documents

    def read(self, sources: list[Source], reading: Reading, tokens: Tokens, phrases: Phrases) -> Iterator[bytes]:
        """Take in the sources, and yield the documents' ids, as lines, on the way."""
        space = self.engine.space
        read = partial(reader.read, reading, min(space.task_bytes // _BATCH_GROWTH, _BATCH_BYTES))
        task = partial(_tokenize, space, Tokenizer(tokens), phrases)
        with progress.stage("reading", None, "B") as advance:
            for stored, ids, skipped, size in self.engine.map_read(read, task, portions(self.engine, sources, reading)):
                words, counts = stored.words.take()
                self._enter(stored.tokens, self.enrol(words.tobytes()), counts, stored.closed)
                self.skipped += skipped
                advance(size)
                yield ids

    def join_phrases(self, phrases: Phrases) -> None:
        old, space = self.parts, self.engine.space
        self.parts, self._counts = [], np.zeros_like(self._counts)
        pairs = [space.share(self.enrol(lines)) for lines in phrases]
        joined = self.engine.map(_join, ((space, part, *pairs) for part in old))
        for part, (tokens, census) in zip(old, joined, strict=True):
            ids, counts = census.take()
            self._enter(tokens, ids, counts, part.closed)
            part.tokens.discard()

    def find(self, words: bytes) -> np.ndarray:
        """The census ids of these lines, or UNKNOWN where the text lacks the word."""
        return self.census.find(words)

    def counts_of(self, ids: np.ndarray) -> np.ndarray:
        counts = np.zeros(len(ids), np.int64)
        counts[ids != UNKNOWN] = self.counts[ids[ids != UNKNOWN]]
        return counts

    def words(self, ids: np.ndarray) -> bytes:
        """The words with these census ids, a line each."""
        return self.census.strings().take(ids).text.tobytes()

    def enrol(self, words: bytes) -> np.ndarray:
        """The census ids of these lines. Unless the census is frozen, new words join it."""
        ids = self.census.find(words) if self._frozen else self.census.number(words)
        if len(self.census) > len(self._counts):
            self._counts = np.pad(self._counts, (0, 2 * len(self.census) - len(self._counts)))
        if (needed := 2 * self.census.nbytes + self._counts.nbytes) > self._reserved:
            self.engine.space.reserve(needed - self._reserved, f"counting {len(self.census):,} distinct words")
            self._reserved = needed
        return ids

    def _enter(self, tokens: Stash, ids: np.ndarray, counts: np.ndarray, closed: bool) -> None:
        known = ids != UNKNOWN
        np.add.at(self._counts, ids[known], counts[:END][known])
        census = self.engine.space.stash(ids, counts)
        self.parts.append(Part(tokens, census, int(counts.sum()), int(counts[END]), closed))

    def numbers(self, kept: np.ndarray, otherwise: int = UNKNOWN) -> np.ndarray:
        """A map from census ids, UNKNOWN included, to places in `kept`."""
        numbers = np.full(len(self.census) - UNKNOWN, otherwise, np.int32)
        numbers[kept] = np.arange(len(kept))
        numbers[UNKNOWN] = otherwise
        return self.engine.space.share(numbers)

    def stream(self, numbers: np.ndarray) -> np.ndarray:
        """All the tokens in one array, renumbered, after an END."""
        sizes = []
        for part in self.parts:
            ids, counts = part.census.read()
            sizes.append(int(counts[:END][numbers[ids] != UNKNOWN].sum()) + part.documents)
        edges = np.cumsum([0, 1 + sizes[0], *sizes[1:]])
        stream = self.engine.space.array((int(edges[-1]),), np.int32)
        calls = [(Output(stream[edges[at] : edges[at + 1]]), part, numbers) for at, part in enumerate(self.parts)]
        self.engine.run(_write_stream, calls)
        return stream

    def discard(self) -> None:
        for part in self.parts:
            part.tokens.discard()
        self.parts = []


def _tokenize(
    space: Workspace, tokenizer: Tokenizer, phrases: Phrases, batch: reader.Batch
) -> tuple[_Stored, bytes, Counter[str], int]:
    shard = shards.tokenize(batch.text, tokenizer, phrases)
    words = space.hand_over(np.frombuffer(shard.words, np.uint8), shard.counts)
    stored = _Stored(space.stash(shard.tokens), words, batch.text.endswith(b"\n"))
    return stored, batch.ids, batch.skipped, len(batch.text)


def _join(
    space: Workspace, part: Part, firsts: np.ndarray, seconds: np.ndarray, joined: np.ndarray
) -> tuple[Stash, Stash]:
    ids, _ = part.census.read()
    order = np.argsort(ids)

    def own(census_ids: np.ndarray) -> np.ndarray:
        if not len(ids):
            return np.full_like(census_ids, UNKNOWN)
        found = order[np.searchsorted(ids, census_ids, sorter=order) % len(ids)]
        return np.where(ids[found] == census_ids, found, UNKNOWN).astype(np.int32)

    tokens, counts = shards.join_pairs(part.tokens.read()[0], len(ids), own(firsts), own(seconds))
    return space.stash(tokens), space.hand_over(np.append(ids, joined), counts)


def _write_stream(out: np.ndarray, part: Part, numbers: np.ndarray) -> None:
    tokens = part.renumbered(numbers)
    out[: len(out) - len(tokens)] = END
    out[len(out) - len(tokens) :] = tokens
