"""A map of up to about a thousand vectors: exact t-SNE (van der Maaten and Hinton 2008), with no randomness."""

import numpy as np

from embedtool.evaluation.words import unit_rows

_STEPS, _EARLY_STEPS = 400, 100
_EXAGGERATION = 6


def layout(vectors: np.ndarray, perplexity: float) -> np.ndarray:
    """Points in the unit square, close together where the vectors' cosines about their mean are high."""
    if (count := len(vectors)) < 4:
        return np.array([[0.5, 0.5], [0.1, 0.2], [0.9, 0.2]])[:count]
    centred = unit_rows(vectors - vectors.mean(0))
    cosines = centred @ centred.T
    points = _descend(_affinities(1 - cosines, min(perplexity, count / 3)), _start(cosines))
    points -= points.min(0)
    return points / np.maximum(points.max(0), 1e-12)


def _start(cosines: np.ndarray) -> np.ndarray:
    """The two principal components, on a faint spiral that parts equal vectors."""
    components = np.linalg.eigh(cosines)[1][:, :-3:-1]
    turns = np.arange(len(cosines))
    spiral = np.column_stack([np.cos(turns), np.sin(turns)])
    return (1e-2 * components * np.sqrt(len(cosines)) + 1e-4 * spiral).astype(np.float32)


def _affinities(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """p_ij, with each point's bandwidth found by bisection so that it has `perplexity` effective neighbours."""
    np.fill_diagonal(distances, 1e6)
    distances -= distances.min(1, keepdims=True)
    log_precision = np.full((len(distances), 1), 3, np.float32)
    for halving in range(14):
        exponents = np.minimum(distances * np.exp(log_precision), 30)
        chances = np.exp(-exponents)
        chances /= (totals := chances.sum(1, keepdims=True))
        entropy = np.log(totals) + (chances * exponents).sum(1, keepdims=True)
        log_precision += np.where(entropy > np.log(perplexity), 3, -3) / 2**halving
    return (chances + chances.T) / (2 * len(distances))


def _descend(affinities: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The gradient of KL(p || q) at y_i is 4 sum_j (p_ij - q_ij) (y_i - y_j) / (1 + |y_i - y_j|^2)."""
    velocity, ones = np.zeros_like(points), np.ones((len(points), 1), np.float32)
    for step in range(_STEPS):
        pull, momentum = (_EXAGGERATION, 0.5) if step < _EARLY_STEPS else (1, 0.9)
        squares = np.square(points).sum(1, keepdims=True)
        closeness = np.hstack([-2 * points, squares + 1, ones]) @ np.hstack([points, ones, squares]).T
        np.reciprocal(closeness, out=closeness)
        np.fill_diagonal(closeness, 0)
        forces = closeness * (-1 / (pull * closeness.sum()))
        forces += affinities
        forces *= closeness
        sums = forces @ np.hstack([points, ones])
        velocity = momentum * velocity - len(points) * (sums[:, 2:] * points - sums[:, :2])
        points = points + velocity
    return points
