"""Latent Dirichlet allocation (Blei, Ng and Jordan, 2003), by collapsed Gibbs sampling."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels.random import seeds
from embedtool.kernels.sparse import add_to_dense
from embedtool.linalg.selection import Selection
from embedtool.models.iterative import Iterative, WarmStart
from embedtool.models.lda import samplers
from embedtool.models.lda.draw import topics_by_rank
from embedtool.models.lda.fitted import DOC_TOPIC_COUNTS, WORD_TOPIC_COUNTS, LdaModel
from embedtool.models.lda.gibbs_start import first_topics
from embedtool.models.lda.phases import Phases
from embedtool.models.lda.priors import Evidence, Histogram
from embedtool.models.lda.settings import LdaSettings
from embedtool.models.tiling import Side, State, Tiling
from embedtool.models.topics import results as topics
from embedtool.models.topics.fitted import TopicModel
from embedtool.models.trainer import Sink, TrainingSet
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.runtime.matrix import Matrix, has_fractions
from embedtool.settings.base import Record

_LARGEST_ALPHA, _LARGEST_ALPHA_SUM, _ALPHA_SUM_PER_TOKEN = 0.5, 50.0, 0.5  # the default, by a document's mean length


@dataclass
class LdaState(State):
    """The tables n_dk and n_wk are by block, in the form that the sampler keeps them in."""

    small = ("totals", "alpha", "beta", "samples")

    assignments: np.ndarray  # each token's topic
    documents: np.ndarray  # n_dk
    words: np.ndarray  # n_wk
    totals: np.ndarray  # n_k, as the sweep began
    changes: np.ndarray  # what each row block has added to n_k since
    seeds: np.ndarray  # each row block's random state
    alpha: np.ndarray
    beta: np.ndarray  # one number
    samples: np.ndarray  # one number: the sweeps in the two sums
    summed_documents: np.ndarray | None = None
    summed_words: np.ndarray | None = None


class LdaTrainer(Iterative[LdaSettings, LdaState]):
    starts_from = (TopicModel,)
    state_class = LdaState
    objective = "log_likelihood"

    def __init__(self, engine: Engine, data: TrainingSet, settings: LdaSettings) -> None:
        super().__init__(engine, data, settings)
        counts = data.counts
        self.iterations, self._counts = settings.iterations, counts
        self.sampler = samplers.choose(settings.topics, counts.total)
        self._words, self._width = len(counts.kept), self.sampler.width
        engine.space.reserve(
            4 * self._words * self._width * 4, f"LDA with {self._words:,} words and --topics {settings.topics}"
        )
        _require_tokens(engine, counts)
        wanted = topics.wanted_blocks(counts.total)
        self.tiling = Tiling(engine, counts, wanted, self.sampler.order, settings.seed, tokens=True)
        self._by_rank = topics_by_rank(settings.topics, self._width)
        self._lengths = Histogram.of_values(counts.row_sums)

    def first_state(self, warm_start: WarmStart | None) -> LdaState:
        settings, space, tiling = self.settings, self.engine.space, self.tiling
        alpha_sum = min(_ALPHA_SUM_PER_TOKEN * self._counts.total / self._counts.filled_rows, _LARGEST_ALPHA_SUM)
        alpha = np.full(settings.topics, settings.alpha or min(alpha_sum / settings.topics, _LARGEST_ALPHA))
        beta, cumulative = np.array([settings.beta]), np.empty((0, 0, 0), np.float32)
        if warm_start:
            shares = topics.earlier_topics_of_words(warm_start)
            cumulative = space.share(tiling.columns.arrange(np.cumsum(shares, 1, out=shares), settings.topics))
            if settings.optimize_every and isinstance(earlier := warm_start.model, LdaModel):
                alpha = alpha if settings.alpha else earlier.alpha.copy()
                beta = beta if "beta" in settings.given else np.array([earlier.figure("beta")])
        assigned = space.array(tiling.places.shape, np.uint16)
        blocks = zip(
            map(Output, assigned), tiling.places, tiling.offsets, seeds(tiling.blocks, settings.seed, 2), strict=True
        )
        self.engine.run(first_topics, [(*block, settings.topics, cumulative, seed) for *block, seed in blocks])
        self.state = state = LdaState(
            assignments=assigned,
            documents=self.sampler.table(self.engine, tiling.rows, self._counts.row_sums),
            words=self.sampler.table(self.engine, tiling.columns, self._counts.column_sums),
            totals=np.zeros(settings.topics, np.int64),
            changes=space.array((tiling.blocks, self._width), np.int32),
            seeds=space.share(seeds(tiling.blocks, settings.seed, 3)),
            alpha=alpha,
            beta=beta,
            samples=np.zeros(1, np.int64),
        )
        for _ in tiling.sweep(
            self.sampler.enter,
            state,
            [state.documents, state.changes],
            [state.words],
            lambda square: [assigned[square.rows]],
            seconds_per_entry=self.sampler.seconds_per_token,
        ):
            pass
        self._gather_totals()
        return state

    def _gather_totals(self) -> None:
        self.state.totals = self.state.totals + self.state.changes.sum(0)[: self.settings.topics]
        self.state.changes = self.engine.space.array((self.tiling.blocks, self._width), np.int32)

    @property
    def _phases(self) -> Phases:
        settings, fresh = self.settings, not self.position.warm_start
        return Phases(
            self.iterations, settings.optimize_every, fresh, self._counts.total / self._words, settings.topics
        )

    def sweep(self) -> Iterator[int]:
        """The tiles keep their order from sweep to sweep, since evenly spaced visits mix faster than random ones."""
        state, padding = self.state, (0, self._width - self.settings.topics)
        alpha_factor, beta_factor = self._phases.raised(self.position.iteration, state.beta[0])
        alpha, beta = np.pad(state.alpha * alpha_factor, padding).astype(np.float32), state.beta[0] * beta_factor
        quench = bool(self._phases.quenches(self.position.iteration))
        totals = np.pad(state.totals.astype(np.float32), padding, constant_values=np.inf)
        return self.tiling.sweep(
            self.sampler.sample,
            state,
            [state.assignments, state.documents, state.changes, state.seeds],
            [state.words],
            lambda _: (totals, alpha, beta, self._words * beta, quench, self._by_rank),
            seconds_per_entry=self.sampler.seconds_per_token,
            done=self.position.diagonals,
        )

    def finish_iteration(self) -> float | None:
        self._gather_totals()
        state, phases, sweep = self.state, self._phases, self.position.iteration
        if phases.is_sample(sweep):
            self._add_sample()
        if not phases.measures(sweep):
            return None
        document_topics = self._histogram(state.documents, self.tiling.rows)
        word_topics = self._histogram(state.words, self.tiling.columns)
        evidence = Evidence(
            document_topics, self._lengths, word_topics.pooled(), Histogram.of_values(state.totals), self._words
        )
        if phases.optimizes(sweep):
            state.alpha, state.beta = evidence.better_priors(state.alpha, state.beta)
        return evidence.log_likelihood(state.alpha, state.beta) / self._counts.total

    def _row_spans(self, rows: int) -> list[slice]:
        return self.engine.shares(rows, 16 * self._width)

    def _histogram(self, table: np.ndarray, side: Side) -> Histogram:
        calls = [(self.sampler, table, side.size, rows) for rows in self._row_spans(side.blocks * side.size)]
        return Histogram.joined(self.engine.map(_histogram, calls))

    def _add_sample(self) -> None:
        """Add the counts to the sums from which theta and phi are estimated."""
        state = self.state
        state.summed_documents = self._summed(state.summed_documents, state.documents, self.tiling.rows)
        state.summed_words = self._summed(state.summed_words, state.words, self.tiling.columns)
        state.samples = state.samples + 1

    def _summed(self, sums: np.ndarray | None, table: np.ndarray, side: Side) -> np.ndarray:
        if sums is None:
            sums = self.engine.space.array((side.blocks * side.size, self.settings.topics))
        calls = [([rows], (self.sampler, table, side.size, rows)) for rows in self._row_spans(len(sums))]
        return self.engine.update(_add_counts, [sums], calls)[0]

    def save_arrays(self, sink: Sink) -> Record:
        state, rows, samples = self.state, self.tiling.rows, self.state.samples[0]
        assert state.summed_words is not None and state.summed_documents is not None
        sizes = state.summed_words.sum(0, float) / samples
        order = topics.topic_order(sizes, warm_start=self.position.warm_start)
        words = topics.in_order(state.summed_words[None], self.tiling.columns.positions, order)
        words += np.float32(samples * state.beta[0])
        summary = topics.save_topics(sink, words, sizes[order])
        alpha = state.alpha[order]
        sink.save(LdaModel.alpha.file, alpha)
        topics.save_mixes(self.engine, sink, rows, state.summed_documents[None], order, samples * alpha)
        sink.save_rows(DOC_TOPIC_COUNTS, self._final_counts(state.documents, rows, np.argsort(order)))
        sink.save_rows(WORD_TOPIC_COUNTS, self._final_counts(state.words, self.tiling.columns, np.argsort(order)))
        return summary | {"alpha_sum": float(alpha.sum()), "beta": float(state.beta[0])}

    def _final_counts(self, table: np.ndarray, side: Side, numbers: np.ndarray) -> Iterator[Matrix]:
        parts = self._row_spans(len(side.positions))
        return self.engine.map(
            _renumbered, ((self.sampler, table, side.size, side.positions[rows], numbers) for rows in parts)
        )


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


def _histogram(sampler: samplers.Sampler, table: np.ndarray, size: int, rows: slice) -> Histogram:
    return Histogram.of(sampler.counts(table, size, np.arange(rows.start, rows.stop)))


def _add_counts(sums: np.ndarray, sampler: samplers.Sampler, table: np.ndarray, size: int, rows: slice) -> None:
    add_to_dense(*sampler.counts(table, size, np.arange(rows.start, rows.stop)).arrays, sums)


def _renumbered(
    sampler: samplers.Sampler, table: np.ndarray, size: int, positions: np.ndarray, numbers: np.ndarray
) -> Matrix:
    counts = sampler.counts(table, size, positions)
    indices = numbers[counts.indices]
    order = np.argsort(counts.row_numbers() * len(numbers) + indices)
    return Matrix(counts.indptr, indices[order].astype(np.int32), counts.data[order], len(numbers))
