"""A word's character n-grams, as 32-bit hashes. Stored models depend on every detail of this file."""

from collections.abc import Sequence

import numpy as np

from embedtool.runtime.matrix import Matrix

SHORTEST, LONGEST = 3, 6  # fastText's range, counting the marks at a word's ends
MOST_LETTERS = 40  # of a word; this takes in nearly every German compound, and bounds the work for any other string
_START, _END = "\x02", "\x03"
_MULTIPLIER = np.uint32(0x9E3779B1)  # odd, with well-mixed bits


def hashes(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The n-grams of all the words in turn: the position in `words` that each comes from, and its hash."""
    marked = [_START + word[:MOST_LETTERS] + _END for word in words]
    letters = np.frombuffer("".join([*marked, _END * LONGEST]).encode("utf-32-le", "replace"), "<u4")
    lengths = np.fromiter(map(len, marked), np.int64, len(marked))
    owners = np.repeat(np.arange(len(words), dtype=np.int32), lengths)
    letters_left = lengths.cumsum()[owners] - np.arange(len(owners))

    by_size, running = [], np.ones(len(owners), np.uint32)
    for size in range(1, LONGEST + 1):
        running = (running + letters[size - 1 :][: len(owners)]) * _MULTIPLIER
        by_size.append(running)
    fits = letters_left[:, None] >= np.arange(SHORTEST, LONGEST + 1)
    return np.repeat(owners, fits.sum(1)), np.column_stack(by_size[SHORTEST - 1 :])[fits]


def features(words: Sequence[str], known: np.ndarray) -> Matrix:
    """Words x the sorted hashes `known`. Each of a word's k known n-grams has an entry of 1 / sqrt(k), in any order."""
    owners, keys = hashes(words)
    columns = np.searchsorted(known, keys)
    found = columns < len(known)
    found[found] = known[columns[found]] == keys[found]
    lengths = np.bincount(owners[found], minlength=len(words))
    values = np.repeat(1 / np.sqrt(np.maximum(lengths, 1), dtype=np.float32), lengths)
    return Matrix(np.append(0, lengths.cumsum()), columns[found].astype(np.int32), values, len(known))
