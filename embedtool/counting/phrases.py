"""Finding collocations by normalised pointwise mutual information (Bouma, 2009)."""

import numpy as np

from embedtool.counting import vocabulary, windows
from embedtool.counting.corpus import Corpus
from embedtool.kernels.tokens import END

_LEAST_COUNT = 5  # NPMI is at its highest for words that occur once, together


def find(corpus: Corpus, threshold: float, min_count: int) -> list[list[str]]:
    """The adjacent pairs with ln(p(ab) / (p(a) p(b))) / -ln p(ab) of at least `threshold`."""
    least = max(min_count, _LEAST_COUNT)
    ids = vocabulary.choose(corpus.counts, least)
    if not len(ids):
        return []
    engine, counts = corpus.engine, corpus.counts[ids]
    stream = corpus.stream(corpus.numbers(ids, otherwise=END))  # a rare word keeps its neighbours apart
    rule = engine.space.share(counts / corpus.tokens), corpus.tokens, least, threshold
    calls = [(word_range, *rule) for word_range in windows.word_ranges(engine, stream, counts, 1)[0]]
    words = corpus.words(ids[np.concatenate(engine.run(_strong_pairs, calls)).ravel()]).decode().split("\n")
    return [words[at : at + 2] for at in range(0, len(words) - 1, 2)]


def _strong_pairs(
    words: windows.WordRange, shares: np.ndarray, tokens: int, least: int, threshold: float
) -> np.ndarray:
    found = []
    for first, followers in windows.count_windows(words, np.empty(0), np.ones(1), 1.0):
        cells = np.flatnonzero(followers.data >= least)
        firsts, seconds = first + np.searchsorted(followers.indptr, cells, "right") - 1, followers.indices[cells]
        together = followers.data[cells].astype(float) / tokens
        npmi = np.log(together / (shares[firsts] * shares[seconds])) / -np.log(together)
        found.append(np.column_stack([firsts, seconds])[npmi >= threshold])
    return np.concatenate(found)
