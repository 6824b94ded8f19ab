"""Evening out the directions of the word vectors."""

import numpy as np

from embedtool.runtime.engine import Engine, spans

_ROWS_PER_TASK = 4096
_LEAST_VARIANCE = 1e-4  # of the mean; a direction below this is unused, and its noise must not be enlarged


def half_whiten(engine: Engine, vectors: np.ndarray, frequencies: np.ndarray) -> None:
    """Replace each singular value of the vectors by its square root, in place, up to a common factor.

    The few largest directions mostly tell how frequent a word is, and would dominate every cosine. Words count by the
    root of their frequency, so that the many rare ones, with their noisy vectors, do not choose the directions.
    """
    weights = (frequencies / frequencies.max()).astype(np.float32)[:, None] ** 0.5
    parts = spans(len(vectors), _ROWS_PER_TASK)
    variances, directions = np.linalg.eigh(
        sum(engine.local.map(_moments, ((vectors[at], weights[at]) for at in parts)))
    )
    factors = np.maximum(variances / variances.mean(), _LEAST_VARIANCE) ** -0.25
    transform = (directions * factors @ directions.T).astype(np.float32)
    engine.local.run(np.matmul, [(vectors[at], transform, vectors[at]) for at in parts])


def _moments(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return ((vectors * weights).T @ vectors).astype(float)
