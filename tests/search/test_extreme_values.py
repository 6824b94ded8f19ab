import numpy as np
import pytest
from scipy.sparse import csr_array

import embedtool


@pytest.mark.parametrize("scale", [1e20, 1e-25])
def test_the_latent_ranking_does_not_depend_on_the_scale_of_the_values(scale):
    values, words = np.random.default_rng(0).random((20, 20)) + 0.1, [f"w{column}" for column in range(20)]
    plain, scaled = (
        embedtool.train_lsa(csr_array(values * factor), words=words, weighting="count", dim=4) for factor in (1, scale)
    )
    for question in ({"like": "matrix:1"}, {"query": "w1 w2"}):
        expected, found = (model.search(**question, latent_weight=1) for model in (plain, scaled))
        assert dict(found) == pytest.approx(dict(expected), abs=1e-4)
