"""Products of a weighted sparse matrix with dense ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from embedtool.kernels import sparse
from embedtool.linalg.selection import Selection
from embedtool.linalg.weighting import Weighting
from embedtool.runtime import schedule
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Stash, Workspace, zeros

_PART_ENTRIES = 2**20
_ENTRIES_PER_COLUMN = 10  # in a task of the Gram product, which has to clear and return a row for every column


def project(rows: Matrix, dense: np.ndarray) -> np.ndarray:
    """rows @ dense, where `dense` is padded to lanes."""
    product = zeros((rows.rows, dense.shape[1]))
    sparse.multiply(*rows.arrays, dense, product)
    return product


class WeightedMatrix:
    """The weighted matrix, in parts whose bounds depend only on the chosen entries."""

    def __init__(self, engine: Engine, counts: Selection, weighting: Weighting) -> None:
        self.engine, self.columns = engine, len(counts.kept)
        tasks = min(schedule.power_of_two(counts.entries / max(_ENTRIES_PER_COLUMN * self.columns, 2**16) / 2), 64)
        per_task = -(-counts.entries // (tasks * _PART_ENTRIES))
        self._spans = counts.spans(counts.entries / (tasks * per_task))
        weighting = engine.space.share_all(weighting)
        calls = ((engine.space, counts.matrix.part(span), weighting) for span in self._spans)
        self._parts, squares = zip(*engine.map(_weigh, calls), strict=True)
        self._tasks = [self._parts[span] for span in spans(len(self._parts), per_task)]
        self.squared_norm = sum(squares)

    def parts(self) -> Iterator[Any]:
        return (_read(part, self.columns).to_scipy().astype(float) for part in self._parts)

    def gram(self, block: np.ndarray) -> np.ndarray:
        """X' X block."""
        space, total = self.engine.space, zeros(block.shape)
        block = space.share(block)
        for product in self.engine.map(_gram, ((space, parts, block) for parts in self._tasks)):
            total += product.take()[0]
        return total

    def multiply(self, dense: np.ndarray, scale: np.ndarray, out: np.ndarray) -> None:
        dense, scale = self.engine.space.share(dense), scale.astype(np.float32)
        most_rows = min(self.engine.space.task_bytes, 2**24) // (2 * dense[0].nbytes)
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


def _gram(space: Workspace, parts: list[Stash], block: np.ndarray) -> Stash:
    product = zeros(block.shape)
    for part in parts:
        sparse.gram(*_read(part, len(block)).arrays, block, product)
    return space.hand_over(product)


def _multiply(out: np.ndarray, part: Stash, rows: slice, dense: np.ndarray, scale: np.ndarray) -> None:
    np.multiply(project(_read(part, len(dense)).part(rows), dense)[:, : len(scale)], scale, out)
