"""The index's words. The common ones can be read in index/vocab.txt, and the rare ones are only salted hashes."""

import hashlib
from typing import NamedTuple, Self

import numpy as np

from embedtool.counting.corpus import Corpus
from embedtool.counting.interner import Interner
from embedtool.counting.lines import Lines
from embedtool.kernels.tokens import UNKNOWN
from embedtool.runtime.engine import Engine, spans
from embedtool.search.hashing import hash_lines
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder

_TASK_WORDS = 2**15


class RareWords(NamedTuple):
    """`hashes` rise, so that their order tells nothing of the words."""

    salt: np.ndarray
    hashes: np.ndarray

    @classmethod
    def of(cls, engine: Engine, folder: Folder, name: str) -> tuple[Self, np.ndarray]:
        """From the vocabulary of a folder's matrix `name`, if it has one; and each word's place in `hashes`."""
        # The salt is the same for the same corpus, so that folders repeat, and differs for any other, so that no table
        # of hashes fits two.
        wanted = ("vocab.txt", "documents/", "index/", f"{name}/")
        digests = [about["xxh3_128"] for file, about in folder.manifest.files.items() if file.startswith(wanted)]
        salt = np.frombuffer(hashlib.blake2b("".join(digests).encode(), digest_size=16).digest(), np.uint64)
        lines = folder.content(f"{name}/vocab.txt") if folder.has(name) else np.empty(0, np.uint8)
        hashes, places = sorted_hashes(engine, lines, salt)
        return cls(salt, hashes), places

    def save(self, draft: Draft) -> None:
        draft.save("index/salt.npy", self.salt)
        draft.save("index/hashes.npy", self.hashes)


class IndexWords:
    """A word's number is its line in index/vocab.txt, or for a rare word its hash's place after those."""

    def __init__(self, folder: Folder, engine: Engine) -> None:
        self.readable = folder.line_count("index/vocab.txt")
        self._table = Interner(self.readable)
        self._table.number(folder.content("index/vocab.txt").tobytes())
        if folder.has("index/hashes.npy"):
            salt = folder.array("index/salt.npy", np.uint64, (2,))
            self.rare = RareWords(salt, folder.array("index/hashes.npy", np.uint64, (None,)))
        else:  # format 1 spells its rare words out
            self.rare, self.rare_places = RareWords.of(engine, folder, "index/rare")

    def __len__(self) -> int:
        return self.readable + len(self.rare.hashes)

    def find(self, lines: bytes) -> np.ndarray:
        """The number of the word on each line, or UNKNOWN."""
        numbers, (salt, hashes) = self._table.find(lines), self.rare
        others = np.flatnonzero(numbers == UNKNOWN)
        if len(others) and len(hashes):
            wanted = hash_lines(np.frombuffer(lines, np.uint8), salt)[others]
            places = np.searchsorted(hashes, wanted) % len(hashes)
            numbers[others] = np.where(hashes[places] == wanted, self.readable + places, UNKNOWN)
        return numbers

    def find_census(self, corpus: Corpus) -> np.ndarray:
        """The number of each word of a corpus's census, or UNKNOWN."""
        everything = np.arange(len(corpus.counts))
        calls = ((corpus.words(everything[span]),) for span in spans(len(everything), _TASK_WORDS))
        return np.concatenate([np.empty(0, np.int32), *corpus.engine.local.map(self.find, calls)])


def sorted_hashes(engine: Engine, lines: np.ndarray, salt: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of these lines, rising, and each line's place among them."""
    parts = np.split(lines, Lines.of(lines).starts[_TASK_WORDS::_TASK_WORDS])
    hashes = np.concatenate(engine.local.run(hash_lines, [(part, salt) for part in parts]))
    ranges = min(len(parts), 2 * engine.local.workers)  # each reads all the hashes
    order = np.concatenate(engine.local.run(_sort_range, [(hashes, at, ranges) for at in range(ranges)]))
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return hashes[order], places


def _sort_range(hashes: np.ndarray, at: int, ranges: int) -> np.ndarray:
    """The order of the hashes in one of several equal ranges of their values."""
    low, high = at * 2**64 // ranges, (at + 1) * 2**64 // ranges - 1
    chosen = np.flatnonzero((hashes >= np.uint64(low)) & (hashes <= np.uint64(high)))
    return chosen[np.argsort(hashes[chosen])]
