"""A topic for the words that every kind of document uses, such as "think", "just" and "people".

Clusters give each topic its part of those words, where they crowd out the telling ones. The sampler would gather them
in the end, but only after hundreds of sweeps, since every document has to take up the new topic.
"""

import numpy as np

from embedtool.linalg.selection import Selection
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix, falling_order

_CANDIDATES = 48  # words, those in the most documents; with more, the topic becomes the largest in too many documents
_MOST_INFORMATION = 0.1  # nats that a background word tells about its document's cluster
_LEAST_EXCESS = 1.1  # if no cluster has more of these words than the rest, a topic for them would explain nothing
_TASK_ENTRIES = 2**18


def make_room(
    engine: Engine, counts: Selection, clusters: np.ndarray, seeded: int, random: np.random.Generator
) -> np.ndarray:
    """For each word, the topic that all its tokens start in, or -1.

    If the background words would fill a topic, they take that of the cluster which has the most of them, and so the
    least character. Its documents are dealt out to the other `clusters`, and the first sweeps find them a place.
    """
    words = falling_order(counts.column_entries)[:_CANDIDATES]
    documents, sizes = _documents_with(engine, counts, clusters, words), np.bincount(clusters, counts.row_entries)
    given_word, overall = documents / documents.sum(0), sizes.clip(1)[:, None] / sizes.sum()
    information = (given_word * np.log(given_word.clip(1e-30) / overall)).sum(0)  # Kullback and Leibler's divergence
    is_background, word_topics = information < _MOST_INFORMATION, np.full(len(counts.kept), -1, np.int32)
    if counts.column_sums[words[is_background]].sum() < counts.total / len(sizes):
        return word_topics
    excess = documents @ is_background / overall[:, 0] / (documents @ is_background).sum()
    excess[:seeded] = 0
    if excess[host := excess.argmax()] >= _LEAST_EXCESS:
        word_topics[words[is_background]] = host
        leaving, staying = ((counts.row_entries > 0) & test(clusters, host) for test in (np.equal, np.not_equal))
        clusters[leaving] = random.choice(clusters[staying], np.count_nonzero(leaving))
    return word_topics


def _documents_with(engine: Engine, counts: Selection, clusters: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Clusters x words: the documents of each that hold each."""
    shape = int(clusters.max()) + 1, len(words) + 1  # the last column is for all other words
    numbers = np.full(counts.matrix.columns, len(words), np.int32)
    numbers[counts.kept[words]] = np.arange(len(words))
    numbers, parts = engine.space.share(numbers), counts.spans(_TASK_ENTRIES)
    calls = ((counts.matrix.part(rows), clusters[rows], numbers, shape) for rows in parts)
    return sum(engine.map(_tally, calls), np.zeros(shape))[:, :-1]


def _tally(part: Matrix, clusters: np.ndarray, numbers: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    cells = clusters.astype(np.int64)[part.row_numbers()] * shape[1] + numbers[part.compact().indices]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
