"""The largest eigenpairs of a positive semi-definite operator, by block Lanczos with full reorthogonalisation."""

from collections.abc import Callable

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels.lanes import WIDTH, padded
from embedtool.linalg.basis import Basis
from embedtool.runtime.engine import Engine

Operator = Callable[[np.ndarray], np.ndarray]

_ACCURACY = 2e-4  # accepted bound on an eigenvalue's relative error; real errors are ten or more times smaller
_TRUSTED = 2e-3  # of a run's largest eigenvalue; float32 blurs those below, so a later run finds them
_REPEATED = 2e-3  # the relative width of a cluster that a block might not have seen the whole of
_MOST_RESTARTS = 200

# A test for convergence solves the projected problem, on one thread, so it is made only when it is likely to pass. On
# text, a run has needed a little over this many vectors for each eigenvalue, and then this many for each unsettled one.
_VECTORS_PER_VALUE, _VECTORS_PER_UNSETTLED = 2.25, 1.8
# With many vectors a test costs as much as hundreds more of them, so it waits for as many as it is worth.
_TEST_COST, _STEP_OVERHEAD = 6, 20_000  # a test of n vectors is worth 6 n^2 / (coordinates + this overhead) vectors


def basis_size(count: int) -> int:
    """The most vectors that are held while finding `count` eigenpairs. With so many, restarts are rare."""
    return padded(3 * count) + 12 * WIDTH


def largest(
    engine: Engine, operator: Operator, size: int, count: int, negligible: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` falling eigenvalues, leaving out those below `negligible` times the first, and their vectors.

    The vectors are columns, padded with zeros to lanes. One run cannot see values far below its largest, or more than
    WIDTH copies of one value. So it keeps only what it is sure of, and the next run starts orthogonal to that.
    """
    basis = Basis(engine, size, basis_size(count), np.random.default_rng(seed))
    values, places = np.empty(0), np.empty(0, np.int64)
    while len(values) < count:
        first, floor = basis.length, negligible * values[0] if len(values) else 0.0
        if not len(found := _Run(basis, operator, count - len(values), floor).solve()):
            break
        values, places = np.append(values, found), np.append(places, first + np.arange(len(found)))
    order = np.argsort(-values, kind="stable")
    return values[order], basis.columns(places[order])


class _Run:
    """One Krylov space, in the part of the basis after the vectors that earlier runs locked."""

    def __init__(self, basis: Basis, operator: Operator, count: int, floor: float) -> None:
        self._basis, self._operator, self._count, self._floor = basis, operator, count, floor
        self._first = basis.length
        self._projection = np.zeros((basis.capacity - self._first,) * 2)  # Q' A Q, its upper triangle

    def solve(self) -> np.ndarray:
        """Leave the eigenvectors that this run is sure of in the basis, and return their values."""
        basis, recent = self._basis, 0
        block = basis.orthonormal(self._operator(basis.orthonormal(basis.random_block())[0]))[0]
        check_at = _VECTORS_PER_VALUE * self._count + 4 * WIDTH
        check_at += self._worth_of_test(check_at)
        for _ in range(_MOST_RESTARTS):
            while True:
                basis.append(block)
                length = basis.length - self._first
                block, coefficients, residual_gram = basis.orthonormal(self._operator(block), self._first + recent)
                self._projection[:length, length - WIDTH : length] = coefficients[self._first :]
                recent, full = length - WIDTH, basis.length + WIDTH > basis.capacity
                if full or length >= check_at:
                    values, vectors = np.linalg.eigh(self._projection[:length, :length], "U")
                    values, vectors = values[::-1], vectors[:, ::-1]
                    sure, unsettled = self._progress(values, vectors[-WIDTH:], residual_gram)
                    if not unsettled:
                        basis.rotate(self._first, vectors[:, :sure])
                        return values[:sure]
                    wait = max(_VECTORS_PER_UNSETTLED * unsettled, self._count / 8, self._worth_of_test(length))
                    check_at = length + wait
                    if full:
                        break
            # A thick restart: keep the wanted vectors and a third of the others, which speed up the last few.
            kept = min(padded(self._count + (length - self._count) // 3), length - 2 * WIDTH)
            basis.rotate(self._first, vectors[:, :kept])
            self._projection[:] = np.diag(np.pad(values[:kept], (0, len(self._projection) - kept)))
            recent, check_at = 0, check_at - (length - kept)
        raise EmbedtoolError("the singular values did not settle; try another --dim")

    def _worth_of_test(self, length: float) -> float:
        return _TEST_COST * length**2 / (self._basis.size + _STEP_OVERHEAD)

    def _progress(self, values: np.ndarray, last_rows: np.ndarray, residual_gram: np.ndarray) -> tuple[int, int]:
        """How many leading values this run can vouch for, and how many of those are not accurate yet."""
        sure = int(np.sum(values[: self._count] > max(_TRUSTED * values[0], self._floor)))
        if not sure:
            return 0, 0
        squared_residuals = np.einsum("ij,ij->j", last_rows[:, :sure], residual_gram @ last_rows[:, :sure]).clip(1e-300)
        gaps = values[:sure] - values[min(sure + WIDTH, len(values)) - 1]
        errors = squared_residuals / np.maximum(gaps, np.sqrt(squared_residuals))
        unsettled = int(np.sum(errors > _ACCURACY * values[:sure]))
        crowded = np.flatnonzero(values[WIDTH - 1 : sure] > (1 - _REPEATED) * values[: max(sure - WIDTH + 1, 0)])
        if len(crowded) and values[sure - 1] < (1 - _ACCURACY / 4) * values[crowded[0]]:
            sure = int(crowded[0]) + WIDTH
        return sure, unsettled
