"""Weighted k-means whose result depends little on chance.

Plain k-means keeps whatever luck its first centres had: two in one cluster, and none in another. Here it starts with
several times too many, so that every cluster has some, and Ward's (1963) rule then merges the nearest.
"""

import numpy as np

from embedtool.linalg.products import project
from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.matrix import Matrix

_SURPLUS = 4  # first centres for each one that is wanted
_FEWEST_CENTRES, _MOST_CENTRES = 160, 2048  # the surplus is larger where it is cheap, and smaller where it is not
_STEPS = 5  # of Lloyd's algorithm, before the merging and again after it
_MERGED_AT_ONCE = 0.25  # of the surplus; a pair that waits may find a better partner
_IMMOVABLE = 1e6  # the weight of a fixed centre, against that of all the points
_TASK_CELLS = 2**18  # points x centres, which stay in cache


def centres(
    engine: Engine, points: np.ndarray, weights: np.ndarray, count: int, fixed: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Up to `count` centres, of which the first are `fixed`. Rows are padded to lanes."""
    first = max(int(np.clip(_SURPLUS * count, _FEWEST_CENTRES, _MOST_CENTRES)), count)
    drawn = np.argsort(random.standard_exponential(len(points)) / weights)[:first]
    found, masses = _lloyd(engine, points, weights, np.vstack([fixed, points[drawn]]), len(fixed))
    masses[: len(fixed)] = _IMMOVABLE * weights.sum()
    merged = _merge(engine, found[masses > 0], masses[masses > 0], count)
    return _lloyd(engine, points, weights, merged, len(fixed))[0]


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The number of each point's nearest centre."""
    offsets, found = np.einsum("ij,ij->i", centres, centres) / 2, np.empty(len(points), np.uint16)
    for rows in _spans(len(points), len(centres)):
        closeness = points[rows] @ centres.T
        closeness -= offsets
        found[rows] = closeness.argmax(1)
    return found


def _spans(points: int, centres: int) -> list[slice]:
    """A matrix product needs some dozens of rows to reach its speed."""
    return spans(points, max(_TASK_CELLS // centres, 128))


def _lloyd(
    engine: Engine, points: np.ndarray, weights: np.ndarray, centres: np.ndarray, fixed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Move each centre to the mean of its points. Returns the centres and their points' weight."""
    count = len(centres)
    for _ in range(_STEPS):
        owners = np.concatenate(engine.run(nearest, [(points[rows], centres) for rows in _spans(len(points), count)]))
        masses, order = np.bincount(owners, weights, count), np.argsort(owners, kind="stable")
        starts = np.append(0, np.bincount(owners, minlength=count).cumsum())
        shares = (weights / masses[owners]).astype(np.float32)
        members = Matrix(starts, order.astype(np.int32), shares[order], len(points))
        moves = (masses > 0) & (np.arange(count) >= fixed)
        centres = np.where(moves[:, None], project(members, points), centres)
    return centres, masses


def _merge(engine: Engine, centres: np.ndarray, masses: np.ndarray, count: int) -> np.ndarray:
    """Merge centres that are each other's cheapest partner, the cheapest first. The earlier keeps its place."""
    while len(centres) > count:
        calls = [(centres, masses, rows) for rows in _spans(len(centres), len(centres))]
        partners, costs = map(np.concatenate, zip(*engine.run(_cheapest_partners, calls), strict=True))
        numbers = np.arange(len(centres))
        mutual = partners[partners] == numbers
        mutual[costs.argmin()] = True  # rounding can hide that the cheapest pair of all is mutual
        pairs = np.unique(np.sort([numbers[mutual], partners[mutual]], 0), axis=1)
        most = max(int(_MERGED_AT_ONCE * (len(centres) - count)), 1)
        kept, gone = pairs[:, np.argsort(costs[pairs[0]], kind="stable")[:most]]
        masses[kept] += masses[gone]
        centres[kept] += (centres[gone] - centres[kept]) * (masses[gone] / masses[kept])[:, None].astype(np.float32)
        centres, masses = np.delete(centres, gone, 0), np.delete(masses, gone)
    return centres


def _cheapest_partners(centres: np.ndarray, masses: np.ndarray, rows: slice) -> tuple[np.ndarray, np.ndarray]:
    """Ward's cost of a merger is what it adds to the sum of squares: |a - b|^2 / (1 / mass_a + 1 / mass_b)."""
    squares, inverses = np.einsum("ij,ij->i", centres, centres), (1 / masses).astype(np.float32)
    costs = (squares[rows, None] + squares - 2 * centres[rows] @ centres.T) / (inverses[rows, None] + inverses)
    np.fill_diagonal(costs[:, rows], np.inf)
    return costs.argmin(1), costs.min(1)
