import numpy as np
import pytest
from numpy.testing import assert_allclose

from embedtool.errors import EmbedtoolError
from embedtool.models.lsa import trainer as lsa
from embedtool.models.lsa.settings import LsaSettings
from tests import twins
from tests.models.training import Results, random_counts, training_set
from tests.support import sparse

SIDES = pytest.mark.parametrize("side", [80, 640], ids=["direct", "lanczos"])


def with_rank(rank, side):
    return np.tile(random_counts(rank, side, 0.1), (side // rank + 1, 1))


def with_giant(side, factor):
    counts = random_counts(side + 30, side, 0.05)
    counts[3] = factor * (1 + np.arange(side) % 3)
    return counts


MATRICES = {
    "tall": lambda side: random_counts(2 * side, side, 0.05),
    "wide": lambda side: random_counts(side, 2 * side, 0.05),
    "rank 50": lambda side: with_rank(50, side),
    "each value 20 times": lambda side: np.kron(np.eye(20), random_counts(side // 20, side // 20)),
    "each value 40 times": lambda side: np.kron(np.eye(40), random_counts(side // 40, side // 40)),
    "a plateau under a peak": lambda side: np.diag(np.r_[9, 8, 7, [5] * 35, np.linspace(4.9, 1, side - 38)]),
    "all values equal": lambda side: 3 * np.eye(side),
    "flat": lambda side: np.diag(np.linspace(1000, 990, side)),
    "geometric": lambda side: np.diag(np.maximum(1e5 * 0.8 ** np.arange(side), 1e-3)),
    "a long document": lambda side: with_giant(side, 20),
    "a giant document": lambda side: with_giant(side, 3000),
}


def decompose(engine, counts, **options):
    results = Results()
    results.update(
        lsa.LsaTrainer(engine, training_set(engine, counts), LsaSettings.of({"weighting": "count", **options})).results(
            results
        )
    )
    return results


@SIDES
@pytest.mark.parametrize("name", MATRICES)
def test_the_decomposition_equals_lapacks(engine, name, side):
    counts = MATRICES[name](side)
    exact, found = np.linalg.svd(counts, compute_uv=False), decompose(engine, counts, dim=45, singular_power=0)
    terms, documents = found["word_vectors"].astype(float), found["doc_vectors"]
    assert_allclose(found["singular_values"], exact[:45], rtol=1e-4)
    assert_allclose(terms.T @ terms, np.eye(45), atol=1e-4)
    assert_allclose(np.linalg.norm(counts @ terms, axis=0), exact[:45], rtol=1e-3)
    assert_allclose(documents, counts @ terms, atol=1e-6 * exact[0])
    assert found["explained"] == pytest.approx(np.sum(exact[:45] ** 2) / np.sum(exact**2), rel=1e-3)


@pytest.mark.parametrize("dim", [1, 7])
def test_two_seeds_give_lapacks_vectors_with_the_same_signs(engine, dim):
    counts = random_counts(700, 620, 0.05) * (1 + 20 / np.arange(1, 621))
    _, values, right = np.linalg.svd(counts, full_matrices=False)
    terms = right[:dim].T * np.sign(right[np.arange(dim), np.abs(right[:dim]).argmax(1)])
    for seed in (1, 2):
        found = decompose(engine, counts, dim=dim, seed=seed, singular_power=0.5)
        assert_allclose(found["word_vectors"] / np.sqrt(values[:dim]), terms, atol=2e-3)


@SIDES
@pytest.mark.parametrize("rank", [1, 3, 20])
def test_dimensions_beyond_the_rank_are_refused_if_asked_for_and_dropped_if_not(engine, side, rank):
    with pytest.raises(EmbedtoolError, match=rf"--dim 30 .* {rank}$"):
        decompose(engine, with_rank(rank, side), dim=30)
    assert decompose(engine, with_rank(rank, side))["word_vectors"].shape == (side, rank)


@SIDES
def test_more_dimensions_than_words_are_refused(engine, side):
    with pytest.raises(EmbedtoolError, match=rf"--dim 1000 .* {side}$"):
        decompose(engine, random_counts(2 * side, side, 0.05), dim=1000)


def test_cooccurrences_give_the_left_singular_vectors_of_their_ppmi(cli, planted):
    cli(
        "train-lsa",
        planted / "planted.counts",
        "--matrix",
        "cooccurrence",
        "--no-spelling",
        "--dim",
        4,
        "--singular-power",
        0.5,
    )
    left, values, _ = np.linalg.svd(twins.ppmi(sparse(planted / "planted.counts/cooccurrence").toarray().astype(float)))
    vectors = np.load("planted.lsa/word_vectors.npy")
    assert_allclose(np.load("planted.lsa/singular_values.npy"), values[:4], rtol=1e-4)
    assert_allclose(vectors @ vectors.T, left[:, :4] * values[:4] @ left[:, :4].T, atol=1e-4)
