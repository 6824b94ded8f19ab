"""A growing orthonormal basis of long vectors. Products run on fixed ranges of coordinates, and are summed in order."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import numpy as np

from embedtool.kernels import blocks
from embedtool.kernels.lanes import WIDTH, padded
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.workspace import zeros

# Both are lengths after subtracting the basis from a vector, relative to the length before.
_ROUNDING_ERROR = 1e-6  # anything shorter is float32 noise: the vector lay within the basis
_WELL_ORTHOGONAL = 0.1  # anything shorter has magnified that noise, so the basis is subtracted again
_COORDINATES = 4096  # at most in a range, so that its piece of a block stays in cache
_SECONDS_PER_VALUE = 1e-9  # of the basis or of the block, in one product of the two
_RANDOM_VARIANCE = 1 / 12  # of a value of `random_block`

Result = TypeVar("Result")


class Basis:
    """Vectors are added WIDTH at a time. `rotate` may leave a block part empty: those vectors are zeros."""

    def __init__(self, engine: Engine, size: int, capacity: int, random: np.random.Generator) -> None:
        self._engine, self.size, self._random = engine, size, random
        self.capacity, self.length = capacity, 0
        ranges = padded(-(-size // _COORDINATES))  # a multiple of 16 is shared evenly by most numbers of threads
        self._spans = spans(size, -(-size // ranges))
        self._parts = [zeros((capacity // WIDTH, span.stop - span.start, WIDTH)) for span in self._spans]

    def random_block(self) -> np.ndarray:
        return self._random.random((self.size, WIDTH), np.float32) - np.float32(0.5)

    def _each(
        self, function: Callable[[np.ndarray, np.ndarray], Result], block: np.ndarray, vectors: int
    ) -> list[Result]:
        """function(a range of the basis, the same range of the block), for each. It uses this many vectors."""

        def run(group: slice) -> list[Result]:
            return [
                function(part, block[span]) for part, span in zip(self._parts[group], self._spans[group], strict=True)
            ]

        groups = self._engine.even_spans(len(self._spans), (vectors + 2 * WIDTH) * self.size * _SECONDS_PER_VALUE)
        return [result for results in self._engine.run(run, zip(groups)) for result in results]

    def append(self, block: np.ndarray) -> None:
        self._each(lambda part, piece: np.copyto(part[self.length // WIDTH], piece), block, WIDTH)
        self.length += WIDTH

    def orthonormal(self, block: np.ndarray, recent: int = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Split a block W as Q C + R. Returns orthonormal columns that span R, then C and R'R. It overwrites W.

        Most of W should lie along the vectors from `recent` on. Where R lacks a direction, a random one stands in.
        """
        coefficients = np.zeros((self.length, WIDTH))
        coefficients[recent:] = removed = self._components(block, recent)
        gram, removed = self._subtract(block, recent, removed, measure_again=True)
        scale = np.square(coefficients).sum(0).max() + gram.diagonal().max()
        residual_gram = None
        while True:
            before = gram.diagonal().max()
            gram, _ = self._subtract(block, 0, removed)
            if residual_gram is None:
                coefficients, residual_gram = coefficients + removed, gram
            squares, axes = np.linalg.eigh(gram)
            lost = squares <= _ROUNDING_ERROR**2 * scale
            normaliser = (axes / np.sqrt(np.where(lost, np.inf, squares))).astype(np.float32)
            self._each(partial(_turn, normaliser), block, WIDTH)
            if not lost.any() and squares[0] > _WELL_ORTHOGONAL**2 * before:
                return block, coefficients, residual_gram
            block[:, lost] = self.random_block()[:, lost] / np.sqrt(self.size * _RANDOM_VARIANCE)
            gram, scale, removed = np.eye(WIDTH), 1.0, self._components(block, 0)

    def _measure(self, first: int, part: np.ndarray, piece: np.ndarray) -> np.ndarray:
        found = np.empty((self.length - first, WIDTH), np.float32)
        blocks.components(part[first // WIDTH : self.length // WIDTH], piece, found)
        return found

    def _components(self, block: np.ndarray, first: int) -> np.ndarray:
        """The block's components along the vectors from `first` on."""
        return np.sum(self._each(partial(self._measure, first), block, self.length - first), 0, float)

    def _subtract(
        self, block: np.ndarray, first: int, components: np.ndarray, *, measure_again: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Remove these `_components`. Returns the rest's Gram matrix and, if asked, all its components."""
        amounts, measured_from = components.astype(np.float32), 0 if measure_again else self.length

        def remove(part: np.ndarray, piece: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            blocks.subtract(part[first // WIDTH : self.length // WIDTH], amounts, piece)
            precise = piece.astype(float)
            gram = np.dot(precise.T, precise)  # for so small a result, @ would keep the GIL
            return gram, self._measure(measured_from, part, piece)

        grams, found = zip(*self._each(remove, block, self.length + WIDTH), strict=True)
        return np.sum(grams, 0), np.sum(found, 0, float)

    def rotate(self, first: int, combinations: np.ndarray) -> None:
        """Replace the vectors from `first` on by these combinations of them."""
        count, old = combinations.shape[1], slice(first // WIDTH, self.length // WIDTH)
        weights = np.pad(combinations, [(0, 0), (0, padded(count) - count)]).astype(np.float32)
        self.length = first + padded(count)

        def combine(part: np.ndarray, _: np.ndarray) -> None:
            combined = (_side_by_side(part[old]) @ weights).reshape(part.shape[1], -1, WIDTH)
            part[old.start : self.length // WIDTH] = combined.swapaxes(0, 1)

        self._each(combine, np.empty((self.size, 0)), combinations.size // WIDTH)

    def columns(self, chosen: np.ndarray) -> np.ndarray:
        """These vectors as columns, padded with zeros to lanes."""
        columns, used = zeros((self.size, padded(len(chosen)))), self.length // WIDTH
        self._each(
            lambda part, piece: np.copyto(piece[:, : len(chosen)], _side_by_side(part[:used]).take(chosen, 1)),
            columns,
            self.length,
        )
        return columns


def _side_by_side(part: np.ndarray) -> np.ndarray:
    return part.swapaxes(0, 1).reshape(part.shape[1], -1)


def _turn(matrix: np.ndarray, _part: np.ndarray, piece: np.ndarray) -> None:
    piece[:] = piece @ matrix
