"""GloVe (Pennington, Socher and Manning, 2014).

Minimises J = sum_ij f(X_ij) ((w_i . w~_j + b_i + b~_j - ln X_ij)^2 + decay (|w_i|^2 + |w~_j|^2)), plus a penalty on
pairs that never meet and yet are fitted as if they did.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels.lanes import padded
from embedtool.kernels.random import seeds
from embedtool.models.fitted import Stored
from embedtool.models.glove import kernels, sampling
from embedtool.models.glove.fitted import GloveModel
from embedtool.models.glove.kernels import BIAS, BIAS_STEP, SCALARS, VECTOR_STEP
from embedtool.models.glove.objective import CountScale
from embedtool.models.glove.settings import GloveSettings
from embedtool.models.glove.whitening import half_whiten
from embedtool.models.iterative import Iterative, WarmStart
from embedtool.models.spelling import training as spelling
from embedtool.models.tiling import Side, State, Tiling
from embedtool.models.trainer import Sink, TrainingSet
from embedtool.models.vectors.fitted import ImportedVectors
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Record

_CACHE_BYTES = 2**20  # for a tile's two blocks of vectors
_FEWEST_BLOCKS = 16  # so that a small vocabulary, which would fit the cache whole, still has work for 16 threads
_SMALLEST_TILE = 2**11  # entries; below this, fetching a tile's vectors takes longer than its steps
_ENOUGH_STEPS, _DEFAULT_ITERATIONS = 400_000_000, (12, 50)  # a small corpus gains from more epochs, and can afford them
_FIRST_BIAS_STEP = 0.3  # a bias reaches ln X within a few visits
_WARM_UP = 0.05  # of the run, in which the rate climbs while the biases take up the large first errors
_WARM_START_RISE = 0.25  # a warm start may begin at its best, or at the best of another objective
_LARGEST_VALUE = 1e12  # sums of squares stay finite in float32
_BLEND = spelling.Blend(least=0.3, rare_count=15)  # the most that leaves common words' neighbours about meaning
_CENTER = GloveModel.center_vectors, GloveModel.center_biases
_CONTEXT = GloveModel.context_vectors, GloveModel.context_biases


@dataclass
class GloveState(State):
    """Vectors are blocks x slots x padded dimensions. The scalars beside each are its bias and two step sizes."""

    center: np.ndarray
    center_scalars: np.ndarray
    context: np.ndarray
    context_scalars: np.ndarray
    costs: np.ndarray  # each row block's, in this epoch so far


class GloveTrainer(Iterative[GloveSettings, GloveState]):
    starts_from = (GloveModel, ImportedVectors)
    state_class = GloveState
    objective = "cost"

    def __init__(self, engine: Engine, data: TrainingSet, settings: GloveSettings) -> None:
        super().__init__(engine, data, settings)
        counts = data.counts
        self.iterations = settings.iterations or int(np.clip(_ENOUGH_STEPS // counts.entries, *_DEFAULT_ITERATIONS))
        self._width, words = padded(settings.dim), counts.matrix.columns
        side = 4 * words * self._width  # two sides are trained, and are copied at the start and at the end
        memory = 4 * side + max(2 * side, spelling.memory_needed(words, settings.dim, settings))
        engine.space.reserve(memory, f"GloVe with {words:,} words and --dim {settings.dim}")
        for_cache = max(2 * 2 * words * self._width * 4 / _CACHE_BYTES, _FEWEST_BLOCKS)
        wanted = min(for_cache, math.sqrt(counts.entries / _SMALLEST_TILE))
        self.tiling = Tiling(engine, counts, wanted, "shuffled", settings.seed)
        self._scale = CountScale(self.tiling, counts.row_sums, settings)

    def resolved(self) -> Record:
        return {"iterations": self.iterations}

    def first_state(self, warm_start: WarmStart | None) -> GloveState:
        random = np.random.default_rng([self.settings.seed, 2])
        center = self._first_side(self.tiling.rows, _CENTER, random, warm_start)
        context = self._first_side(self.tiling.columns, _CONTEXT, random, warm_start)
        return GloveState(*center, *context, self._no_costs())

    def _first_side(
        self, side: Side, stored: tuple[Stored, Stored], random: np.random.Generator, warm_start: WarmStart | None
    ) -> tuple[np.ndarray, np.ndarray]:
        dim, share = self.settings.dim, self.engine.space.share
        vectors = (random.random((len(side.positions), dim), np.float32) - 0.5) / np.float32(math.sqrt(dim))
        scalars = np.zeros((len(vectors), SCALARS), np.float32)
        scalars[:, VECTOR_STEP], scalars[:, BIAS_STEP] = 1, _FIRST_BIAS_STEP
        if warm_start:
            _copy_known(warm_start, stored, vectors, scalars)
        return share(side.arrange(vectors, self._width)), share(side.arrange(scalars, SCALARS))

    def _no_costs(self) -> np.ndarray:
        return self.engine.space.array((self.tiling.blocks,), np.float64)

    def sweep(self) -> Iterator[int]:
        settings, tiling, state = self.settings, self.tiling, self.state
        done = (self.position.iteration + (np.arange(tiling.blocks) + 0.5) / tiling.blocks) / self.iterations
        rates = settings.learning_rate * (1 - done) * np.minimum(done / _WARM_UP, 1)
        epoch, largest_tile = self.position.iteration, int(np.diff(tiling.offsets).max())
        streams = seeds(tiling.blocks, settings.seed, 3, epoch).view(np.int64)
        bars = sampling.bars(self._scale.sure_count, settings.power, epoch)
        rule = rates, bars, self._scale.objective, largest_tile, self._width
        return tiling.sweep(
            kernels.descend,
            state,
            [state.center, state.center_scalars, state.costs],
            [state.context, state.context_scalars],
            lambda square: (tiling.counts[square.rows], streams[square.rows], *rule),
            seconds_per_entry=5e-9 + 1e-10 * self._width,
            done=self.position.diagonals,
            shift=int(np.random.default_rng([settings.seed, 1, epoch]).integers(tiling.blocks)),
        )

    def finish_iteration(self) -> float:
        cost = float(self.state.costs.sum() / (2 * self.tiling.load))
        if not math.isfinite(cost) or (self.position.iteration + 1 == self.iterations and self._ended_badly(cost)):
            raise EmbedtoolError(
                f"training diverged in epoch {self.position.iteration + 1}; "
                f"lower --learning-rate from {self.settings.learning_rate:g}"
            )
        self.state.costs = self._no_costs()
        return cost

    def _ended_badly(self, cost: float) -> bool:
        """Whether the run ends above its start, or has overflowed in the steps that follow its last errors."""
        history, scale = self.position.history, self._scale
        allowed_rise = scale.cost_noise + (_WARM_START_RISE if self.position.warm_start else 0)
        start = history[0][1] * (1 + allowed_rise) if history else scale.untrained_cost
        return cost > start or not all(map(_is_bounded, (self.state.center, self.state.context)))

    def save_arrays(self, sink: Sink) -> Record:
        both = np.zeros((len(self.tiling.rows.positions), self.settings.dim), np.float32)
        state = self.state
        for side, arranged, scalars, (stored_vectors, stored_biases) in (
            (self.tiling.rows, state.center, state.center_scalars, _CENTER),
            (self.tiling.columns, state.context, state.context_scalars, _CONTEXT),
        ):
            vectors = side.collect(arranged, self.settings.dim)
            sink.save(stored_vectors.file, vectors)
            sink.save(stored_biases.file, side.collect(scalars[..., BIAS]))
            both += vectors
        half_whiten(self.engine, both, self.data.counts.row_sums)
        summary = spelling.save_word_vectors(self.engine, self.data, self.settings, both, _BLEND, sink)
        return summary | {"dimensions": self.settings.dim}


def _is_bounded(vectors: np.ndarray) -> bool:
    """False for NaN too."""
    return bool(vectors.min() > -_LARGEST_VALUE and vectors.max() < _LARGEST_VALUE)


def _copy_known(warm_start: WarmStart, stored: tuple[Stored, Stored], vectors: np.ndarray, scalars: np.ndarray) -> None:
    earlier, known = warm_start.model, warm_start.rows >= 0
    rows = warm_start.rows[known]
    if earlier.has(stored[0]):
        vectors[known], scalars[known, BIAS] = (array.of(earlier)[rows] for array in stored)
    else:
        vectors[known] = earlier.word_vectors[rows] / 2
