"""A growing orthonormal basis of long vectors. Products run on fixed ranges of coordinates, and are summed in order."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from embedtool.kernels import blocks
from embedtool.kernels.lanes import WIDTH, padded
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.workspace import zeros

_LOST = 1e-6  # of a block's length: what is left of a direction that lay within the basis
_CLEAN = 0.1  # after a pass that leaves less than this of a direction, its rounding errors need another
_COORDINATES = 4096  # in a range, so that its piece of a block stays in cache


class Basis:
    """Vectors are added WIDTH at a time. `rotate` may leave a block part empty: those vectors are zeros."""

    def __init__(self, engine: Engine, size: int, capacity: int, random: np.random.Generator) -> None:
        self._engine, self._size, self._random = engine, size, random
        self.capacity, self.length = capacity, 0
        self._spans = spans(size, -(-size // padded(-(-size // _COORDINATES))))
        self._groups = spans(len(self._spans), -(-len(self._spans) // engine.workers))
        self._parts = [zeros((capacity // WIDTH, span.stop - span.start, WIDTH)) for span in self._spans]

    def random_block(self) -> np.ndarray:
        return self._random.random((self._size, WIDTH), np.float32) - np.float32(0.5)

    def _each(self, function: Callable[[np.ndarray, np.ndarray], Any], block: np.ndarray) -> list[Any]:
        """function(a range of the basis, the same range of the block), for every range."""

        def run(group: slice) -> list[Any]:
            return [
                function(part, block[span]) for part, span in zip(self._parts[group], self._spans[group], strict=True)
            ]

        return [result for results in self._engine.run(run, zip(self._groups)) for result in results]

    def append(self, block: np.ndarray) -> None:
        self._each(lambda part, piece: np.copyto(part[self.length // WIDTH], piece), block)
        self.length += WIDTH

    def orthonormal(self, block: np.ndarray, recent: int = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Split a block W as Q C + R. Returns orthonormal columns that span R, then C and R'R. It overwrites W.

        Most of W should lie along the vectors from `recent` on. Where R lacks a direction, a random one stands in.
        """
        coefficients = np.zeros((self.length, WIDTH))
        coefficients[recent:], gram = self._subtract(block, recent)
        scale = np.square(coefficients).sum(0).max() + gram.diagonal().max()
        residual_gram = None
        while True:
            before = gram.diagonal().max()
            removed, gram = self._subtract(block, 0)
            if residual_gram is None:
                coefficients, residual_gram = coefficients + removed, gram
            squares, axes = np.linalg.eigh(gram)
            lost = squares <= _LOST**2 * scale
            self._each(partial(_turn, (axes / np.sqrt(np.where(lost, np.inf, squares))).astype(np.float32)), block)
            if not lost.any() and squares[0] > _CLEAN**2 * before:
                return block, coefficients, residual_gram
            block[:, lost] = self.random_block()[:, lost] / np.sqrt(self._size / 12)
            gram, scale = np.eye(WIDTH), 1.0

    def _subtract(self, block: np.ndarray, first: int) -> tuple[np.ndarray, np.ndarray]:
        """Remove the block's components along the vectors from `first` on. Returns them, and the rest's Gram matrix."""
        used = slice(first // WIDTH, self.length // WIDTH)

        def measure(part: np.ndarray, piece: np.ndarray) -> np.ndarray:
            found = np.empty((self.length - first, WIDTH), np.float32)
            blocks.components(part[used], piece, found)
            return found

        def remove(part: np.ndarray, piece: np.ndarray) -> np.ndarray:
            blocks.subtract(part[used], components, piece)
            precise = piece.astype(float)
            return precise.T @ precise

        components = np.sum(self._each(measure, block), 0, float).astype(np.float32)
        return components, np.sum(self._each(remove, block), 0)

    def rotate(self, first: int, combinations: np.ndarray) -> None:
        """Replace the vectors from `first` on by these combinations of them."""
        count, old = combinations.shape[1], slice(first // WIDTH, self.length // WIDTH)
        weights = np.pad(combinations, [(0, 0), (0, padded(count) - count)]).astype(np.float32)
        self.length = first + padded(count)

        def combine(part: np.ndarray, _: np.ndarray) -> None:
            combined = (_side_by_side(part[old]) @ weights).reshape(part.shape[1], -1, WIDTH)
            part[old.start : self.length // WIDTH] = combined.swapaxes(0, 1)

        self._each(combine, np.empty((self._size, 0)))

    def columns(self, chosen: np.ndarray) -> np.ndarray:
        """These vectors as columns, padded with zeros to lanes."""
        columns, used = zeros((self._size, padded(len(chosen)))), self.length // WIDTH
        self._each(
            lambda part, piece: np.copyto(piece[:, : len(chosen)], _side_by_side(part[:used]).take(chosen, 1)), columns
        )
        return columns


def _side_by_side(part: np.ndarray) -> np.ndarray:
    return part.swapaxes(0, 1).reshape(part.shape[1], -1)


def _turn(matrix: np.ndarray, _part: np.ndarray, piece: np.ndarray) -> None:
    piece[:] = piece @ matrix
