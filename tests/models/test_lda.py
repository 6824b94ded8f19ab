import itertools

import numpy as np
import pytest
import scipy.special
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import gamma

from embedtool.errors import EmbedtoolError
from embedtool.models.lda import background, priors, samplers
from embedtool.models.lda.phases import Phases
from embedtool.models.lda.settings import LdaSettings
from embedtool.models.lda.trainer import LdaTrainer
from embedtool.models.topics import results as topics
from embedtool.models.topics.fold_in import FoldIn
from tests import twins
from tests.models.training import drawn_from_lda, fit, matrix_of, random_counts, selection, training_set


def model_of(engine, counts, **options):
    return LdaTrainer(engine, training_set(engine, counts), LdaSettings.of(options))


@pytest.mark.parametrize("blocks", [1, 4])
@pytest.mark.parametrize("count", [1, 7, 1000])
@pytest.mark.parametrize("optimize_every", [0, 5])
def test_the_saved_counts_add_up_and_give_the_logged_likelihood(engine, monkeypatch, blocks, count, optimize_every):
    monkeypatch.setattr(topics, "wanted_blocks", lambda _: blocks)
    counts = np.insert(drawn_from_lda([0.2] * 5, 0.1, 40, 60, 120), 7, 0, 0)
    found = fit(model_of(engine, counts, topics=count, iterations=22, optimize_every=optimize_every))
    documents, words = found["doc_topic_counts"], found["word_topic_counts"]
    assert_array_equal(documents.sum(1), counts.sum(1))
    assert_array_equal(words.sum(1), counts.sum(0))
    assert_array_equal(documents.sum(0), words.sum(0))
    likelihood = twins.lda_log_likelihood(documents, words, found["alpha"], found["beta"])
    assert found["history"][-1] == pytest.approx(likelihood / counts.sum(), rel=1e-8)
    for name in ("doc_vectors", "topic_words", "word_vectors"):
        assert_allclose(found[name].sum(1), 1, rtol=1e-5)
    assert (np.diff(found["topic_shares"]) <= 0).all()


def test_a_single_sample_gives_the_posterior_means_at_the_priors_asked_for(engine):
    found = fit(model_of(engine, random_counts(20, 30), topics=7, iterations=1, alpha=0.3, beta=0.2, optimize_every=0))
    assert_allclose(found["doc_vectors"], twins.rows_to_one(found["doc_topic_counts"] + 0.3), rtol=1e-5)
    assert_allclose(found["topic_words"], twins.rows_to_one(found["word_topic_counts"].T + 0.2), rtol=1e-5)


@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
def test_the_parallel_schedule_matches_a_sequential_sampler(engine, monkeypatch, sparse):
    counts = drawn_from_lda([0.15] * 30, 0.05, 600, 800, 80)

    def likelihoods(blocks, sampler):
        monkeypatch.setattr(topics, "wanted_blocks", lambda _: blocks)
        monkeypatch.setattr(samplers, "choose", lambda *_: sampler)
        models = [model_of(engine, counts, topics=10, iterations=40, optimize_every=0, seed=seed) for seed in range(5)]
        assert models[0].tiling.blocks == blocks
        return np.array([fit(model)["history"][-1] for model in models])

    sequential = likelihoods(1, samplers.Dense(10, 1))
    parallel = likelihoods(16, samplers.Sparse(10) if sparse else samplers.Dense(10, counts.sum()))
    assert abs(parallel.mean() - sequential.mean()) < 2 * np.sqrt((sequential.var(ddof=1) + parallel.var(ddof=1)) / 2)


def test_the_priors_that_made_a_corpus_are_learnt(engine):
    alpha = [0.6, 0.3, 0.15, 0.08]
    counts = drawn_from_lda(alpha, 0.1, 600, 300, 80)
    found = fit(model_of(engine, counts, topics=4, iterations=300, optimize_every=3))
    assert_allclose(found["alpha"], alpha, rtol=0.25)
    assert 0.07 < found["beta"] < 0.25

    def likelihood(alpha_factor, beta_factor):
        priors = found["alpha"] * alpha_factor, found["beta"] * beta_factor
        return twins.lda_log_likelihood(found["doc_topic_counts"], found["word_topic_counts"], *priors)

    assert likelihood(1, 1) > max(likelihood(*factors) for factors in [(0.95, 1), (1.05, 1), (1, 0.95), (1, 1.05)])


@pytest.mark.parametrize("random_start", [False, True])
def test_the_last_of_a_given_number_of_sweeps_is_sampled_and_measured(random_start):
    for sweeps in [*range(1, 100), 400, 5000]:
        phases = Phases(sweeps, 10, random_start, tokens=1e6)
        assert phases.is_sample(sweeps) and phases.measures(sweeps)
        assert sum(map(phases.is_sample, range(1, sweeps + 1))) <= 150


@pytest.mark.parametrize(
    ("settings", "broad"),
    [({}, True), ({"iterations": 90}, True), ({"iterations": 40}, False), ({"optimize_every": 0}, False),
     ({"optimize_every": 50}, False), ({"start": "random"}, False)],
)  # fmt: skip
def test_priors_start_broad_only_where_they_are_learnt_before_the_first_sample(engine, settings, broad):
    model = model_of(engine, drawn_from_lda([0.2] * 5, 0.1, 200, 60, 60), topics=20, **settings)
    model.start(None)
    assert model.state.beta[0] == model.resolved()["beta"] == pytest.approx(0.03 if broad else 0.01)
    assert (model.state.alpha == pytest.approx(0.1)) == broad


def test_fixed_priors_leave_the_sweeps_alone_however_many_follow(engine):
    counts = drawn_from_lda([0.2] * 5, 0.1, 200, 60, 6)
    short, long = (fit(model_of(engine, counts, topics=5, iterations=n, optimize_every=0)) for n in (20, 90))
    assert_array_equal(short["history"], long["history"][:3])


def test_training_stops_where_the_likelihood_has_flattened_unless_sweeps_are_given(engine, caplog):
    counts = drawn_from_lda([0.2] * 5, 0.1, 200, 150, 60)
    with caplog.at_level("INFO", "embedtool"):
        stopped = fit(model_of(engine, counts, topics=5))
    assert f"stopped after {stopped['iterations']} sweeps" in caplog.text
    longer = fit(model_of(engine, counts, topics=5, iterations=600))
    assert stopped["iterations"] < 300 < longer["iterations"] == 600
    assert stopped["history"][-5:].mean() == pytest.approx(longer["history"][-5:].mean(), abs=0.03)


def test_a_likelihood_that_still_rises_does_not_stop_training():
    phases = Phases(None, 10, random_start=False, tokens=1e7)
    for gain_per_sweep, settled in ((0.002, False), (0.0005, True)):
        assert phases.has_settled(100, [(done, gain_per_sweep * done) for done in range(10, 101, 10)]) == settled


@pytest.mark.parametrize("count", [5, 240], ids=["dense", "sparse"])
def test_the_anchors_of_short_texts_are_in_the_topics_but_not_in_the_counts(engine, monkeypatch, count):
    monkeypatch.setattr(topics, "wanted_blocks", lambda _: 4)
    counts = drawn_from_lda([0.1] * 5, 0.1, 900, 80, 6)
    model = model_of(engine, counts, topics=count, iterations=12, optimize_every=4)
    found = fit(model)
    documents, words = found["doc_topic_counts"], found["word_topic_counts"]
    assert 0.3 * counts.sum() < model.state.pseudo_totals.sum() < counts.sum()
    assert words.min() == 0
    assert_array_equal(words.sum(1), counts.sum(0))
    assert_array_equal(documents.sum(0), words.sum(0))
    likelihood = twins.lda_log_likelihood(documents, words, found["alpha"], found["beta"])
    assert found["history"][-1] == pytest.approx(likelihood / counts.sum(), rel=1e-8)


def test_infer_gives_short_documents_nearly_their_exact_posterior_means(engine):
    random = np.random.default_rng(0)
    topic_words, alpha = random.dirichlet(np.full(12, 0.5), 3), np.array([0.6, 0.3, 0.4])
    documents, exact = [random.integers(12, size=size) for size in (1, 2, 3, 4, 5) * 6], []
    for words in documents:
        assignments = np.array(list(itertools.product(range(3), repeat=len(words))))
        counts = np.eye(3)[assignments].sum(1) + alpha
        exact.append(
            np.average(twins.rows_to_one(counts), 0, topic_words[assignments, words].prod(1) * gamma(counts).prod(1))
        )
    matrix = matrix_of(np.array([np.bincount(words, minlength=12) for words in documents]))
    plain = FoldIn.of(topic_words, alpha)
    errors = [np.abs(fold_in(matrix) - exact).max(1) for fold_in in (plain._replace(short=5), plain)]
    assert errors[0][::5].max() < 1e-6
    assert errors[0].mean() < min(0.02, errors[1].mean() / 2)


def test_background_words_start_in_a_topic_of_their_own_only_where_some_cluster_favours_them(engine):
    random, clusters = np.random.default_rng(0), np.arange(600, dtype=np.uint16) % 10
    for favour, expected in ((1, -1), (3, 7)):
        rates = np.hstack([np.full((10, 10), 0.3), np.kron(np.eye(10), np.full(20, 0.4))])
        rates[7, :10] *= favour
        counts, after = selection(engine, random.poisson(rates[clusters]).astype(float)), clusters.copy()
        assert_array_equal(background.make_room(engine, counts, after, 0, random), [expected] * 10 + [-1] * 200)
        assert_array_equal(after != clusters, clusters == expected)


def test_fractional_counts_are_refused(engine):
    with pytest.raises(EmbedtoolError, match="whole counts"):
        model_of(engine, random_counts(5, 5) / 2)


def test_digamma_equals_scipys():
    values = np.geomspace(1e-6, 1e12, 200)
    assert_allclose(priors._digamma(values), scipy.special.digamma(values), rtol=1e-10, atol=1e-10)
