"""train-lda --seed-words."""

import numpy as np
import pytest

import embedtool
from tests.support import arrays, manifest, planted_text, write

SEEDS = "fourth: [T3W1, t3w2]\nno: t0w0, t0w5\n"


def train(cli, seeds, *options, status=0):
    corpus = write("planted.txt", planted_text())
    return cli("train-lda", corpus, "--seed-words", write("seeds.yaml", seeds), *options, status=status).err


@pytest.mark.parametrize(
    "options",
    [("--topics", 5), ("--topics", 5, "--start", "random"), ("--topics", 240, "--iterations", 30)],
    ids=["clusters", "random", "sparse"],
)
def test_seeded_topics_come_first_and_grow_from_their_words(cli, options):
    train(cli, SEEDS, *options)
    model = embedtool.load("planted.lda")
    assert model.summary["topic_names"] == ["fourth", "no"]
    for topic, planted in enumerate(("t3", "t0")):
        assert model.topic_words[topic, [word.startswith(planted) for word in model.words]].sum() > 0.9
    assert (np.diff(np.load("planted.lda/topic_shares.npy")[2:]) <= 0).all()
    assert np.load("planted.lda/word_topic_counts/data.npy").sum() == model.summary["tokens_kept"]


def test_the_default_filters_spare_a_seed_but_not_a_stop_word(cli):
    corpus = write("common.txt", planted_text().replace("\n", " the health 1945\n"))
    train = (
        "train-lda",
        corpus,
        "--seed-words",
        write("seeds.yaml", "care: [the health, 1945, t0w1]"),
        "--iterations",
        2,
    )
    cli(*train)
    assert sorted(manifest("common.lda")["settings"]["seeds"][0][1:]) == ["1945", "health", "t0w1"]
    assert "health" in cli(*train, "--max-doc-share", 0.9).err


def test_a_topic_that_loses_its_seeds_is_named(cli):
    assert "has only" not in train(cli, SEEDS, "--topics", 5)
    assert "mixed has only" in train(cli, "mixed: [t0w1, t1w1, t2w1, t3w1, t4w1]", "--topics", 6)


def test_unknown_seeds_are_named_and_change_nothing(cli):
    assert "unicorn" in train(cli, "one: [t1w1, unicorn, '?']", "--iterations", 2, "-o", "with")
    train(cli, "\N{BYTE ORDER MARK}one:\r\n  - t1w1\r\n", "--iterations", 2, "-o", "without")
    assert arrays("with") == arrays("without")
    assert manifest("with")["settings"]["seeds"] == [["one", "t1w1"]]


@pytest.mark.parametrize(
    ("seeds", "status", "message"),
    [
        ("one: [t1w1]\nmyth: [unicorn]", 1, "myth has no seed word"),
        ("one: []", 1, "is empty"),
        ("", 2, "name: [word, word]"),
        ("- t1w1", 2, "name: [word, word]"),
        ("one: {a: b}", 2, "'one' must have the form"),
        ("one: [t1w1]\none: [t2w1]", 2, "line 2: one is given twice"),
        ("one: [t1w1", 2, "is not YAML"),
        ("a: t1w1\nb: t2w1\nc: t3w1", 2, "--topics is 2"),
    ],
)
def test_seeds_that_cannot_work_are_refused(cli, seeds, status, message):
    assert message in train(cli, seeds, "--topics", 2, status=status)
