"""Many strings in two arrays. Unlike a list of them, these can be chosen, sorted and searched without the GIL."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from embedtool.kernels import spans as kernels

NEWLINE = ord("\n")


class Lines(NamedTuple):
    """UTF-8 `text` in which a newline ends each string, and where each of them starts, followed by the end."""

    text: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, content: bytes | np.ndarray) -> "Lines":
        text = np.frombuffer(content, np.uint8)
        return cls(text, np.append(0, np.flatnonzero(text == NEWLINE) + 1))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def part(self, span: slice) -> "Lines":
        """A range of the strings, sharing the text of all."""
        return Lines(self.text, self.starts[span.start : span.stop + 1])

    def take(self, chosen: np.ndarray) -> "Lines":
        starts, stops = self.starts[chosen], self.starts[1:][chosen]
        return Lines(gather(self.text, starts, stops), np.append(0, (stops - starts).cumsum()))

    def keys(self) -> np.ndarray:
        """Numbers that sort as the strings' first few bytes do."""
        keys = np.empty(self.size, np.int64)
        kernels.prefix_keys(self.text, self.starts, keys)
        return keys

    def hashes(self) -> np.ndarray:
        hashes = np.empty(self.size, np.int64)
        kernels.hash_lines(self.text, self.starts, hashes)
        return hashes

    def order(self) -> np.ndarray:
        """The indexes that sort the strings by code point."""
        keys = self.keys()
        order = np.argsort(keys)
        kernels.sort_ties(self.text, self.starts, keys, order, np.empty_like(order))
        return order

    def find(self, wanted: "Lines") -> np.ndarray:
        """The place of each wanted string among these, which are sorted, or UNKNOWN."""
        places = np.empty(wanted.size, np.int32)
        kernels.find_sorted(self.text, self.starts, wanted.text, wanted.starts, places)
        return places


def gather(values: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The slices values[start:stop], one after another."""
    out = np.empty((stops - starts).sum(), values.dtype)
    kernels.gather(values.view(np.uint8), starts * values.itemsize, stops * values.itemsize, 0, out.view(np.uint8))
    return out


def rewrite_spans(
    text: np.ndarray, starts: np.ndarray, stops: np.ndarray, rewrite: Callable[[bytes], bytes]
) -> np.ndarray:
    """The text with some spans replaced. `rewrite` gets all of them at once, a line each, and gives a line for each."""
    if not len(starts):
        return text
    old = np.full((stops - starts).sum() + len(starts), NEWLINE, np.uint8)
    kernels.gather(text, starts, stops, 1, old)
    new = Lines.of(rewrite(old.tobytes()))
    assert new.size == len(starts)
    if np.array_equal(old, new.text):
        return text
    out = np.empty(len(text) + len(new.text) - len(old), np.uint8)
    kernels.splice(text, starts, stops, new.text, new.starts, out)
    return out
