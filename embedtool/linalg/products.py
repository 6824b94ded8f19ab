"""Products of a weighted sparse matrix with dense ones."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels import sparse
from embedtool.kernels.lanes import WIDTH
from embedtool.linalg.selection import Selection
from embedtool.linalg.sums import add_up
from embedtool.linalg.weighting import Weighting
from embedtool.runtime import schedule
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.runtime.forks import cached_property
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Stash, Workspace, zeros

_PART_ENTRIES = 2**20  # few enough to weigh within a task's memory
_ENTRIES_PER_COLUMN = 5  # at least, in a task of the Gram product, which has to clear and return a row for every column
_LEAST_TASK_ENTRIES, _MOST_TASKS = 2**15, 64
_PRODUCT_BYTES = 2**22  # of the rows that a task of `multiply` makes, so that they stay in cache until it scales them


def project(rows: Matrix, dense: np.ndarray) -> np.ndarray:
    """rows @ dense, where `dense` is padded to lanes."""
    product = zeros((rows.rows, dense.shape[1]))
    sparse.multiply(*rows.arrays, dense, product)
    return product


class WeightedMatrix:
    """The weighted matrix X, in parts whose bounds depend only on the chosen entries.

    It is held in multiples of `unit`, so that X'X is within float32's range. That is 1, or for an imported matrix with
    extreme values a power of 2^32.
    """

    def __init__(self, engine: Engine, counts: Selection, weighting: Weighting) -> None:
        self.engine, self.columns = engine, len(counts.kept)
        engine.space.refuse_shortfall()
        affordable = counts.entries / max(_ENTRIES_PER_COLUMN * self.columns, _LEAST_TASK_ENTRIES)
        tasks = min(schedule.power_of_two(affordable / 2), _MOST_TASKS)
        per_task = -(-counts.entries // (tasks * _PART_ENTRIES))
        self._spans = counts.spans(counts.entries / (tasks * per_task))
        self.unit = 2.0 ** (32 * int(math.log2(counts.column_sums.max()) / 32)) if weighting.name == "count" else 1.0
        weighting = engine.space.share_all(weighting._replace(weights=weighting.weights / self.unit))
        calls = ((engine.space, counts.matrix.part(span), weighting) for span in self._spans)
        self._parts, squares = zip(*engine.map(_weigh, calls), strict=True)
        self._tasks = [self._parts[span] for span in spans(len(self._parts), per_task)]
        self.squared_norm = sum(squares) * self.unit**2
        if math.sqrt(self.squared_norm) > float(np.finfo(np.float32).max):
            raise EmbedtoolError("the matrix's values are too large for float32 results; choose another --weighting")

    def parts(self) -> Iterator[Any]:
        return (_read(part, self.columns).to_scipy().astype(float) * self.unit for part in self._parts)

    def gram(self, block: np.ndarray) -> np.ndarray:
        """X' X block / unit^2."""
        engine, total = self.engine, zeros(block.shape)
        block = engine.space.share(block)
        for batch in spans(len(self._tasks), len(self._products)):
            products = engine.successor(self._products)[: batch.stop - batch.start]
            engine.run(_gram, zip(map(Output, products), self._tasks[batch], itertools.repeat(block)))
            add_up(engine, total, products)
        return total

    @cached_property
    def _products(self) -> np.ndarray:
        """A place for the result of each task under way. It is used again, since fresh pages are slow to touch."""
        return self.engine.space.array((min(len(self._tasks), self.engine.workers), self.columns, WIDTH))

    def multiply(self, dense: np.ndarray, scale: np.ndarray, out: np.ndarray) -> None:
        """out = X dense, with each column times its `scale`."""
        dense, scale = self.engine.space.share(dense), scale * self.unit
        most_rows = min(self.engine.space.task_bytes // 2, _PRODUCT_BYTES) // dense[0].nbytes
        calls = [
            (Output(out[span][rows]), part, rows, dense, scale)
            for span, part in zip(self._spans, self._parts, strict=True)
            for rows in spans(span.stop - span.start, most_rows)
        ]
        self.engine.run(_multiply, calls)


def _read(part: Stash, columns: int) -> Matrix:
    indptr, indices, data = part.read()
    return Matrix(indptr, indices, data, columns)


def _weigh(space: Workspace, counts: Matrix, weighting: Weighting) -> tuple[Stash, float]:
    weighted = weighting.apply(counts)
    return space.stash(*weighted.arrays), float(np.square(weighted.data).sum(dtype=float))


def _gram(product: np.ndarray, parts: list[Stash], block: np.ndarray) -> None:
    product.view(np.uint8).fill(0)
    for part in parts:
        sparse.gram(*_read(part, len(block)).arrays, block, product)


def _multiply(out: np.ndarray, part: Stash, rows: slice, dense: np.ndarray, scale: np.ndarray) -> None:
    np.multiply(project(_read(part, len(dense)).part(rows), dense)[:, : len(scale)], scale, out)
