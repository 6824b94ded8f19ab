"""LDA's two samplers behind one face: how each stores its counts, sweeps them, and lists them as a sparse matrix."""

import numpy as np

from embedtool.kernels.lanes import WIDTH, chunks_of, padded
from embedtool.kernels.visits import Tiles
from embedtool.models.lda import gibbs_dense, gibbs_sparse, topic_lists
from embedtool.models.tiling import Order, Side
from embedtool.runtime.engine import Engine, Output
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import zeros

_MOST_DENSE_TOPICS = 96  # where the two take the same time, on news and on encyclopaedia articles
_TOKENS_PER_TOPIC_IN_FLIGHT = 500  # a topic has this many tokens for each one that is missing from the counts


class Dense:
    """Every topic's count, for each document and word."""

    order: Order = "shuffled"
    enter = staticmethod(gibbs_dense.enter)
    add_counts = staticmethod(gibbs_dense.add_counts)

    def __init__(self, topics: int, tokens: float) -> None:
        self.width = padded(topics)
        self.seconds_per_token = 5e-9 + 1e-10 * self.width
        self.in_flight = int(np.clip(tokens / topics / _TOKENS_PER_TOPIC_IN_FLIGHT, 1, WIDTH))

    def table(self, engine: Engine, side: Side, _lengths: np.ndarray) -> np.ndarray:
        return engine.space.array((side.blocks, side.size, self.width), np.int32)

    def sample(self, *arguments: np.ndarray | Tiles | float) -> None:
        gibbs_dense.sample(*arguments, self.in_flight, zeros((2, self.width)), chunks_of(self.width))  # type: ignore[arg-type, call-arg]

    def counts(self, table: np.ndarray, _size: int, positions: np.ndarray) -> Matrix:
        listed = _room(len(positions), self.width)
        gibbs_dense.list_counts(table.reshape(-1, self.width), positions, *listed.arrays)
        return listed.compact()


class Sparse:
    """Lists of the topics that each document and word has."""

    order: Order = "columns"
    enter = staticmethod(topic_lists.enter)
    add_counts = staticmethod(topic_lists.add_counts)

    def __init__(self, topics: int) -> None:
        self.width = padded(topics)
        self.seconds_per_token = 2.5e-8 + 1e-11 * self.width

    def table(self, engine: Engine, side: Side, lengths: np.ndarray) -> np.ndarray:
        room = 2 * padded(np.minimum(side.arrange(lengths), self.width).astype(np.int64))
        ends = padded(2 * side.size) + np.cumsum(room, 1)
        table = engine.space.array((side.blocks, int(ends.max())), np.int32)
        engine.run(_write_starts, zip(map(Output, table), ends - room, strict=True))
        return table

    def sample(self, *arguments: np.ndarray | Tiles | float) -> None:
        gibbs_sparse.sample(*arguments, zeros(self.width, np.int32), zeros((3, self.width)))  # type: ignore[arg-type, call-arg]

    def counts(self, table: np.ndarray, size: int, positions: np.ndarray) -> Matrix:
        listed = _room(len(positions), self.width)
        topic_lists.list_counts(table, size, positions, *listed.arrays)
        return listed.compact()


Sampler = Dense | Sparse


def choose(topics: int, tokens: float) -> Sampler:
    return Dense(topics, tokens) if topics <= _MOST_DENSE_TOPICS else Sparse(topics)


def _room(rows: int, width: int) -> Matrix:
    return Matrix(
        np.zeros(rows + 1, np.int64), np.empty(rows * width, np.int32), np.empty(rows * width, np.float32), width
    )


def _write_starts(lists: np.ndarray, starts: np.ndarray) -> None:
    lists[: 2 * len(starts) : 2] = starts
