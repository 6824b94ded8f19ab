"""Latent Dirichlet allocation (Blei, Ng and Jordan, 2003), by collapsed Gibbs sampling."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels.random import seeds
from embedtool.linalg.selection import Selection
from embedtool.models.iterative import Iterative, WarmStart
from embedtool.models.lda import samplers
from embedtool.models.lda.assignments import first_assignments
from embedtool.models.lda.draw import topics_by_rank
from embedtool.models.lda.fitted import DOC_TOPIC_COUNTS, WORD_TOPIC_COUNTS, LdaModel
from embedtool.models.lda.phases import MOST_SWEEPS, Phases
from embedtool.models.lda.priors import Evidence, Histogram, first_priors
from embedtool.models.lda.pseudo_counts import PseudoCounts, add_to_block
from embedtool.models.lda.seeds import seed_words, warn_of_strays
from embedtool.models.lda.settings import LdaSettings
from embedtool.models.lda.tables import Table
from embedtool.models.tiling import State, Tiling
from embedtool.models.topics import results as topics
from embedtool.models.topics.fitted import TopicModel
from embedtool.models.topics.start import Start
from embedtool.models.trainer import Sink, TrainingSet
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.matrix import has_fractions
from embedtool.settings.base import Record

log = logging.getLogger(__name__)

_APART = 32  # spare int32 after each block's `changes`, so that no two threads write to neighbouring cache lines


@dataclass
class LdaState(State):
    """The tables n_dk, n_wk and m_wk are by block, in the form that the sampler keeps them in."""

    small = ("totals", "pseudo_totals", "alpha", "beta", "samples")

    assignments: np.ndarray  # each token's topic
    documents: np.ndarray  # n_dk
    words: np.ndarray  # n_wk + m_wk
    totals: np.ndarray  # n_k, as the sweep began
    pseudo_totals: np.ndarray  # m_k
    changes: np.ndarray  # what each row block has added to n_k since
    seeds: np.ndarray  # each row block's random state
    alpha: np.ndarray
    beta: np.ndarray  # one number
    samples: np.ndarray  # one number: the sweeps in the two sums
    summed_documents: np.ndarray
    summed_words: np.ndarray
    pseudo_counts: np.ndarray | None = None  # m_wk


class LdaTrainer(Iterative[LdaSettings, LdaState]):
    starts_from = (TopicModel,)
    state_class = LdaState
    objective = "log_likelihood"

    def __init__(self, engine: Engine, data: TrainingSet, settings: LdaSettings) -> None:
        super().__init__(engine, data, settings)
        counts = data.counts
        self.iterations, self._counts = settings.iterations or MOST_SWEEPS, counts
        self._seeds = settings.seeds
        self._seed_words = seed_words(self._seeds, data) if self._seeds else []
        self._start, self.sampler = Start(counts, settings), samplers.choose(settings.topics, counts.total)
        self._words, self._width = len(counts.kept), self.sampler.width
        memory = max(4 * self._words * self._width * 4, self._start.memory)  # four float32 arrays for the results
        engine.space.reserve(memory, f"LDA with {self._words:,} words and --topics {settings.topics}")
        _require_tokens(engine, counts)
        wanted = topics.wanted_blocks(counts.total)
        self.tiling = Tiling(engine, counts, wanted, self.sampler.order, settings.seed, tokens=True)
        self._by_rank = topics_by_rank(settings.topics, self._width)
        self._lengths = Histogram.of_values(counts.row_sums)

    def resolved(self) -> Record:
        named = zip(self._seeds, self._seed_words, strict=True)
        used = [[name, *(self.data.words[word] for word in words)] for name, words in named]
        beta = float(self._first_priors(None)[1][0])
        return {"start": self._start.name, "beta": beta} | ({"seeds": used} if used else {})

    def _first_priors(self, warm_start: WarmStart | None) -> tuple[np.ndarray, np.ndarray]:
        phases = self._phases
        breadth = 1 - self._start.anchoring if phases.can_start_broad and not self.position.warm_start else 0
        return first_priors(self.settings, self._counts, warm_start, random_start=phases.random_start, breadth=breadth)

    def first_state(self, warm_start: WarmStart | None) -> LdaState:
        engine, tiling, counts, count = self.engine, self.tiling, self._counts, self.settings.topics
        anchoring = self._start.anchoring if self.settings.optimize_every and not self._phases.random_start else 0
        pseudo_counts = PseudoCounts.of(anchoring, self._seed_words, counts.column_sums, count)
        most = pseudo_counts.most_per_word(counts.column_sums)
        assignments = first_assignments(tiling, self._start, warm_start, self._seed_words)
        alpha, beta = self._first_priors(warm_start)
        self.state = state = LdaState(
            assignments=assignments,
            documents=self.sampler.table(engine, tiling.rows, counts.row_sums),
            words=self.sampler.table(engine, tiling.columns, counts.column_sums + most),
            totals=np.zeros(count, np.int64),
            pseudo_totals=np.zeros(count, np.int64),
            changes=engine.space.array((tiling.blocks, self._width + _APART), np.int32),
            seeds=engine.space.share(seeds(tiling.blocks, self.settings.seed, 3)),
            alpha=alpha,
            beta=beta,
            samples=np.zeros(1, np.int64),
            summed_documents=engine.space.array((tiling.blocks * tiling.rows.size, count)),
            summed_words=engine.space.array((tiling.blocks * tiling.columns.size, count)),
        )
        for _ in tiling.sweep(
            self.sampler.enter,
            state,
            [state.documents, state.changes],
            [state.words],
            lambda square: [assignments[square.rows]],
            seconds_per_entry=self.sampler.seconds_per_token,
        ):
            pass
        state.totals = self._take_changes()
        if pseudo_counts.exist:
            arrays = [state.words, self.sampler.table(engine, tiling.columns, most), state.changes]
            parts = enumerate(pseudo_counts.by_block(tiling.columns))
            calls = [([block] * 3, (part, self.sampler, tiling.columns.size)) for block, part in parts]
            state.words, state.pseudo_counts, state.changes = engine.update(add_to_block, arrays, calls)
            state.pseudo_totals = self._take_changes()
        return state

    def _take_changes(self) -> np.ndarray:
        changes = self.state.changes
        self.state.changes = self.engine.space.array(changes.shape, changes.dtype)
        return changes.sum(0)[: self.settings.topics]

    @property
    def _phases(self) -> Phases:
        random_start = not (self._start.has_clusters or self.position.warm_start)
        return Phases(self.settings.iterations, self.settings.optimize_every, random_start, self._counts.total)

    def _tables(self) -> tuple[Table, Table]:
        state, tiling = self.state, self.tiling
        documents = Table(self.sampler, tiling.rows.size, state.documents)
        return documents, Table(self.sampler, tiling.columns.size, state.words, state.pseudo_counts)

    def sweep(self) -> Iterator[int]:
        """The tiles keep their order from sweep to sweep, since evenly spaced visits mix faster than random ones."""
        state, padding = self.state, (0, self._width - self.settings.topics)
        alpha, beta = np.pad(state.alpha, padding).astype(np.float32), state.beta[0]
        totals = np.pad((state.totals + state.pseudo_totals).astype(np.float32), padding, constant_values=np.inf)
        return self.tiling.sweep(
            self.sampler.sample,
            state,
            [state.assignments, state.documents, state.changes, state.seeds],
            [state.words],
            lambda _: (totals, alpha, beta, self._words * beta, self._by_rank),
            seconds_per_entry=self.sampler.seconds_per_token,
            done=self.position.diagonals,
        )

    def finish_iteration(self) -> float | None:
        engine, state, phases, done = self.engine, self.state, self._phases, self.position.iteration + 1
        state.totals = state.totals + self._take_changes()
        documents, words = self._tables()
        if phases.is_sample(done):
            state.summed_documents = documents.added_to(engine, state.summed_documents)
            state.summed_words = words.added_to(engine, state.summed_words)
            state.samples = state.samples + 1
        if not phases.measures(done):
            return None
        in_documents, in_words = documents.histogram(engine), words.histogram(engine).pooled()
        evidence = Evidence(in_documents, self._lengths, in_words, Histogram.of_values(state.totals), self._words)
        if phases.optimizes(done):
            state.alpha, state.beta = evidence.better_priors(state.alpha, state.beta)
        return evidence.log_likelihood(state.alpha, state.beta) / self._counts.total

    def converged(self) -> bool:
        return self._phases.has_settled(self.position.iteration, self.position.history)

    def save_arrays(self, sink: Sink) -> Record:
        engine, state, tiling, samples = self.engine, self.state, self.tiling, self.state.samples[0]
        if self.converged():
            log.info("stopped after %d sweeps, as more would hardly help; see --iterations", self.position.iteration)
        elif not self.settings.iterations:
            log.warning("stopped at the limit of %d sweeps while still improving; see --iterations", MOST_SWEEPS)
        sizes = (state.summed_words.sum(0, float) / samples - state.pseudo_totals).clip(0)
        order = topics.topic_order(sizes, len(sizes) if self.position.warm_start else len(self._seeds))
        word_topics = topics.Weights(state.summed_words[None], order, samples * state.beta)
        summary = topics.save_topics(engine, sink, tiling.columns, word_topics, sizes[order])
        alpha = state.alpha[order]
        sink.save(LdaModel.alpha.file, alpha)
        topics.save_mixes(
            engine, sink, tiling.rows, topics.Weights(state.summed_documents[None], order, samples * alpha)
        )
        (documents, words), numbers = self._tables(), np.argsort(order)
        sink.save_rows(DOC_TOPIC_COUNTS, documents.listed(engine, tiling.rows.positions, numbers))
        sink.save_rows(WORD_TOPIC_COUNTS, words.listed(engine, tiling.columns.positions, numbers))
        warn_of_strays(list(self._seeds), self._seed_words, lambda own: words.tokens(tiling.columns.positions[own]))
        names = {"topic_names": list(self._seeds)} if self._seeds else {}
        return summary | {"alpha_sum": float(alpha.sum()), "beta": float(state.beta[0])} | names


def _require_tokens(engine: Engine, counts: Selection) -> None:
    data = counts.matrix.data
    if any(engine.run(has_fractions, [(data[span],) for span in spans(len(data), 2**22)])):
        raise EmbedtoolError(
            "LDA needs whole counts, and this matrix holds fractions; train-plsa and train-lsa take it"
        )
    if max(counts.row_sums.max(), counts.column_sums.max()) >= 2**31:
        raise EmbedtoolError(
            "a word or document has over 2^31 tokens, the limit for LDA; see --stopwords and --split-every"
        )
