"""Finding collocations by normalised pointwise mutual information (Bouma, 2009)."""

from typing import Any

import numpy as np

from embedtool.counting import matrices, vocabulary
from embedtool.counting.corpus import Corpus
from embedtool.kernels.tokens import END

_LEAST_COUNT = 5  # NPMI is at its highest for words that occur once, together


def find(corpus: Corpus, threshold: float, min_count: int) -> list[list[str]]:
    """The adjacent pairs with ln(p(ab) / (p(a) p(b))) / -ln p(ab) of at least `threshold`."""
    least = max(min_count, _LEAST_COUNT)
    words, ids, counts = vocabulary.choose(corpus.census, corpus.counts, least)
    if not words:
        return []
    engine = corpus.engine
    stream = corpus.stream(corpus.numbers(ids, otherwise=END))  # a rare word keeps its neighbours apart
    rule = engine.space.share(counts / corpus.tokens), corpus.tokens, least, threshold
    calls = [(*rule, *call) for call in matrices.word_ranges(engine, stream, counts, 1)]
    return [[words[a], words[b]] for pairs in engine.map(_strong_pairs, calls) for a, b in pairs.tolist()]


def _strong_pairs(shares: np.ndarray, tokens: int, least: int, threshold: float, *word_range: Any) -> np.ndarray:
    followers = matrices.count_windows(*word_range, np.empty(0), np.ones(1), 1.0)  # type: ignore[call-arg]
    cells = np.flatnonzero(followers.data >= least)
    firsts = word_range[3] + np.searchsorted(followers.indptr, cells, "right") - 1
    seconds = followers.indices[cells]
    together = followers.data[cells].astype(float) / tokens
    npmi = np.log(together / (shares[firsts] * shares[seconds])) / -np.log(together)
    return np.column_stack([firsts, seconds])[npmi >= threshold]
