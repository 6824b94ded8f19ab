"""What all the trainers promise, through the command line."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linear_sum_assignment

import embedtool
from tests import twins
from tests.support import arrays, lines, manifest, planted_text, write

QUICK = {
    "glove": ("--dim", 7, "--iterations", 2),
    "lsa": ("--dim", 7),
    "plsa": ("--topics", 7, "--iterations", 3),
    "lda": ("--topics", 7, "--iterations", 4, "--optimize-every", 2),
}
KINDS, TOPIC_KINDS = pytest.mark.parametrize("kind", QUICK), pytest.mark.parametrize("kind", ["plsa", "lda"])
TEN_LINES = """The cat sat on the mat.
Dogs chase cats around the garden.
Stocks fell sharply on Monday.
The bank raised its rates again.
Rain is expected in the north.
She planted roses in the garden.
Investors sold their bank shares.
A storm closed the harbour.
My dog sleeps all day.
Bread needs flour, water and time.
"""


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write(tmp_path_factory.mktemp("large") / "large.txt", planted_text(4600, 10, 500, 140))


def planted_shares(model):
    """Fitted topics x planted topics: the probability that each gives to the other's words."""
    return model.topic_words @ np.eye(5)[[int(word[1]) for word in model.words]]


def perplexity(model, texts):
    """Of each text's second half, given its first."""
    halves = [(words[::2], words[1::2]) for words in map(str.split, texts)]
    rows = {word: row for row, word in enumerate(model.words)}
    predicted = model.infer(" ".join(seen) for seen, _ in halves) @ model.topic_words
    logs = [np.log(predicted[at, rows[word]]) for at, (_, rest) in enumerate(halves) for word in rest if word in rows]
    return np.exp(-np.mean(logs))


@pytest.mark.parametrize(
    ("kind", "options"), [*QUICK.items(), ("lda", ("--topics", 400, "--iterations", 2))], ids=[*QUICK, "sparse lda"]
)
def test_the_bytes_depend_on_the_seed_but_not_on_threads_or_on_counting_first(cli, large, kind, options):
    command = f"train-{kind}", *options
    cli("count", large, "--window", 1)
    for threads in (1, 7):
        cli(*command, "large.counts", "--threads", threads, "-o", threads)
    cli(*command, large, *(("--window", 1) if kind == "glove" else ()), "--threads", 2, "-o", "text")
    cli(*command, "large.counts", "--seed", 1, "-o", "seeded")
    assert kind == "lsa" or manifest("1")["summary"]["blocks"] >= 4
    assert arrays("1") == arrays("7") == arrays("text")
    assert arrays("1")["word_vectors.npy"] != arrays("seeded")["word_vectors.npy"]


@KINDS
def test_empty_documents_keep_their_rows_and_change_nothing_else(cli, kind):
    text = planted_text(80)
    for name, content in (("dense", text), ("gaps", "\n" + text.replace("\n", "\n\n"))):
        cli(f"train-{kind}", write(f"{name}.txt", content), *QUICK[kind], "-o", name)
    assert arrays("dense")["word_vectors.npy"] == arrays("gaps")["word_vectors.npy"]
    if kind != "glove":
        dense, gaps = embedtool.load("dense"), embedtool.load("gaps")
        assert_array_equal(gaps.doc_vectors[1::2], dense.doc_vectors)
        assert_allclose(gaps.doc_vectors[::2].sum(1), kind != "lsa", rtol=1e-5)
        assert gaps.summary["empty_documents"] == 81
        scores = [[hit.score for hit in model.search("t1w1 t1w4", top=5)] for model in (dense, gaps)]
        assert_allclose(*scores, rtol=1e-5)


@KINDS
@pytest.mark.parametrize(
    "text",
    [TEN_LINES, "Bread needs flour, water and time.\n", "echo echo\n"],
    ids=["ten lines", "one line", "one word"],
)
def test_defaults_give_a_result_on_a_tiny_file(cli, kind, text):
    cli(f"train-{kind}", write("tiny.txt", text), "-o", "model")
    assert all(np.isfinite(np.load(path)).all() for path in Path("model").rglob("*.npy"))
    model = embedtool.load("model")
    assert model.word_vectors.any()
    assert np.isfinite(model.infer(text)).all()


@pytest.mark.parametrize("kind", ["lsa", "plsa", "lda"])
def test_one_enormous_line_is_told_how_to_become_documents(cli, kind):
    write("line.txt", planted_text().replace("\n", " "))
    assert "--split-every" in cli(f"train-{kind}", "line.txt", status=1).err
    cli(f"train-{kind}", "line.txt", *QUICK[kind], "--split-every", 60)
    assert len(lines(f"line.{kind}/doc_ids.txt")) == 300


@TOPIC_KINDS
def test_five_planted_topics_fitted_with_1_5_and_50(cli, planted, kind):
    for count in (1, 50):
        cli(f"train-{kind}", planted / "planted.counts", "--topics", count, "-o", count)
    one, five, fifty = map(embedtool.load, ("1", planted / f"planted.{kind}", "50"))
    smoothed = np.load("1/word_counts.npy") + one.summary.get("beta", 0)
    assert_allclose(one.topic_words[0], twins.rows_to_one(smoothed), rtol=1e-4)
    assert planted_shares(five).max(0).min() > 0.95
    assert (five.summary["dead_topics"], five.summary["duplicate_topics"]) == ([], [])
    assert planted_shares(fifty).max(0).min() > 0.9
    held_out = planted_text(50, seed=1).splitlines()
    assert perplexity(five, held_out) < 0.6 * perplexity(one, held_out)
    assert perplexity(fifty, held_out) < perplexity(one, held_out)


def test_plsa_finds_the_planted_topics_in_cooccurrences(cli, planted):
    cli("train-plsa", planted / "planted.counts", "--matrix", "cooccurrence", "--topics", 5)
    model = embedtool.load("planted.plsa")
    assert planted_shares(model).max(0).min() > 0.7
    assert not model.has_documents


@TOPIC_KINDS
def test_dead_and_duplicate_topics_are_reported(cli, kind):
    warning = cli(f"train-{kind}", write("short.txt", planted_text(50, length=8)), "--topics", 200, "--quiet").err
    model = embedtool.load(f"short.{kind}")
    dead, duplicates = model.summary["dead_topics"], model.summary["duplicate_topics"]
    assert f"{len(dead)} are dead" in warning
    assert f"{len(duplicates)} duplicate" in warning
    assert len(dead) + len(duplicates) > 100
    directions = twins.unit_rows(model.topic_words)
    assert all(directions[topic] @ directions[other] > 0.9 for topic, other in duplicates)


@pytest.fixture
def grown(cli):
    """The planted corpus with a tenth more documents, which bring new words and change the order of the old."""
    return write("grown.txt", planted_text() + planted_text(30, topics=2, words=45, seed=1))


def on_common_words(old, new, values):
    common = sorted(set(old.words) & set(new.words))
    return [values(model)[[model.words.index(word) for word in common]] for model in (old, new)]


@pytest.mark.parametrize(("earlier", "kind"), [("plsa", "plsa"), ("lda", "lda"), ("plsa", "lda"), ("lda", "plsa")])
def test_init_from_keeps_topic_numbers_and_needs_a_third_of_the_iterations(cli, planted, grown, earlier, kind):
    cli(f"train-{kind}", grown, "--topics", 5, "-o", "fresh")
    fresh, start = embedtool.load("fresh"), planted / f"planted.{earlier}"
    cli(f"train-{kind}", grown, "--init-from", start, "--iterations", fresh.summary["iterations"] // 3, "--seed", 5)
    old, new = embedtool.load(start), embedtool.load(f"grown.{kind}")
    before, after = on_common_words(old, new, lambda model: model.topic_words.T)
    assert linear_sum_assignment(before.T @ after, maximize=True)[1].tolist() == [0, 1, 2, 3, 4]
    held_out = planted_text(50, seed=2).splitlines()
    assert perplexity(new, held_out) < 1.02 * perplexity(fresh, held_out)


def test_init_from_keeps_glove_vectors_comparable_and_needs_a_third_of_the_iterations(cli, planted, grown):
    cli("train-glove", grown, "--dim", 8, "-o", "fresh")
    fresh, start = embedtool.load("fresh"), planted / "planted.glove"
    cli("train-glove", grown, "--init-from", start, "--iterations", fresh.summary["iterations"] // 3, "--seed", 5)
    old, new = embedtool.load(start), embedtool.load("grown.glove")
    before, after = on_common_words(old, new, lambda model: twins.unit_rows(model.word_vectors))
    assert (before * after).sum(1).mean() > 0.9
    assert new.summary["cost"] < 1.05 * fresh.summary["cost"]


def test_init_from_refuses_a_model_that_does_not_fit(cli, planted):
    counts, start = planted / "planted.counts", planted / "planted.lda"
    assert "--topics 5, not 6" in cli("train-lda", counts, "--init-from", start, "--topics", 6, status=2).err
    assert "--init-from" in cli("train-glove", counts, "--init-from", start, status=1).err
    assert "no word in common" in cli("train-lda", write("other.txt", TEN_LINES), "--init-from", start, status=1).err
