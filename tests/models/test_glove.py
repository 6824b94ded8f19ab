from pathlib import Path

import numpy as np
import pytest

from tests import twins
from tests.support import arrays, lines, manifest, planted_text, sparse, write

PARAMETERS = "center_vectors", "context_vectors", "center_biases", "context_biases"


@pytest.mark.parametrize("dim", [1, 7])
def test_the_logged_cost_is_that_of_the_saved_parameters(cli, planted, dim):
    cli("train-glove", planted / "planted.counts", "--dim", dim, "--x-max", 20, "--power", 0.5, "--weight-decay", 0)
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
    cli("train-glove", write("corpus.txt", planted_text(40) + "alone\n" * 9), "--dim", 8)
    assert not np.load("corpus.glove/word_vectors.npy")[lines("corpus.glove/vocab.txt").index("alone")].any()
