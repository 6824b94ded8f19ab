import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import embedtool
from tests.models.training import random_counts


def train(counts, weighting):
    words = [f"w{number}" for number in range(counts.shape[1])]
    return embedtool.train_lsa(csr_array(counts), words=words, dim=5, weighting=weighting, stopwords="none")


@pytest.mark.parametrize("side", [80, 640], ids=["direct", "lanczos"])
@pytest.mark.parametrize("factor", [1e-25, 1e20])
def test_scaling_a_matrix_scales_its_decomposition(side, factor):
    counts = random_counts(side + 30, side, 0.1)
    plain, scaled = (train(counts * each, "count") for each in (1, factor))
    assert_allclose(scaled.doc_vectors.astype(float) / factor, plain.doc_vectors, atol=1e-2)
    assert_allclose(scaled.word_vectors.astype(float) / factor**0.5, plain.word_vectors, atol=1e-2)


@pytest.mark.parametrize("weighting", ["tfidf", "log-entropy"])
@pytest.mark.parametrize("factor", [1e-25, 1e20])
def test_weighted_rows_keep_a_length(weighting, factor):
    lengths = np.linalg.norm(train(random_counts(670, 640, 0.1) * factor, weighting).doc_vectors, axis=1)
    assert ((lengths > 0.01) & (lengths < 1.001)).all()


def test_singular_values_beyond_float32_are_refused():
    with pytest.raises(embedtool.EmbedtoolError, match="too large"):
        train(random_counts(90, 80, 0.1).clip(0, 1) * 1e38, "count")
