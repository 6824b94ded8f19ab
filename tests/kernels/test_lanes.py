import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from embedtool.kernels import bits, lanes, maths, random
from embedtool.kernels.lanes import WIDTH, load, splat, store
from embedtool.models.lda import draw

wholes = arrays(np.float32, WIDTH, elements=st.integers(-50, 50))


@numba.njit
def _operations(a, b, positions, mask, out, sums):
    x, y = load(a, 0), load(b, 0)
    store(out, 0, (x + y) * x - 3 / (y * y + 1))
    store(out, WIDTH, lanes.sums_before(x))
    store(out, 2 * WIDTH, lanes.where(mask, x, y))
    store(out, 3 * WIDTH, lanes.gather(a, positions, 0))
    store(out, 4 * WIDTH, load(positions, 0))
    store(out, 5 * WIDTH, maths.at_most(maths.at_least(x, -7), 9))
    lanes.accumulate(sums, 0, x)
    return (lanes.total(x), *lanes.two_totals(x, y), lanes.lane(x, positions[0])), (x < y, x <= y, lanes.equal(x, y))


@numba.njit
def _log_and_exp(positive, exponents):
    for at in range(0, len(positive), WIDTH):
        store(positive, at, maths.log(load(positive, at)))
        store(exponents, at, maths.exp(load(exponents, at)))


@numba.njit
def _bits(data):
    mask = bits.nonzero_bytes(data, 0)
    return mask, bits.bit_count(mask), bits.lowest_bit(mask)


@numba.njit
def _rank(weights, threshold):
    running, sums = np.empty_like(weights), splat(0)
    for at in range(0, len(weights), WIDTH):
        sums += load(weights, at)
        store(running, at, sums)
    before, weight = draw.mass(sums)
    return draw.rank(running, len(weights), before, np.float32(threshold)), weight


@numba.njit
def _stream(state, fractions, numbers):
    for index in range(len(fractions)):
        state, fractions[index] = random.uniform(state)
        state, numbers[index] = random.below(state, 7)


def as_mask(flags):
    return sum(1 << int(at) for at in np.flatnonzero(flags))


@given(wholes, wholes, arrays(np.int32, WIDTH, elements=st.integers(0, WIDTH - 1)), arrays(bool, WIDTH))
def test_each_operation_equals_numpys(x, y, positions, flags):
    out, sums = np.empty((6, WIDTH), np.float32), np.full(WIDTH, 2.0**40)
    numbers, masks = _operations(x, y, positions, as_mask(flags), out, sums)
    assert_allclose(out[0], (x + y) * x - 3 / (y * y + 1), rtol=1e-6)
    assert_array_equal(out[1:], [x.cumsum() - x, np.where(flags, x, y), x[positions], positions, x.clip(-7, 9)])
    assert_array_equal(sums - 2.0**40, x)
    assert numbers == (x.sum(), x.sum(), y.sum(), x[positions[0]])
    assert masks == (as_mask(x < y), as_mask(x <= y), as_mask(x == y))


def test_log_and_exp_are_accurate_over_their_whole_ranges():
    positive = np.append(np.geomspace(1e-37, 1e38, 4096), np.linspace(0.5, 2, 4096)).astype(np.float32)
    exponents = np.linspace(-200, 87.9, len(positive), dtype=np.float32)
    logs, powers = np.log(positive, dtype=float), np.exp(exponents.clip(-80), dtype=float)
    _log_and_exp(positive, exponents)
    assert_allclose(positive, logs, rtol=5e-7, atol=1e-9)
    assert_allclose(exponents, powers, rtol=1e-5)


@given(arrays(np.uint8, 64).filter(np.any))
def test_bit_masks(data):
    mask, count, lowest = _bits(data)
    assert (mask % 2**64, count, lowest) == (as_mask(data), np.count_nonzero(data), np.flatnonzero(data)[0])


@given(arrays(np.float32, st.integers(1, 70), elements=st.integers(0, 4)))
def test_each_topic_is_drawn_for_as_many_thresholds_as_its_weight(weights):
    row = np.pad(weights, (0, lanes.padded(len(weights)) - len(weights)))
    by_rank = draw.topics_by_rank(len(weights), len(row))
    drawn = by_rank[[_rank(row, threshold)[0] for threshold in range(int(weights.sum()))]]
    assert_array_equal(np.bincount(drawn, minlength=len(weights)), weights)
    beyond, weight = _rank(row, int(weights.sum()))
    assert weight == weights.sum()
    assert by_rank[beyond] < len(weights)


def test_random_streams_are_even_and_unrelated():
    fractions, numbers = np.empty((2, 50_000), np.float32), np.empty((2, 50_000), np.int64)
    for stream in zip(random.seeds(2, 0), fractions, numbers, strict=True):
        _stream(*stream)
    assert 0 <= fractions.min() <= fractions.max() < 1
    assert np.histogram(fractions, 10, (0, 1))[0] == pytest.approx([10_000] * 10, rel=0.04)
    assert np.bincount(numbers.ravel()) == pytest.approx([100_000 / 7] * 7, rel=0.04)
    assert np.abs(np.corrcoef(np.vstack([fractions, numbers])) - np.eye(4)).max() < 0.02
