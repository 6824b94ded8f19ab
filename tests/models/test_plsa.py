import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from embedtool.models.plsa.settings import PlsaSettings
from embedtool.models.plsa.trainer import PlsaTrainer
from embedtool.models.topics import results as topics
from embedtool.models.topics.fold_in import FoldIn
from tests import twins
from tests.models.training import drawn_from_lda, fit, matrix_of, random_counts, training_set


def train(engine, counts, **options):
    return fit(PlsaTrainer(engine, training_set(engine, counts), PlsaSettings.of({"tolerance": 0, **options})))


@pytest.mark.parametrize("blocks", [1, 4])
@pytest.mark.parametrize("count", [1, 7, 20, 300])
@pytest.mark.parametrize("tempering", [1, 0.8])
def test_an_iteration_equals_its_twin(engine, monkeypatch, blocks, count, tempering):
    monkeypatch.setattr(topics, "wanted_blocks", lambda _: blocks)
    counts = random_counts(37, 45) * 0.75
    before, after = (train(engine, counts, topics=count, tempering=tempering, iterations=n) for n in (2, 3))
    mixes, topic_words, objective = twins.plsa_iteration(
        counts, before["doc_vectors"], before["topic_words"], tempering
    )
    shares = twins.rows_to_one(counts.sum(1) @ mixes)
    order = cdist(after["doc_vectors"].T, mixes.T).argmin(1)  # by size, rounding would decide among equals
    assert after["history"][-1] == pytest.approx(objective, abs=1e-5)
    assert_allclose(after["doc_vectors"], mixes[:, order], atol=1e-5)
    assert_allclose(after["topic_words"], topic_words[order], atol=1e-5)
    assert_allclose(after["topic_shares"], shares[order], atol=1e-5)
    assert_allclose(after["word_vectors"], twins.rows_to_one(topic_words.T * shares)[:, order], atol=1e-5)


@pytest.mark.parametrize("tempering", [1, 0.8])
def test_the_objective_never_falls_and_a_tolerance_stops_where_it_flattens(engine, tempering):
    counts = drawn_from_lda([0.2] * 5, 0.1, 100, 80, 50)
    whole, stopped = (
        train(engine, counts, topics=5, tempering=tempering, iterations=150, tolerance=tolerance)["history"]
        for tolerance in (0, 1e-4)
    )
    assert len(stopped) < len(whole) == 150
    assert np.diff(whole).min() > -2e-6
    assert stopped[-1] == pytest.approx(whole[-1], abs=0.01)


@pytest.mark.parametrize("count", [1, 7, 20])
@pytest.mark.parametrize(("tempering", "prior_sum"), [(1, 1e-9), (0.8, 1e-9), (1, 3)])
def test_folding_in_equals_its_twin(count, tempering, prior_sum):
    random, counts = np.random.default_rng(0), np.insert(random_counts(12, 30), 4, 0, 0)
    topic_words, prior = random.dirichlet(np.ones(30), count), prior_sum * random.dirichlet(np.ones(count))
    mixes = FoldIn.of(topic_words.astype(np.float32), prior, tempering, 25, 0)(matrix_of(counts))
    assert_allclose(mixes, twins.fold_in(counts, topic_words, prior, tempering, 25), atol=2e-5)
