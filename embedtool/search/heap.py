"""Keeping the highest few of many scores, in a heap whose root is the worst one kept.

A heap is two arrays: scores, and the places that they came from. Of two equal scores the earlier place is the better.
"""

import numpy as np

from embedtool.kernels.types import Floats2, Floats2Out, FloatsOut, Ints2Out, IntsOut
from embedtool.runtime.compiler import inline, kernel

NOWHERE = -1  # the place of a slot that no score has filled


@inline
def _is_worse(score: float, place: int, other_score: float, other_place: int) -> bool:
    return (score < other_score) | ((score == other_score) & (place > other_place))


@inline
def replace_worst(scores: FloatsOut, places: IntsOut, size: int, score: float, place: int) -> None:
    """Put a score in the root's stead, and let it sink among the first `size` slots."""
    at, child = 0, 1
    while child < size:
        if child + 1 < size:
            child += _is_worse(scores[child + 1], places[child + 1], scores[child], places[child])
        if not _is_worse(scores[child], places[child], score, place):
            break
        scores[at], places[at] = scores[child], places[child]
        at, child = child, 2 * child + 1
    scores[at], places[at] = score, place


@inline
def sort_best_first(scores: FloatsOut, places: IntsOut) -> None:
    for last in range(len(scores) - 1, 0, -1):
        score, place = scores[last], places[last]
        scores[last], places[last] = scores[0], places[0]
        replace_worst(scores, places, last, score, place)


@kernel
def _highest(values: Floats2, best_scores: Floats2Out, best_places: Ints2Out) -> None:
    for row in range(len(values)):
        scores, places = best_scores[row], best_places[row]
        for place in range(values.shape[1]):
            if values[row, place] > scores[0]:
                replace_worst(scores, places, len(scores), values[row, place], place)
        sort_best_first(scores, places)


def empty_heaps(count: int, size: int, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """Heaps that take in only what scores above `floor`."""
    return np.full((count, size), floor, np.float32), np.full((count, size), NOWHERE, np.int32)


def highest(values: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's `top` highest values, falling, and their places. Minus infinity is never chosen."""
    scores, places = empty_heaps(len(values), min(top, values.shape[1]), -np.inf)
    _highest(values, scores, places)
    return scores, places
