import numpy as np
import pytest
from numpy.testing import assert_allclose

from embedtool.kernels.lanes import WIDTH, chunks_of, padded
from embedtool.kernels.tiles import SLOT_BITS
from embedtool.models.glove import kernels as glove
from tests import twins


@pytest.mark.parametrize("dim", [1, 7, 20])
@pytest.mark.parametrize("entries", [1, WIDTH, 3 * WIDTH + 5])
@pytest.mark.parametrize(("rate", "decay"), [(0.05, 0), (0.05, 0.3), (3, 0.02)], ids=["plain", "decay", "capped"])
def test_steps_equal_their_twin(dim, entries, rate, decay):
    random, size, width, first = np.random.default_rng(0), 30, padded(dim), 3
    vectors, scalars = np.zeros((2, 1, size, width), np.float32), np.zeros((2, 1, size, glove.SCALARS), np.float32)
    vectors[..., :dim] = random.normal(0, dim**-0.5, (2, 1, size, dim))
    scalars[..., glove.BIAS] = random.normal(0, 1, (2, 1, size))
    scalars[..., [glove.VECTOR_STEP, glove.BIAS_STEP]] = random.uniform(0.1, 0.3, (2, 1, size, 2))
    rows, columns = random.integers(size, size=(2, entries + 3 * WIDTH))
    counts = random.lognormal(1, 2, len(rows)).astype(np.float32)

    expected_vectors, expected_scalars = vectors[:, 0].astype(float), scalars[:, 0].astype(float)
    tile = list(zip(rows, columns, counts, strict=True))[first : first + entries]
    sides = expected_vectors[0], expected_scalars[0], expected_vectors[1], expected_scalars[1]
    cost = twins.glove_steps(tile, *sides, rate, 10, 0.75, decay)

    costs, places = np.zeros(1), (rows << SLOT_BITS | columns).astype(np.uint32)
    glove.descend(
        vectors[0], scalars[0], costs, vectors[1], scalars[1], np.array([[0, 0, 1, first, first + entries]]),
        places[None], counts[None], np.array([np.nan, rate]), np.log(10), 0.75, decay, chunks_of(width),
    )  # fmt: skip
    assert costs[0] == pytest.approx(cost, rel=1e-4)
    assert_allclose(vectors[:, 0], expected_vectors, atol=1e-4)
    assert_allclose(scalars[:, 0], expected_scalars, atol=1e-4)
    assert not vectors[..., dim:].any()
