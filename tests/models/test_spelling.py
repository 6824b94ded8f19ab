from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import embedtool
from embedtool.models.glove import objective
from embedtool.models.spelling import ngrams, regression, training
from tests import twins
from tests.support import arrays, manifest, planted_text, write

COMMANDS = {"glove": ["train-glove"], "ppmi": ["train-lsa", "--matrix", "cooccurrence"]}


def substrings(word):
    marked = f"<{word[: ngrams.MOST_LETTERS]}>"
    return [marked[at : at + size] for at in range(len(marked)) for size in range(3, 7) if at + size <= len(marked)]


@given(st.lists(st.text("abé語😀", max_size=45), max_size=8))
def test_equal_ngrams_and_no_others_have_equal_hashes(words):
    owners, hashes = ngrams.hashes(words)
    expected = [(at, ngram) for at, word in enumerate(words) for ngram in substrings(word)]
    assert owners.tolist() == [at for at, _ in expected]
    pairs = {(ngram, key) for (_, ngram), key in zip(expected, hashes.tolist(), strict=True)}
    assert len(pairs) == len({ngram for ngram, _ in pairs}) == len({key for _, key in pairs})


def test_the_hashes_are_those_that_stored_models_hold():
    assert ngrams.hashes(["añ"])[1].tolist() == [1287223445, 1860450584, 3699649254]


def test_the_regression_converges_to_the_exact_solution(monkeypatch):
    monkeypatch.setattr(regression, "STEPS", 40)
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abc"), 6)) for _ in range(60)]
    features = ngrams.features(words, np.unique(ngrams.hashes(words[:40])[1]))
    targets, weights = random.normal(size=(60, 5)).astype(np.float32), random.uniform(0.1, 1, 60).astype(np.float32)
    dense = features.to_scipy().toarray()
    normal = dense.T * weights @ dense + regression.PENALTY * np.eye(features.columns)
    exact = np.linalg.solve(normal, dense.T * weights @ targets)
    assert_allclose(regression.solve(features, targets, weights), exact, atol=1e-4)
    codes, scales = regression.solve_in_bytes(features, targets, weights)
    assert_allclose(codes * scales, exact, atol=np.abs(exact).max() / 250)


@pytest.mark.parametrize("kind", COMMANDS)
def test_an_unseen_word_lands_among_those_spelt_like_it(cli, planted, kind):
    cli(*COMMANDS[kind], planted / "planted.counts", "--dim", 8, "-o", "model")
    for topic in range(5):
        finished = cli("similar", "model", f"T{topic}w12x", "--top", 5)
        assert [row["word"][:2] for row in finished.table] == [f"t{topic}"] * 5
        assert f"from spelling alone; did you mean t{topic}w12" in finished.err
    assert not cli("similar", "model", "t0w12").err
    assert "does not know the word qqq" in cli("similar", "model", "qqq", status=1).err

    write("pairs.tsv", "t0w1x\tt0w2\t9\nt1w1x\tt1w3x\t8\nt0w1x\tt1w3x\t1\nqqq\tt0w1\t5\n")
    (scores,) = cli("evaluate", "model", "--similarity", "pairs.tsv").table
    assert float(scores["similarity_coverage"]) == 0.75
    assert float(scores["similarity"]) >= 0.5


@pytest.mark.parametrize("kind", COMMANDS)
def test_spelling_adds_at_most_half_and_keeps_lengths(cli, kind):
    write("corpus.txt", planted_text(200, words=200))
    cli(*COMMANDS[kind], "corpus.txt", "--dim", 8, "-o", "with")
    cli(*COMMANDS[kind], "corpus.txt", "--dim", 8, "-o", "without", "--no-spelling")
    sizes = [sum(path.stat().st_size for path in Path(name).iterdir()) for name in ("with", "without")]
    assert sizes[1] < sizes[0] <= 1.5 * sizes[1]
    blended, plain = np.load("with/word_vectors.npy"), np.load("without/word_vectors.npy")
    assert_allclose(np.linalg.norm(blended, axis=1), np.linalg.norm(plain, axis=1), rtol=1e-5)
    cosines = (twins.unit_rows(blended) * twins.unit_rows(plain)).sum(1)
    assert cosines[-100:].mean() < cosines[:100].mean() < 1  # the rare words move most
    assert "does not know" in cli("similar", "without", "t0w12x", status=1).err


def test_arbitrary_codes_keep_their_vectors(cli):
    text, random = planted_text(300, words=200), np.random.default_rng(0)
    codes = {word: f"item{random.integers(10**6)}" for word in sorted(set(text.split()))}
    write("corpus.txt", "\n".join(" ".join(map(codes.get, line.split())) for line in text.splitlines()))
    assert "not blended" in cli("train-glove", "corpus.txt", "--dim", 8, "-o", "with").err
    cli("train-glove", "corpus.txt", "--dim", 8, "-o", "without", "--no-spelling")
    assert_allclose(np.load("with/word_vectors.npy"), np.load("without/word_vectors.npy"), rtol=1e-5)


def test_a_dropped_word_leaves_no_trace(cli):
    for name, secret in (("first", "zanzibar zanzibars"), ("second", "quixotic quixotics")):
        cli("train-glove", write(f"{name}.txt", f"{planted_text(60)}{secret}\n"), "--dim", 8, "--min-count", 5)
    assert arrays("first.glove") == arrays("second.glove")
    assert manifest("first.glove")["summary"]["ngrams"] > 0


def test_words_past_the_examples_are_blended_too(cli, planted, monkeypatch):
    monkeypatch.setattr(training, "_MOST_EXAMPLES", 100)
    monkeypatch.setattr(training, "_WORDS_PER_TASK", 16)
    cli("train-glove", planted / "planted.counts", "--dim", 8, "-o", "with")
    cli("train-glove", planted / "planted.counts", "--dim", 8, "-o", "without", "--no-spelling")
    assert (np.load("with/word_vectors.npy") != np.load("without/word_vectors.npy")).any(1)[100:].all()


def test_a_text_is_the_mean_of_its_known_and_unseen_words(planted):
    model = embedtool.load(planted / "planted.glove").fitted
    texts = ["t0w1 t1w12x t1w12x qqq t2w5y", "t3w1x", "qqq", "", "t0w1"]
    known, twice, once, alone = model.word_space.lookup(["t0w1", "t1w12x", "t2w5y", "t3w1x"])
    weight = 1e-3 / (1e-3 + model.count_of("t0w1") / model.word_counts.sum())
    expected = [(weight * known + 2 * twice + once) / (weight + 3), alone, 0 * known, 0 * known, known]
    assert_allclose(model.embed(texts), expected, atol=1e-6)
    assert np.array_equal(model.embed(texts), np.vstack([model.embed([text]) for text in texts]))


def test_the_command_infers_what_python_does(cli, planted):
    texts = ["t0w1 t2w5y t1w12x t1w12x qqq", "t3w1x", "qqq", "t0w1"]
    cli("infer", planted / "planted.glove", write("new.txt", "\n".join(texts)), "-o", "new")
    model = embedtool.load(planted / "planted.glove")
    assert np.array_equal(np.load("new/doc_vectors.npy"), model.infer(texts))
    assert_allclose(model.vectors(texts[1:]), model.infer(texts[1:]), atol=1e-6)
    assert model.vectors([]).shape == (0, 8)


@pytest.mark.parametrize("kind", COMMANDS)
def test_threads_and_memory_change_no_byte(cli, planted, monkeypatch, kind):
    monkeypatch.setattr(objective, "_FEWEST_SAMPLED", 0)
    monkeypatch.setattr(training, "_WORDS_PER_TASK", 64)
    command = *COMMANDS[kind], planted / "planted.counts", "--dim", 20
    cli(*command, "--threads", 1, "--memory", "250M", "-o", "small")
    cli(*command, "--threads", 5, "-o", "large")
    assert arrays("small") == arrays("large")
