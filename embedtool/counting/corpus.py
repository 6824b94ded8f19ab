"""A corpus after its one reading: shards of token ids in scratch, and a census of all their words."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from embedtool.counting import census, shards
from embedtool.counting.census import ShardWords
from embedtool.counting.cleaning import clean
from embedtool.counting.lines import Lines
from embedtool.counting.shards import Phrases, Shard
from embedtool.kernels.tokens import END, UNKNOWN
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.runtime.workspace import Stash, Workspace
from embedtool.settings.reading import Reading
from embedtool.settings.tokens import Tokens
from embedtool.text.inputs import Source
from embedtool.text.portions import map_batches
from embedtool.text.reader import Batch
from embedtool.text.tokenizer import Tokenizer

_BYTES_PER_WORD = 96  # a dozen arrays of 64 bits, to hold the census, choose from it and plan the matrices
_LOOKUPS_PER_TASK = 2**14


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
    """What a task returns of a shard, whose words have no census ids yet."""

    tokens: Stash
    words: ShardWords
    size: int
    documents: int
    closed: bool

    @classmethod
    def of(cls, space: Workspace, shard: Shard, closed: bool) -> "_Stored":
        words = ShardWords.of(space, shard.words, shard.counts)
        return cls(space.stash(shard.tokens), words, len(shard.tokens), int(shard.counts[END]), closed)


class Corpus:
    """A word's census id is its place among all the corpus's words, in code point order.

    `growth` is how many times larger the census may become once it has been read, which phrases make it.
    """

    def __init__(self, engine: Engine, growth: int = 1) -> None:
        self.engine, self._growth = engine, growth
        self.parts: list[Part] = []
        self.skipped: Counter[str] = Counter()
        self.repeated_ids = 0
        self.counts = np.empty(0, np.int64)  # of each word of the census
        self._words = Lines.of(b"")
        self._reserved = 0

    @property
    def documents(self) -> int:
        return sum(part.documents for part in self.parts)

    @property
    def tokens(self) -> int:
        return sum(part.size for part in self.parts) - self.documents

    def read(self, sources: list[Source], reading: Reading, tokens: Tokens, phrases: Phrases) -> Iterator[bytes]:
        """Take in the sources, and yield the documents' ids, as lines, on the way."""
        tokenizer, stored, hashes = Tokenizer(tokens), [], []
        task = partial(_tokenize, self.engine.space, tokenizer, phrases, bool(reading.id_field))
        results = map_batches(self.engine, task, sources, reading, partial(clean, tokenizer))
        with progress.stage("reading", None, "B") as advance:
            for shard, stash, skipped, size in results:
                ids, id_hashes = stash.take()
                stored.append(shard)
                hashes.append(id_hashes)
                self.skipped += skipped
                advance(size)
                yield ids.tobytes()
        if stored:
            self.repeated_ids = _repeats(self.engine.local, hashes)
            self._take_census(stored)

    def join_phrases(self, phrases: Phrases) -> None:
        space = self.engine.space
        pairs = space.share(self.find(phrases.firsts)), space.share(self.find(phrases.seconds))
        shared = space.share_all(self._words), space.share_all(Lines.of(phrases.joined)), *pairs
        stored = []
        for at, shard in enumerate(self.engine.map(_join, ((space, part, *shared) for part in self.parts))):
            stored.append(shard)
            self.parts[at].tokens.discard()
        self._take_census(stored)

    def _take_census(self, stored: list[_Stored]) -> None:
        (self._words, self.counts), ids = census.merge(self.engine, [shard.words for shard in stored], self._reserve)
        self.parts = [Part(shard.tokens, own, *shard[2:]) for shard, own in zip(stored, ids, strict=True)]

    def _reserve(self, words: int, text_bytes: int) -> None:
        """All that counting will need, at once, so that a refusal advises enough."""
        needed = (_BYTES_PER_WORD * words + 3 * text_bytes) * (1 if self._reserved else self._growth)
        if needed > self._reserved:
            self.engine.space.reserve(needed - self._reserved, f"counting {words:,} distinct words")
            self._reserved = needed

    def find(self, words: bytes) -> np.ndarray:
        """The census ids of these lines, or UNKNOWN where the text lacks the word."""
        wanted = Lines.of(words)
        calls = [(self._words, wanted.part(span)) for span in spans(wanted.size, _LOOKUPS_PER_TASK)]
        return np.concatenate([np.empty(0, np.int32), *self.engine.local.run(Lines.find, calls)])

    def counts_of(self, ids: np.ndarray) -> np.ndarray:
        counts = np.zeros(len(ids), np.int64)
        counts[ids != UNKNOWN] = self.counts[ids[ids != UNKNOWN]]
        return counts

    def words(self, ids: np.ndarray) -> bytes:
        """The words with these census ids, a line each."""
        parts = self.engine.local.run(self._words.take, [(ids[span],) for span in spans(len(ids), _LOOKUPS_PER_TASK)])
        return b"".join(part.text.data for part in parts)

    def numbers(self, kept: np.ndarray, otherwise: int = UNKNOWN) -> np.ndarray:
        """A map from census ids to places in `kept`, which may hold UNKNOWN."""
        numbers = np.full(len(self.counts) - UNKNOWN, otherwise, np.int32)  # with room for that index at the end
        numbers[kept] = np.arange(len(kept))
        return self.engine.space.share(numbers)

    def stream(self, numbers: np.ndarray) -> np.ndarray:
        """All the tokens in one array, renumbered, after an END."""
        sizes = self.engine.run(_renumbered_size, [(part, numbers) for part in self.parts])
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
    space: Workspace, tokenizer: Tokenizer, phrases: Phrases, has_ids: bool, batch: Batch
) -> tuple[_Stored, Stash, Counter[str], int]:
    """The shard, a stash of the documents' ids and their sorted hashes, what was skipped, and the text's bytes."""
    stored = _Stored.of(space, shards.tokenize(batch.text, tokenizer, phrases), batch.text.endswith(b"\n"))
    hashes = np.sort(Lines.of(batch.ids).hashes()) if has_ids else np.empty(0, np.int64)
    return stored, space.stash(np.frombuffer(batch.ids, np.uint8), hashes), batch.skipped, len(batch.text)


def _repeats(engine: Engine, sorted_hashes: list[np.ndarray]) -> int:
    """How many hashes equal an earlier one. Each task takes a range of their values."""
    if not any(map(len, sorted_hashes)):
        return 0
    borders = np.linspace(-(2.0**63), 2.0**63, engine.workers + 1)[1:-1].astype(np.int64)
    ranges = zip(*(np.split(hashes, hashes.searchsorted(borders)) for hashes in sorted_hashes), strict=True)
    return sum(engine.run(_count_repeats, ranges))


def _count_repeats(*hashes: np.ndarray) -> int:
    return int(np.count_nonzero(np.diff(np.sort(np.concatenate(hashes))) == 0))


def _join(
    space: Workspace, part: Part, words: Lines, joined: Lines, firsts: np.ndarray, seconds: np.ndarray
) -> _Stored:
    ids, _ = part.census.read()
    own = np.full(words.size - UNKNOWN, UNKNOWN, np.int32)  # from census ids to the shard's
    own[ids] = np.arange(len(ids))
    present = np.flatnonzero((own[firsts] != UNKNOWN) & (own[seconds] != UNKNOWN))
    tokens, counts = shards.join_pairs(part.tokens.read()[0], len(ids), own[firsts[present]], own[seconds[present]])
    spellings = words.take(ids).text.tobytes() + joined.take(present).text.tobytes()
    return _Stored.of(space, Shard(tokens, spellings, counts), part.closed)


def _renumbered_size(part: Part, numbers: np.ndarray) -> int:
    ids, counts = part.census.read()
    return int(counts[:END][numbers[ids] != UNKNOWN].sum()) + part.documents


def _write_stream(out: np.ndarray, part: Part, numbers: np.ndarray) -> None:
    tokens = part.renumbered(numbers)
    out[: len(out) - len(tokens)] = END
    out[len(out) - len(tokens) :] = tokens
