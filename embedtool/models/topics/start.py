"""The start of pLSA and LDA: a cluster of documents for each topic, found by k-means on rough LSA vectors.

The vectors and the centres are fitted to a sample of bounded size, in memory. Only the last step, which gives each
document its nearest centre, grows with the corpus.
"""

import logging
from collections.abc import Sequence

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels import sparse
from embedtool.kernels.lanes import WIDTH, padded
from embedtool.linalg.products import project
from embedtool.linalg.selection import Selection
from embedtool.linalg.weighting import Weighting
from embedtool.models.topics import kmeans
from embedtool.models.topics.settings import TopicSettings
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, spans, spans_by_load
from embedtool.runtime.matrix import Matrix, falling_order
from embedtool.runtime.workspace import zeros

log = logging.getLogger(__name__)

_DOCUMENTS_PER_TOPIC = 3  # with fewer, a cluster is one document and says nothing about what documents share
_SAMPLE_DOCUMENTS, _SAMPLE_ENTRIES = 2**15, 2**21  # which bound the start to about a second, whatever the corpus
_MOST_WORDS = 2**14  # those in the most documents; rarer words hardly move the leading singular vectors
_MOST_DIMENSIONS = 128  # two for each topic up to here, which is enough to tell thousands of clusters apart
_DAMPING = 0.25  # the power of a word's documents; 0 and 0.5 each fail on some kind of short text
_ROUNDS = 3  # of the subspace iteration, with two products each; float32 can bear no more between orthonormalisations
_NEGLIGIBLE = 1e-12  # of the largest squared length in a float32 basis: rounding error
_SHORT_TEXTS = 8, 32  # a document's mean tokens
_TASK_ENTRIES, _TASK_WORDS = 2**16, 2**10


class Start:
    """Whether a run starts from clusters, what that takes, and the clusters."""

    def __init__(self, counts: Selection, settings: TopicSettings) -> None:
        self.counts, self.settings = counts, settings
        least = _DOCUMENTS_PER_TOPIC * settings.topics
        self.has_clusters = settings.start == "clusters" and counts.filled_rows >= least
        self._shortage = f"{settings.topics:,} clusters need {least:,} documents, and there are {counts.filled_rows:,}"
        if settings.start == "clusters" and "start" in settings.given and not self.has_clusters:
            raise EmbedtoolError(f"--start clusters: {self._shortage}; lower --topics, or see --split-every")
        self._dimensions = min(padded(2 * settings.topics + 1), _MOST_DIMENSIONS)
        self._entries_per_document = counts.entries / counts.filled_rows
        affordable = min(_SAMPLE_DOCUMENTS, int(_SAMPLE_ENTRIES / self._entries_per_document))
        self._sample_size = min(max(affordable, 2 * least), counts.filled_rows)

    @property
    def name(self) -> str:
        """The value of --start that the run really has."""
        return "clusters" if self.has_clusters else "random"

    @property
    def memory(self) -> float:
        """Bytes for the sample, and for three copies of either the words' vectors or the documents'."""
        vectors = max(min(len(self.counts.kept), _MOST_WORDS), self._sample_size) * (self._dimensions + WIDTH)
        return self.has_clusters * (8 * self._sample_size * self._entries_per_document + 3 * 4 * vectors)

    @property
    def anchoring(self) -> float:
        """The weight, against the data, of a prior that holds the topics near the start.

        A few words say too little about a document for the likelihood to keep its topic, but the clusters know which
        of them are telling. The weight falls from 1 for titles to 0 for paragraphs.
        """
        return float(np.interp(self.counts.total / self.counts.filled_rows, _SHORT_TEXTS, (1, 0)))

    def clusters(self, engine: Engine, seed_words: Sequence[np.ndarray] = ()) -> np.ndarray | None:
        """Each document's cluster, or None for a random start. The first clusters form around `seed_words`."""
        if not self.has_clusters:
            if self.settings.start == "clusters":
                log.info("%s, so the start is random", self._shortage)
            return None
        counts, random = self.counts, np.random.default_rng([self.settings.seed, 4])
        with progress.stage("clustering", None, "steps"):
            weighting, seed_words = _commonest_words(engine, counts, seed_words)
            rows = np.sort(random.choice(np.flatnonzero(counts.row_entries), self._sample_size, replace=False))
            shared, ranges = engine.space.share_all(weighting), _ranges(counts.row_entries[rows])
            sample = list(engine.map(_weighted_rows, [(counts.matrix, rows[part], shared) for part in ranges]))
            terms = _rough_singular_vectors(engine.local, sample, self._dimensions, random)
            points = np.vstack(engine.local.run(_unit_vectors, [(part, terms) for part in sample]))
            weights = counts.row_sums[rows]  # topics model tokens, so stubs need fewer topics than essays
            fixed = _seeded_centres(sample, points, seed_words)
            centres = kmeans.centres(engine.local, points, weights, self.settings.topics, fixed, random)
            model = shared, engine.space.share(terms), engine.space.share(centres)
            calls = ((counts.matrix.part(part), *model) for part in _ranges(counts.row_entries))
            return np.concatenate(list(engine.map(_nearest_centres, calls)))


def _ranges(entries: np.ndarray) -> list[slice]:
    """Ranges of rows for tasks. A row's vector takes as much memory as 16 entries or more."""
    return spans_by_load(np.append(0, np.cumsum(entries + 16)), _TASK_ENTRIES)


def _commonest_words(
    engine: Engine, counts: Selection, seed_words: Sequence[np.ndarray]
) -> tuple[Weighting, list[np.ndarray]]:
    """LSA's weighting of the commonest words and the seeds, and the seeds' places among those.

    Frequent words are damped further, as in regularised spectral clustering (Qin and Rohe, 2013). Otherwise, in short
    texts, each would become a dimension of its own, and the clusters would be of one word and not of one subject.
    """
    commonest = falling_order(counts.column_entries)[:_MOST_WORDS]
    words = np.unique(np.concatenate([commonest, *seed_words]))
    numbers = np.full(counts.matrix.columns, -1, np.int32)
    numbers[counts.kept[words]] = np.arange(len(words))
    whole = Weighting.fit(engine, "log-entropy", counts)
    damping = (counts.column_entries + counts.column_entries.mean()) ** -_DAMPING
    weighting = whole._replace(numbers=numbers, weights=(whole.weights * damping)[words])
    return weighting, [words.searchsorted(own) for own in seed_words]


def _weighted_rows(matrix: Matrix, rows: np.ndarray, weighting: Weighting) -> Matrix:
    return weighting.apply(matrix.take(rows))


def _rough_singular_vectors(
    engine: Engine, sample: list[Matrix], dimensions: int, random: np.random.Generator
) -> np.ndarray:
    """Words x dimensions, by subspace iteration (Halko, Martinsson and Tropp, 2011) with WIDTH vectors to spare.

    Clusters need only the span of the leading vectors, roughly, which takes a fraction of the time of LSA's solver.
    """
    basis = random.random((sample[0].columns, dimensions + WIDTH), np.float32) - np.float32(0.5)
    for _ in range(_ROUNDS):
        blocks = np.hsplit(basis, basis.shape[1] // WIDTH)
        basis = np.hstack(engine.run(_multiplied_twice, [(sample, block) for block in blocks]))
        pieces = [basis[rows] for rows in spans(len(basis), _TASK_WORDS)]
        squares, axes = np.linalg.eigh(sum(engine.run(_gram_matrix, zip(pieces))))
        axes /= np.sqrt(np.where(squares > _NEGLIGIBLE * squares[-1], squares, np.inf))
        engine.run(np.matmul, [(piece, axes.astype(np.float32), piece) for piece in pieces])
    return np.ascontiguousarray(basis[:, -dimensions:])


def _gram_matrix(vectors: np.ndarray) -> np.ndarray:
    precise = vectors.astype(float)
    return precise.T @ precise


def _multiplied_twice(sample: list[Matrix], block: np.ndarray) -> np.ndarray:
    """(X'X)^2 block."""
    for _ in range(2):
        block, factor = zeros(block.shape), np.ascontiguousarray(block)
        for part in sample:
            sparse.gram(*part.arrays, factor, block)
    return block


def _unit_vectors(weighted: Matrix, terms: np.ndarray) -> np.ndarray:
    return _unit(project(weighted, terms))


def _unit(vectors: np.ndarray) -> np.ndarray:
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-20)[:, None]
    return vectors


def _seeded_centres(sample: list[Matrix], points: np.ndarray, seed_words: list[np.ndarray]) -> np.ndarray:
    """For each list of seeds, the direction of the documents that are richest in them.

    At unit length, and not as a mean, a centre draws only the documents that are really about its subject.
    """
    if not seed_words:
        return points[:0]
    is_seed = zeros((sample[0].columns, padded(len(seed_words))))
    for topic, words in enumerate(seed_words):
        is_seed[words, topic] = 1
    weights = np.vstack([project(part, is_seed) for part in sample])[:, : len(seed_words)] ** 2
    return _unit(weights.T @ points)


def _nearest_centres(counts: Matrix, weighting: Weighting, terms: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return kmeans.nearest(_unit_vectors(weighting.apply(counts), terms), centres)
