from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

import embedtool
from embedtool.errors import EmbedtoolError
from embedtool.models.glove import objective
from tests import twins
from tests.support import arrays, lines, manifest, planted_text, sparse, write

PARAMETERS = "center_vectors", "context_vectors", "center_biases", "context_biases"
THE_PAPERS = "--weight-decay", 0, "--empty-cells", 0


@pytest.mark.parametrize("dim", [1, 7])
def test_the_logged_cost_is_that_of_the_saved_parameters(cli, planted, dim):
    cli("train-glove", planted / "planted.counts", "--dim", dim, "--x-max", 20, "--power", 0.5, *THE_PAPERS)
    counts = sparse(planted / "planted.counts/cooccurrence").toarray()
    cost = twins.glove_cost(counts, *(np.load(f"planted.glove/{name}.npy") for name in PARAMETERS), 20, 0.5)
    history = np.loadtxt("planted.glove/history.tsv", skiprows=1)[:, 1]
    assert history[-1] == pytest.approx(cost, rel=0.1)
    assert history[-1] == pytest.approx(manifest("planted.glove")["summary"]["cost"])
    assert history[-1] < history[0] / 1.5


def test_weight_decay_shortens_the_vectors(cli, planted):
    for decay in (0, 0.2):
        cli("train-glove", planted / "planted.counts", "--dim", 8, "--weight-decay", decay, "-o", decay)
    assert np.linalg.norm(np.load("0.2/center_vectors.npy")) < 0.8 * np.linalg.norm(np.load("0/center_vectors.npy"))


@pytest.mark.parametrize("decay", [0, 0.02, 1])
def test_a_learning_rate_of_100_never_saves_a_nan(cli, planted, decay):
    options = "--dim", 8, "--learning-rate", 100, "--weight-decay", decay
    finished = cli("train-glove", planted / "planted.counts", *options, status=None)
    if finished.status:
        assert (finished.status, Path("planted.glove").exists()) == (1, False)
        assert "--learning-rate" in finished.err
    else:
        assert all(np.isfinite(np.load(path)).all() for path in Path("planted.glove").glob("*.npy"))


def test_divergence_ends_at_the_first_bad_epoch_and_leaves_the_earlier_model(cli, planted):
    command = "train-glove", planted / "planted.counts", "--dim", 8
    cli(*command)
    before = arrays("planted.glove")
    error = cli(*command, "--learning-rate", 1e39 * 1000, status=1).err.splitlines()[-1]
    assert "diverged in epoch 1;" in error
    assert "--learning-rate" in error
    assert arrays("planted.glove") == before


def test_a_word_that_never_has_a_neighbour_gets_no_direction(cli):
    cli("train-glove", write("corpus.txt", planted_text(40) + "alone\n" * 9), "--dim", 8, "--no-spelling")
    assert not np.load("corpus.glove/word_vectors.npy")[lines("corpus.glove/vocab.txt").index("alone")].any()


def huge_counts():
    values = 1e9 + 1000 * np.outer(np.arange(1, 21), np.arange(1, 21))
    return scipy.sparse.csr_array(values), [f"w{at}" for at in range(20)]


@pytest.mark.parametrize("iterations", [1, 2, 50])
@pytest.mark.parametrize("rate", [0.25, 10, 100])
def test_a_run_is_refused_or_ends_below_its_start(iterations, rate):
    matrix, words = huge_counts()
    try:
        model = embedtool.train_glove(matrix, words=words, dim=100, learning_rate=rate, iterations=iterations)
    except EmbedtoolError as error:
        assert rate > 1 and "learning-rate" in str(error)
    else:
        costs = [cost for _, cost in model.fitted.curve().points]
        assert costs[-1] <= costs[0] < 500


@settings(max_examples=25)
@given(st.integers(2, 30), st.floats(0.05, 1), st.sampled_from([1e-6, 1, 1e6]), st.integers(1, 4))
def test_the_default_rate_is_never_refused(size, density, unit, iterations):
    matrix = scipy.sparse.random_array((size, size), density=density, rng=0) + scipy.sparse.eye_array(size)
    model = embedtool.train_glove(matrix * unit, words=[f"w{at}" for at in range(size)], dim=8, iterations=iterations)
    assert np.isfinite(model.word_vectors).all() and model.word_vectors.any(1).all()


def test_pairs_that_never_meet_are_fitted_below_those_that_do(cli):
    write("corpus.txt", planted_text(60, length=20))
    fits = []
    for share in (0, 1):
        cli("train-glove", "corpus.txt", "--dim", 8, "--empty-cells", share, "--min-count", 1)
        words, contexts, word_biases, context_biases = (np.load(f"corpus.glove/{name}.npy") for name in PARAMETERS)
        fits.append(words @ contexts.T + word_biases[:, None] + context_biases)
    cli("count", "corpus.txt", "--min-count", 1)
    empty = sparse("corpus.counts/cooccurrence").toarray() == 0
    gaps = [fit[~empty].mean() - fit[empty].mean() for fit in fits]
    assert gaps[1] > gaps[0] + 0.5


def test_sampling_faint_counts_minimises_the_same_cost(cli, planted, monkeypatch):
    monkeypatch.setattr(objective, "_FEWEST_SAMPLED", 0)
    counts, costs = sparse(planted / "planted.counts/cooccurrence").toarray(), []
    for options in ((), ("--every-count",)):
        cli("train-glove", planted / "planted.counts", "--dim", 8, *THE_PAPERS, *options)
        costs.append(twins.glove_cost(counts, *(np.load(f"planted.glove/{n}.npy") for n in PARAMETERS), 10, 0.75))
    assert costs[0] != costs[1]
    assert costs[0] == pytest.approx(costs[1], rel=0.05)
