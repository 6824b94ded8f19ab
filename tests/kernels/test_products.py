import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from embedtool.kernels import blocks, sparse
from embedtool.kernels.lanes import WIDTH
from tests.models.training import matrix_of

sizes, seeds = st.integers(1, 40), st.integers(0, 1000)


def wholes(random, *shape):
    """Small whole numbers, whose sums are exact in any order."""
    return random.integers(-4, 5, shape).astype(np.float32)


@given(st.integers(0, 3), sizes, seeds)
def test_products_with_a_basis(count, size, seed):
    random = np.random.default_rng(seed)
    basis, block = wholes(random, count, size, WIDTH), wholes(random, size, WIDTH)
    columns, found = basis.swapaxes(0, 1).reshape(size, -1), wholes(random, count * WIDTH, WIDTH)
    blocks.components(basis, block, found)
    assert_array_equal(found, columns.T @ block)
    expected = block - columns @ found
    blocks.subtract(basis, found, block)
    assert_array_equal(block, expected)


@given(sizes, sizes, st.integers(1, 3), seeds)
def test_products_with_a_range_of_sparse_rows(rows, columns, chunks, seed):
    random = np.random.default_rng(seed)
    counts, span = random.poisson(0.3, (rows + 2, columns)), slice(1, rows + 1)
    part, counts = matrix_of(counts).part(span), counts[span]

    dense, out = wholes(random, columns, chunks * WIDTH), np.ones((rows, chunks * WIDTH), np.float32)
    sparse.multiply(*part.arrays, dense, out)
    assert_array_equal(out, 1 + counts @ dense)

    block, out = wholes(random, columns, WIDTH), np.ones((columns, WIDTH), np.float32)
    sparse.gram(*part.arrays, block, out)
    assert_array_equal(out, 1 + counts.T @ counts @ block)

    out = np.ones((rows, columns), np.float32)
    sparse.add_to_dense(*part.arrays, out)
    assert_array_equal(out, 1 + counts)
