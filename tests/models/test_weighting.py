import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfTransformer

from embedtool.linalg.weighting import Weighting
from tests import twins
from tests.models.training import random_counts, selection

TWINS = {
    "count": lambda counts: counts,
    "tfidf": lambda counts: TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray(),
    "log-entropy": twins.log_entropy,
    "ppmi": twins.ppmi,
}


@pytest.mark.parametrize("name", TWINS)
@given(rows=st.integers(1, 20), columns=st.integers(2, 20), mean=st.sampled_from([0.1, 1, 30]))
def test_a_weighting_equals_its_twin_on_the_chosen_words_of_the_filled_rows(engine, name, rows, columns, mean):
    counts = np.insert(random_counts(rows, columns, mean), rows // 2, 0, 0)
    chosen = selection(engine, counts, np.arange(1, columns))
    weighted = Weighting.fit(engine, name, chosen).apply(chosen.matrix).to_scipy().toarray()
    filled = counts[:, 1:].any(1)
    assert_allclose(weighted[filled], TWINS[name](counts[filled, 1:]), rtol=1e-5, atol=1e-7)
    assert not weighted[~filled].any()
