import numpy as np
import pytest
from numpy.testing import assert_allclose

from embedtool.kernels.lanes import WIDTH, padded
from embedtool.kernels.tiles import SLOT_BITS
from embedtool.kernels.visits import share_out
from embedtool.models.glove import kernels as glove
from embedtool.models.glove import sampling
from embedtool.runtime.schedule import Stage
from tests import twins

SIZE, FIRST = 30, 3  # a block's slots, and the entries before the tile


def objective(**changes):
    values = {"log_x_max": np.log(10), "power": 0.75, "empty_weight": 0.2, "log_empty": -4} | changes
    return glove.Objective(*(np.float32(values.get(name, 0)) for name in glove.Objective._fields))


def parameters(dim, step=(0.1, 0.3)):
    random = np.random.default_rng(0)
    vectors = np.zeros((2, 1, SIZE, padded(dim)), np.float32)
    scalars = np.zeros((2, 1, SIZE, glove.SCALARS), np.float32)
    vectors[..., :dim] = random.normal(0, dim**-0.5, (2, 1, SIZE, dim))
    scalars[..., glove.BIAS] = random.normal(0, 1, (2, 1, SIZE))
    scalars[..., [glove.VECTOR_STEP, glove.BIAS_STEP]] = random.uniform(*step, (2, 1, SIZE, 2))
    return vectors, scalars


def random_cells(entries):
    random = np.random.default_rng(1)
    rows, columns = np.divmod(random.permutation(SIZE**2)[:entries], SIZE)
    return list(zip(rows, columns, random.lognormal(0, 2, entries).astype(np.float32), strict=True))


def descend(cells, vectors, scalars, rate, rule, sure_count=0, epoch=0):
    """One epoch over a single tile, which has other entries on both sides. Returns the cost."""
    rows, columns, counts = map(np.array, zip(*[(0, 0, 5)] * FIRST, *cells, *[(1, 1, 5)] * 2 * WIDTH, strict=True))
    costs, places = np.zeros(1), (rows << SLOT_BITS | columns).astype(np.uint32)
    (tiles,) = share_out(np.array([[FIRST, FIRST + len(cells)]]), Stage(1, 0, 0, 1))
    state = vectors[0], scalars[0], costs, vectors[1], scalars[1]
    entries = tiles, places[None], counts[None].astype(np.float32)
    schedule = np.array([epoch]), np.array([rate], float), sampling.bars(sure_count, 0.75, epoch)
    glove.descend(*state, *entries, *schedule, rule, len(cells), vectors.shape[-1])
    return costs[0]


def twin_steps(cells, vectors, scalars, rate, rule):
    vectors, scalars = vectors[:, 0].astype(float), scalars[:, 0].astype(float)
    return twins.glove_steps(cells, vectors[0], scalars[0], vectors[1], scalars[1], rate, rule), vectors, scalars


@pytest.mark.parametrize("dim", [1, 7, 20])
@pytest.mark.parametrize("entries", [1, WIDTH, 3 * WIDTH + 5])
@pytest.mark.parametrize(("rate", "decay"), [(0.05, 0), (0.05, 0.3), (3, 0.02)], ids=["plain", "decay", "capped"])
def test_steps_equal_their_twin(dim, entries, rate, decay):
    (vectors, scalars), cells, rule = parameters(dim), random_cells(entries), objective(decay=decay)
    cost, expected_vectors, expected_scalars = twin_steps(cells, vectors, scalars, rate, rule)
    assert descend(cells, vectors, scalars, rate, rule) == pytest.approx(cost, rel=1e-4)
    assert_allclose(vectors[:, 0], expected_vectors, atol=1e-4)
    assert_allclose(scalars[:, 0], expected_scalars, atol=1e-4)
    assert not vectors[..., dim:].any()


@pytest.mark.parametrize("log_empty", [-4, 9], ids=["fitted too high", "low enough"])
def test_steps_on_empty_cells_equal_their_twin(log_empty):
    """Two entries leave two cells to draw. They share no vector, so their order cannot matter."""
    cells, rule = [(2, 3, 1.5), (4, 5, 0.5)], objective(empty_draws=1, log_empty=log_empty, decay=0.1)
    outcomes = [twin_steps(cells + more, *parameters(7), 0.1, rule) for more in ([], [(2, 5, 0), (4, 3, 0)])]
    drew_them = []
    for epoch in range(20):
        vectors, scalars = parameters(7)
        cost = descend(cells, vectors, scalars, 0.1, rule, epoch=epoch)
        matches = [
            np.isclose(cost, outcome[0], 1e-4) and np.allclose(vectors[:, 0], outcome[1], atol=2e-3)
            for outcome in outcomes
        ]
        drew_them.append(matches[1] if any(matches) else None)
    assert drew_them.count(True) >= 5
    assert drew_them.count(None) <= 3  # the filter takes a few empty cells for filled


def test_a_filled_cell_is_never_taken_for_empty():
    cells, frozen = random_cells(SIZE**2), parameters(7, step=(0, 0))
    cost = descend(cells, *frozen, 0.1, objective())
    assert descend(cells, *frozen, 0.1, objective(empty_draws=3)) == pytest.approx(cost, rel=1e-6)
    assert descend(cells[:400], *frozen, 0.1, objective(empty_draws=3)) > descend(
        cells[:400], *frozen, 0.1, objective()
    )


def test_the_sampled_cost_averages_to_the_whole():
    cells, frozen = random_cells(glove.PIECE + 77), parameters(7, step=(0, 0))
    rule = objective(least_weight=0.5**0.75)
    costs = [descend(cells, *frozen, 0.1, rule, sure_count=5, epoch=epoch) for epoch in range(256)]
    assert np.std(costs) > 0
    assert np.mean(costs) == pytest.approx(twin_steps(cells, *frozen, 0.1, objective())[0], rel=0.01)
