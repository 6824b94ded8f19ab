import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

from embedtool.runtime.matrix import Matrix, falling_order


@given(st.lists(st.integers(0, 4) | st.integers(0, 2**40), max_size=30))
def test_falling_order_is_a_stable_sort(values):
    counts = np.array(values, float)
    assert_array_equal(falling_order(counts), np.argsort(-counts, kind="stable"))


@given(st.lists(st.integers(0, 5), max_size=12))
def test_rows_are_taken_in_the_order_given_even_from_a_part(rows):
    dense = np.random.default_rng(0).poisson(0.4, (8, 5))
    part = Matrix.from_scipy(csr_array(dense)).part(slice(2, 8))
    assert_array_equal(part.take(np.array(rows, int)).to_scipy().toarray(), dense[2:][rows])
