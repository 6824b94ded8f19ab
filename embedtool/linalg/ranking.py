"""The highest of many scores."""

import numpy as np

_SHORTEST = 1e-15


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """The places of the `top` highest scores, falling, with ties in their own order. Minus infinity is left out."""
    if top < 1:
        raise ValueError(f"top must be at least 1, not {top}")
    sample = scores[:: max(len(scores) // (64 * max(top, 64)), 1)]  # its top-th best is a bound that few others pass
    cut = np.partition(sample, -top)[-top] if top < len(sample) else -np.inf
    places = np.flatnonzero((scores >= cut) & (scores > -np.inf))
    return places[np.argsort(-scores[places], kind="stable")][:top]


def inverse_lengths(vectors: np.ndarray) -> np.ndarray:
    """1 / each row's length, or 0 for a row of zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    if (extreme := (lengths < _SHORTEST) | (lengths == np.inf)).any():  # their squares do not fit in float32
        lengths[extreme] = np.linalg.norm(vectors[extreme].astype(float), axis=1)
    return inverse(lengths)


def inverse(values: np.ndarray) -> np.ndarray:
    return np.divide(1, values, out=np.zeros_like(values), where=values > 0)
