"""Ridge regression from n-grams to unit word vectors: W minimises sum_i weight_i |F_i W - u_i|^2 + PENALTY |W|^2.

Dimensions are independent of each other, so a task solves for WIDTH of them.
"""

import numpy as np

from embedtool.kernels import sparse
from embedtool.kernels.lanes import WIDTH
from embedtool.linalg.ranking import inverse
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import zeros

PENALTY = 1.0
STEPS = 8  # of conjugate gradients; more do not move the scores
TASK_BYTES_PER_NGRAM = 6 * WIDTH * 4  # the arrays of `solve`
_CONVERGED = 1e-12  # a squared residual; targets are unit vectors
_LARGEST_CODE = 127
_HELD_OUT_EVERY = 5


def solve(features: Matrix, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """W, for up to WIDTH columns of targets, by conjugate gradients on the normal equations."""
    roots = np.sqrt(weights, dtype=np.float32)
    weighted = features._replace(data=features.data * np.repeat(roots, np.diff(features.indptr)))
    # The root of the diagonal converges faster than the diagonal itself, since a word's n-grams overlap.
    diagonal = np.bincount(weighted.indices, np.square(weighted.data), features.columns) + PENALTY
    preconditioner = (diagonal**-0.5).astype(np.float32)[:, None]

    solution, residual, direction, image = (zeros((features.columns, WIDTH)) for _ in range(4))
    residual[:, : targets.shape[1]] = weighted.to_scipy().T @ (targets * roots[:, None])
    size = np.zeros(WIDTH, np.float32)
    for _ in range(STEPS):
        descent = np.multiply(residual, preconditioner, image)
        last_size, size = size, _column_products(residual, descent)
        direction *= _ratio(size, last_size)
        direction += descent
        np.multiply(direction, np.float32(PENALTY), image)
        sparse.gram(*weighted.arrays, direction, image)
        step = _ratio(size, _column_products(direction, image))
        solution += step * direction
        residual -= step * image
    return solution[:, : targets.shape[1]]


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """0 for a column that has converged, and would otherwise go on to divide rounding errors by each other."""
    return np.divide(above, below, out=np.zeros_like(above), where=below > _CONVERGED)


def _column_products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", left, right)


def solve_in_bytes(features: Matrix, targets: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """W as int8 codes, and each column's scale."""
    solution = solve(features, targets, weights)
    scales = np.abs(solution).max(0, initial=0) / _LARGEST_CODE
    return np.rint(solution * inverse(scales)).astype(np.int8), scales


def held_out_correlation(features: Matrix, targets: np.ndarray, weights: np.ndarray) -> float:
    """How well spelling predicts words that were left out of the fit. It is near 0 where words are arbitrary codes."""
    held_out = np.arange(len(targets)) % _HELD_OUT_EVERY == 0
    targets = targets - np.average(targets, 0, weights)
    predicted = features.to_scipy() @ solve(features, targets, weights * ~held_out)
    left, right = (values[held_out] * np.sqrt(weights[held_out, None]) for values in (predicted, targets))
    return float(np.vdot(left, right) / (np.linalg.norm(left) * np.linalg.norm(right) or np.inf))
