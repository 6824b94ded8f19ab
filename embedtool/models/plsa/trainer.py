"""Probabilistic latent semantic analysis (Hofmann, 1999), by tempered EM.

The E step takes p(z|d,w) in proportion to (p(z|d) p(w|z))^tempering, so the state holds both factors already raised to
that power. Each iteration raises the objective sum n(d,w) ln sum_z (p(z|d) p(w|z))^tempering, which at a tempering of 1
is the log-likelihood.
"""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from embedtool.kernels.lanes import chunks_of, padded
from embedtool.linalg.selection import Selection
from embedtool.models.iterative import Iterative, WarmStart
from embedtool.models.plsa.fitted import document_prior
from embedtool.models.plsa.settings import PlsaSettings
from embedtool.models.tiling import State, Tiling
from embedtool.models.topics import em
from embedtool.models.topics import results as topics
from embedtool.models.topics.fitted import TopicModel
from embedtool.models.topics.start import Start
from embedtool.models.trainer import Sink, TrainingSet
from embedtool.runtime.engine import Engine, Output
from embedtool.settings.base import Record

log = logging.getLogger(__name__)

_LEAST_TEMPERING = 0.75  # below it, the topics of a small corpus melt into one
_WARM_UP = 20  # iterations in which a small gain means that the topics have not parted yet
_EVENNESS = 10.0  # of the first topics, against noise of 0 to 1
_DASH = 0.1  # of one document in each random topic
_SPREAD = 0.3  # of a document's first mix is not in its cluster, since EM never leaves a share of zero
_FEWEST_ITERATIONS = 5
_RICH_DOCUMENT = 200  # distinct words; up to here, more make a document likelier to seed a topic
_EARLIER_NOISE = 0.02  # lets a word move to a topic that the earlier model had ruled out


def _tempering_against_noise(counts: Selection) -> float:
    """The exponent at which topics can follow whatever stands out from sampling noise, and nothing else.

    Near the start, an iteration multiplies a pattern of singular value s in the normalised matrix by tempering (1 + s).
    Noise alone gives values up to sqrt(rows / tokens) + sqrt(columns / tokens), the Marchenko-Pastur edge.
    """
    noise = math.sqrt(counts.filled_rows / counts.total) + math.sqrt(len(counts.kept) / counts.total)
    return round(max(1 / (1 + noise), _LEAST_TEMPERING), 2)


@dataclass
class PlsaState(State):
    """Arrays about words and documents are blocks x slots x padded topics."""

    small = ("sizes",)

    words: np.ndarray  # p(w|z)^tempering
    word_pulls: np.ndarray  # the E step's sums, by which the M step multiplies `words`
    documents: np.ndarray  # p(z|d)^tempering
    document_pulls: np.ndarray
    likelihoods: np.ndarray  # each row block's, in this iteration so far
    sizes: np.ndarray  # each topic's expected tokens
    block_sizes: np.ndarray  # the same, for each row block


class PlsaTrainer(Iterative[PlsaSettings, PlsaState]):
    starts_from = (TopicModel,)
    state_class = PlsaState

    def __init__(self, engine: Engine, data: TrainingSet, settings: PlsaSettings) -> None:
        super().__init__(engine, data, settings)
        counts = data.counts
        self.iterations, self._counts = settings.iterations, counts
        self._power = settings.tempering or _tempering_against_noise(counts)
        self.objective = "log_likelihood" if self._power == 1 else "tempered_log_likelihood"
        self._width, words = padded(settings.topics), len(counts.kept)
        self._start = Start(counts, settings)
        memory = max(5 * words * self._width * 4, self._start.memory)
        engine.space.reserve(memory, f"pLSA with {words:,} words and --topics {settings.topics}")
        self.tiling = Tiling(engine, counts, topics.wanted_blocks(2 * counts.entries), "rows", settings.seed)

    def resolved(self) -> Record:
        return {"tempering": self._power, "start": self._start.name}

    def first_state(self, warm_start: WarmStart | None) -> PlsaState:
        space, rows, count = self.engine.space, self.tiling.rows, self.settings.topics
        clusters = None if warm_start else self._start.clusters(self.engine)
        weights = self._first_topics_of_words(warm_start)
        weights *= self._counts.column_sums[:, None].astype(np.float32)
        weights = np.maximum(topics.normalised(weights, 0), em.FLOOR, out=weights) ** np.float32(self._power)
        words = space.share(self.tiling.columns.arrange(weights, self._width))
        documents = space.array((rows.blocks, rows.size, self._width))
        by_block = [None] * rows.blocks if clusters is None else rows.arrange(clusters)
        blocks = zip(documents, by_block, strict=True)
        self.engine.run(_first_mixes, [(Output(block), own, count, self._power) for block, own in blocks])
        return PlsaState(
            words=words,
            word_pulls=space.array(words.shape),
            documents=documents,
            document_pulls=space.array(documents.shape),
            likelihoods=space.array((rows.blocks,), np.float64),
            sizes=np.zeros(self._width),
            block_sizes=space.array((rows.blocks, self._width), np.float64),
        )

    def _first_topics_of_words(self, warm_start: WarmStart | None) -> np.ndarray:
        """Weights in proportion to p(z|w). Afresh, each topic is the corpus as a whole, with a little noise.

        Clusters part the topics in the first iteration. Without them, each topic gets a dash of one document.
        """
        counts, count, random = self._counts, self.settings.topics, np.random.default_rng([self.settings.seed, 2])
        weights = random.random((len(counts.kept), count), np.float32)
        if warm_start:
            return topics.earlier_topics_of_words(warm_start) + weights * np.float32(_EARLIER_NOISE / count)
        weights += np.float32(_EVENNESS)
        if self._start.has_clusters:
            return weights
        filled = np.flatnonzero(counts.row_entries)
        by_chance = random.standard_exponential(len(filled)) / np.minimum(counts.row_entries[filled], _RICH_DOCUMENT)
        for topic, row in enumerate(filled[np.argsort(by_chance)[:count]]):
            _, columns, values, _ = counts.matrix.part(slice(row, row + 1)).compact()
            words = counts.numbers[columns]
            words, values = words[words >= 0], values[words >= 0]
            lifts = (values / counts.row_sums[row]) / (counts.column_sums[words] / counts.total)
            weights[words, topic] += _EVENNESS * _DASH * lifts
        return weights

    def sweep(self) -> Iterator[int]:
        state, counts, chunks = self.state, self.tiling.counts, chunks_of(min(self._width, em.WIDE_ROWS))
        return self.tiling.sweep(
            em.expect,
            state,
            [state.document_pulls, state.likelihoods],
            [state.word_pulls],
            lambda square: (
                counts[square.rows],
                state.documents[square.rows],
                state.words[square.columns],
                chunks,
            ),
            seconds_per_entry=5e-9 + 1e-10 * self._width,
            done=self.position.diagonals,
        )

    def finish_iteration(self) -> float:
        state, power, blocks = self.state, self._power, self.tiling.blocks
        objective = float(state.likelihoods.sum() / self._counts.total / power)
        state.likelihoods = self.engine.space.array((blocks,), np.float64)
        state.block_sizes = self.engine.space.array((blocks, self._width), np.float64)
        self.tiling.for_blocks(
            em.maximise_documents, state, [state.documents, state.document_pulls, state.block_sizes], power
        )
        state.sizes = state.block_sizes.sum(0)
        inverse_sizes = (1 / np.maximum(state.sizes, 1e-30)).astype(np.float32)
        self.tiling.for_blocks(em.maximise_words, state, [state.words, state.word_pulls], inverse_sizes, power)
        return objective

    def _would_overfit(self) -> bool:
        """Early stopping, for short texts: a few words are soon fitted exactly, by topics that mean nothing.

        Topics that start well are at their best after about as many iterations as a document has distinct words.
        """
        starts_well = self._start.has_clusters or self.position.warm_start
        words = max(self._counts.entries / self._counts.filled_rows, _FEWEST_ITERATIONS)
        by_default = not self.settings.given & {"iterations", "tolerance", "tempering"}
        return starts_well and by_default and self.position.iteration >= round(words)

    def converged(self) -> bool:
        history = self.position.history
        if self._would_overfit():
            return True
        if not self.settings.tolerance or len(history) < (3 if self.position.warm_start else _WARM_UP):
            return False
        earlier_gain, gain = np.diff([value for _, value in history[-3:]])
        return bool(gain < self.settings.tolerance and gain <= earlier_gain)

    def save_arrays(self, sink: Sink) -> Record:
        if self._would_overfit():
            log.info("stopped early, as more iterations would overfit documents this short; see --iterations")
        engine, state, count, power = self.engine, self.state, self.settings.topics, 1 / self._power
        order = topics.topic_order(state.sizes[:count], count if self.position.warm_start else 0)
        sizes, words = state.sizes[order], topics.Weights(state.words, order, np.zeros(1), power)
        if self.settings.matrix == "documents":
            mixes = topics.Weights(state.documents, order, document_prior(sizes / sizes.sum()), power)
            topics.save_mixes(engine, sink, self.tiling.rows, mixes)
        return topics.save_topics(engine, sink, self.tiling.columns, words, sizes)


def _first_mixes(block: np.ndarray, clusters: np.ndarray | None, count: int, power: float) -> None:
    """Even shares, or most of each document in its cluster."""
    spread = 1 if clusters is None else _SPREAD
    block[:, :count] = (spread / count) ** power
    if clusters is not None:
        block[np.arange(len(block)), clusters] = (1 - spread + spread / count) ** power
