"""A corpus several times the named one, with new words and new pairs of words as more real text would bring."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from . import corpus
from .folders import read_lines
from .harness import Bench

COMMON_WORDS = 1000
SWAPPED_SHARE = 0.25
SWAP_DISTANCE = 100


def enlarged(bench: Bench) -> Path:
    """The tokens, followed by `--scale` - 1 rewritten copies."""
    times = bench.options.scale
    return corpus.derived(bench, f"tokens-x{times}.txt", lambda: copies(read_lines(corpus.tokens(bench)), times))


def copies(documents: list[str], times: int) -> Iterator[str]:
    """Heaps' law gives n copies V n^beta words. Each copy coins its part of them; beta is fitted to half the corpus."""
    counts = Counter(word for document in documents for word in document.split())
    half = {word for document in documents[::2] for word in document.split()}
    beta = np.log2(len(counts) / len(half))
    yield from documents
    for copy in range(1, times):
        spelling = rewritten(counts, round(len(counts) * ((copy + 1) ** beta - copy**beta)), copy).__getitem__
        yield from (" ".join(map(spelling, document.split())) for document in documents)


def rewritten(counts: Counter[str], new_words: int, copy: int) -> dict[str, str]:
    """What each word becomes: some trade places with one of like frequency, and some, mostly rare, are respelled."""
    random = np.random.default_rng(copy)
    words, frequencies = zip(*counts.most_common(), strict=True)
    spellings = np.array(words, dtype=object)
    ranks = np.arange(len(words))
    swapped = ranks[(ranks >= COMMON_WORDS) & (random.random(len(words)) < SWAPPED_SHARE)]
    spellings[swapped] = spellings[swapped[np.argsort(swapped + SWAP_DISTANCE * random.random(len(swapped)))]]
    coined = np.argsort(random.exponential(frequencies))[:new_words]
    spellings[coined] += "q" + "".join(chr(ord("a") + int(digit)) for digit in str(copy))
    return dict(zip(words, spellings, strict=True))
