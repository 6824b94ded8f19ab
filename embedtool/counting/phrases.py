"""Finding collocations by normalised pointwise mutual information (Bouma, 2009)."""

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
    calls = [(word_range, *rule) for word_range in matrices.word_ranges(engine, stream, counts, 1)]
    return [[words[a], words[b]] for pairs in engine.map(_strong_pairs, calls) for a, b in pairs.tolist()]


def _strong_pairs(
    words: matrices.WordRange, shares: np.ndarray, tokens: int, least: int, threshold: float
) -> np.ndarray:
    found = []
    for first, followers in matrices.count_windows(words, np.empty(0), np.ones(1), 1.0):
        cells = np.flatnonzero(followers.data >= least)
        firsts, seconds = first + np.searchsorted(followers.indptr, cells, "right") - 1, followers.indices[cells]
        together = followers.data[cells].astype(float) / tokens
        npmi = np.log(together / (shares[firsts] * shares[seconds])) / -np.log(together)
        found.append(np.column_stack([firsts, seconds])[npmi >= threshold])
    return np.concatenate(found)
