"""GloVe (Pennington, Socher and Manning, 2014).

Minimises J = sum_ij f(X_ij) ((w_i . w~_j + b_i + b~_j - ln X_ij)^2 + decay (|w_i|^2 + |w~_j|^2)).
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels.lanes import chunks_of, padded
from embedtool.linalg.selection import Selection
from embedtool.models.glove import kernels
from embedtool.models.glove.kernels import BIAS, BIAS_STEP, SCALARS, VECTOR_STEP
from embedtool.models.iterative import Earlier, Iterative, Sink
from embedtool.models.tiling import Tiling
from embedtool.runtime.engine import Engine
from embedtool.settings.models import Glove

_CACHE_BYTES = 2**20  # for a tile's two blocks of vectors
_ENOUGH_STEPS, _DEFAULT_ITERATIONS = 400_000_000, (15, 50)
_SMALLEST_TILE = 2**11
_FIRST_BIAS_STEP = 0.3
_WARM_UP = 0.05  # of the run, in which the rate climbs while the biases take up the large first errors
_COMMON_PART_REMOVED = 0.6
_LARGEST_VALUE = 1e12  # sums of squares stay finite in float32
_SIDES = ("center", "context")


class GloveModel(Iterative):
    objective = "cost"

    def __init__(self, engine: Engine, counts: Selection, settings: Glove) -> None:
        super().__init__()
        self.engine, self.settings = engine, settings
        self.iterations = settings.iterations or int(np.clip(_ENOUGH_STEPS // counts.entries, *_DEFAULT_ITERATIONS))
        self._width, words = padded(settings.dim), counts.matrix.columns
        engine.space.reserve(6 * words * self._width * 4, f"GloVe with {words:,} words and --dim {settings.dim}")
        for_cache = max(2 * 2 * words * self._width * 4 / _CACHE_BYTES, 16)
        wanted = min(for_cache, math.sqrt(counts.entries / _SMALLEST_TILE))
        self.tiling = Tiling(engine, counts, wanted, "shuffled", settings.seed)
        self._sides = dict(zip(_SIDES, (self.tiling.rows, self.tiling.columns), strict=True))

    def resolved(self) -> dict[str, Any]:
        return {"iterations": self.iterations}

    def start(self, earlier: Earlier | None) -> None:
        random, dim, share = np.random.default_rng([self.settings.seed, 2]), self.settings.dim, self.engine.space.share
        for name, side in self._sides.items():
            vectors = (random.random((len(side.positions), dim), np.float32) - 0.5) / np.float32(math.sqrt(dim))
            scalars = np.zeros((len(vectors), SCALARS), np.float32)
            scalars[:, VECTOR_STEP], scalars[:, BIAS_STEP] = 1, _FIRST_BIAS_STEP
            if earlier:
                _copy_known(earlier, name, vectors, scalars)
            self.state[name] = share(side.arrange(vectors, self._width))
            self.state[f"{name}_scalars"] = share(side.arrange(scalars, SCALARS))
        self._clear_costs()

    def _clear_costs(self) -> None:
        self.state["costs"] = self.engine.space.array((self.tiling.blocks,), np.float64)

    def sweep(self) -> Iterator[int]:
        settings, tiling = self.settings, self.tiling
        done = (self.position.iteration + (np.arange(tiling.blocks) + 0.5) / tiling.blocks) / self.iterations
        rates = settings.learning_rate * (1 - done) * np.minimum(done / _WARM_UP, 1)
        rule = rates, math.log(settings.x_max), settings.power, settings.weight_decay, chunks_of(self._width)
        return tiling.sweep(
            kernels.descend,
            self.state,
            ["center", "center_scalars", "costs"],
            ["context", "context_scalars"],
            lambda square: (tiling.counts[square.rows], *rule),
            seconds_per_entry=5e-9 + 1e-10 * self._width,
            done=self.position.diagonals,
            shift=int(np.random.default_rng([settings.seed, 1, self.position.iteration]).integers(tiling.blocks)),
        )

    def finish_iteration(self) -> float:
        cost = float(self.state["costs"].sum() / (2 * self.tiling.load))
        last = self.position.iteration + 1 == self.iterations  # a cost is taken before its step, so it misses the last
        if not math.isfinite(cost) or (last and not all(_is_bounded(self.state[name]) for name in _SIDES)):
            raise EmbedtoolError(
                f"training diverged in epoch {self.position.iteration + 1}; "
                f"lower --learning-rate from {self.settings.learning_rate:g}"
            )
        self._clear_costs()
        return cost

    def results(self, sink: Sink) -> dict[str, Any]:
        both = np.zeros((len(self.tiling.rows.positions), self.settings.dim), np.float32)
        for name, side in self._sides.items():
            vectors = side.collect(self.state[name], self.settings.dim)
            sink.save(f"{name}_vectors.npy", vectors)
            sink.save(f"{name}_biases.npy", side.collect(self.state[f"{name}_scalars"][..., BIAS]))
            both += vectors
        seen = (self.tiling.rows.positions >= 0) | (self.tiling.columns.positions >= 0)
        both[seen] = _without_frequency(both[seen])
        sink.save("word_vectors.npy", both)
        return {"dimensions": self.settings.dim}


def _is_bounded(vectors: np.ndarray) -> bool:
    """False for NaN too."""
    return bool(vectors.min() > -_LARGEST_VALUE and vectors.max() < _LARGEST_VALUE)


def _copy_known(earlier: Earlier, name: str, vectors: np.ndarray, scalars: np.ndarray) -> None:
    known = earlier.rows >= 0
    if f"{name}_vectors.npy" in earlier.arrays:
        vectors[known] = earlier.arrays[f"{name}_vectors.npy"][earlier.rows[known]]
        scalars[known, BIAS] = earlier.arrays[f"{name}_biases.npy"][earlier.rows[known]]
    else:
        vectors[known] = earlier.arrays["word_vectors.npy"][earlier.rows[known]] / 2


def _without_frequency(vectors: np.ndarray) -> np.ndarray:
    """Shrink the mean and first principal component, which mostly encode frequency (Mu and Viswanath, 2018)."""
    centred = vectors - vectors.mean(0, float).astype(np.float32)
    direction = np.linalg.eigh(centred.T @ centred)[1][:, -1:]
    centred -= centred @ direction @ direction.T
    vectors *= 1 - _COMMON_PART_REMOVED
    vectors += _COMMON_PART_REMOVED * centred
    return vectors
