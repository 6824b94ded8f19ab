"""Numbering distinct strings, in the order in which they first appear, without a Python object for each."""

from collections.abc import Iterable

import numpy as np

from embedtool.counting.lines import Lines
from embedtool.kernels import tokens as kernels
from embedtool.runtime.schedule import power_of_two

_LINES = bytes(range(256)).replace(b"\n", b"\0")  # each line is one string, spaces and all


def as_lines(words: Iterable[str]) -> bytes:
    return "\n".join([*words, ""]).encode()


class Interner:
    def __init__(self, expected: int = 1000) -> None:
        self._allocate(expected)
        self._pool = np.empty(0, np.uint8)

    def _allocate(self, capacity: int) -> None:
        self._slots = np.zeros((power_of_two(2 * capacity + 4), 2), np.int64)
        self._starts = np.zeros(len(self._slots) // 2, np.int64)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def strings(self) -> Lines:
        return Lines(self._pool[: self._starts[self._count]], self._starts[: self._count + 1])

    def number(self, content: bytes | np.ndarray, classes: bytes = _LINES) -> np.ndarray:
        """The number of each piece of the text, as `kernels.intern` splits it."""
        text = np.frombuffer(content, np.uint8)
        if len(text) and classes[text[-1]] not in b"\0\n":
            text = np.append(text, np.uint8(0))
        used = self._starts[self._count]
        if used + len(text) > len(self._pool):
            self._pool, old = np.empty(2 * used + len(text), np.uint8), self._pool
            self._pool[:used] = old[:used]
        ids, state = np.empty(len(text), np.int32), np.array([0, 0, self._count])
        while True:
            self._intern(text, classes, ids, state, grow=True)
            self._count = int(state[2])
            if state[0] == len(text) and self._count + 1 < len(self._starts):
                ids.resize(state[1], refcheck=False)
                return ids
            known = self.strings().text.copy()
            self._allocate(self._count + 2)
            self.number(known)

    def find(self, lines: bytes) -> np.ndarray:
        """The number of each line, or UNKNOWN. This changes nothing, so threads can share it."""
        ids = np.empty(lines.count(b"\n"), np.int32)
        self._intern(np.frombuffer(lines, np.uint8), _LINES, ids, np.array([0, 0, self._count]), grow=False)
        return ids

    def _intern(self, text: np.ndarray, classes: bytes, ids: np.ndarray, state: np.ndarray, *, grow: bool) -> None:
        kernels.intern(text, np.frombuffer(classes, np.uint8), self._slots, self._pool, self._starts, ids, state, grow)
