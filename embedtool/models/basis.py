"""A growing orthonormal basis of long vectors. Products run on fixed ranges of coordinates, and are summed in order."""

import numpy as np

from embedtool.kernels.lanes import WIDTH, padded
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.workspace import zeros

_LOST = 1e-6  # of a block's length: what is left of a direction that lay within the basis
_CLEAN = 0.1  # after a pass that leaves less than this of a direction, its rounding errors need another


class Basis:
    def __init__(self, engine: Engine, size: int, capacity: int, random: np.random.Generator) -> None:
        self._engine, self._size, self._random = engine, size, random
        self.capacity, self.length = capacity, 0
        self._spans = spans(size, max(2048, -(-size // 64)))
        self._groups = spans(len(self._spans), -(-len(self._spans) // engine.workers))
        self._parts = [np.empty((capacity, span.stop - span.start), np.float32) for span in self._spans]

    def random_block(self) -> np.ndarray:
        return self._random.random((self._size, WIDTH), np.float32) - np.float32(0.5)

    def _each(self, function: object, block: np.ndarray) -> list[np.ndarray]:
        """function(part of the basis, the same coordinates of the block), for each range."""

        def run(group: slice) -> list[np.ndarray]:
            pairs = zip(self._parts[group], self._spans[group], strict=True)
            return [function(part, block[span]) for part, span in pairs]  # type: ignore[operator]

        return [result for results in self._engine.run(run, zip(self._groups)) for result in results]

    def _sum(self, function: object, block: np.ndarray) -> np.ndarray:
        return np.sum(self._each(function, block), 0, float)

    def append(self, block: np.ndarray) -> None:
        rows = slice(self.length, self.length + WIDTH)
        self._each(lambda part, piece: np.copyto(part[rows], piece.T), block)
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
            turn = (axes / np.sqrt(np.where(lost, np.inf, squares))).astype(np.float32)
            self._each(lambda _, piece, turn=turn: np.copyto(piece, piece @ turn), block)
            if not lost.any() and squares[0] > _CLEAN**2 * before:
                return block, coefficients, residual_gram
            block[:, lost] = self.random_block()[:, lost] / np.sqrt(self._size / 12)
            gram, scale = np.eye(WIDTH), 1.0

    def _subtract(self, block: np.ndarray, first: int) -> tuple[np.ndarray, np.ndarray]:
        """Remove the block's components along the vectors from `first` on. Returns them, and the rest's Gram matrix."""
        rows = slice(first, self.length)
        components = self._sum(lambda part, piece: part[rows] @ piece, block).astype(np.float32)

        def subtract(part: np.ndarray, piece: np.ndarray) -> np.ndarray:
            piece -= part[rows].T @ components
            precise = piece.astype(float)
            return precise.T @ precise

        return components, self._sum(subtract, block)

    def rotate(self, first: int, combinations: np.ndarray) -> None:
        """Replace the vectors from `first` on by these combinations of them."""
        weights, old = np.ascontiguousarray(combinations.T, np.float32), slice(first, self.length)
        self.length = first + len(weights)
        self._each(lambda part, _: np.copyto(part[first : self.length], weights @ part[old]), np.empty((self._size, 0)))

    def columns(self, order: np.ndarray) -> np.ndarray:
        """These vectors as columns, padded with zeros to lanes."""
        columns = zeros((self._size, padded(len(order))))
        self._each(lambda part, piece: np.copyto(piece[:, : len(order)], part[order].T), columns)
        return columns
