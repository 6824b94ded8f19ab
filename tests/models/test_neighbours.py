import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import embedtool
from embedtool.linalg.ranking import best
from tests import twins


@given(st.lists(st.sampled_from([-np.inf, -1, 0, 0.5, 2]), max_size=20), st.integers(1, 25))
def test_ranking_is_a_stable_sort_without_the_excluded(scores, top):
    ranked = sorted((at for at, score in enumerate(scores) if score > -np.inf), key=lambda at: -scores[at])
    assert best(np.array(scores, float), top).tolist() == ranked[:top]


@pytest.mark.parametrize("kind", ["glove", "lsa", "plsa", "lda"])
def test_a_words_neighbours_are_of_its_own_topic(cli, planted, kind):
    for topic in range(5):
        table = cli("similar", planted / f"planted.{kind}", f"T{topic}W1", "--top", 5).table
        assert [row["word"][:2] for row in table] == [f"t{topic}"] * 5
        assert f"t{topic}w1" not in [row["word"] for row in table]


def test_an_analogy_ranks_every_other_word_by_its_cosine_with_a_sum_of_unit_vectors(cli, planted):
    model = embedtool.load(planted / "planted.glove")
    unit = dict(zip(model.words, twins.unit_rows(model.word_vectors), strict=True))
    target = twins.unit_rows(unit.pop("t0w1") + unit.pop("t1w2") - unit.pop("t0w2"))
    finished = cli("similar", planted / "planted.glove", "t0w1", "t1w2", "--minus", "t0w2", "--top", 999, "--json")
    found = {row["word"]: row["score"] for row in json.loads(finished.out)}
    assert found == pytest.approx({word: vector @ target for word, vector in unit.items()}, abs=1e-4)
    assert list(found.values()) == sorted(found.values(), reverse=True)


def test_an_unknown_word_gets_close_spellings(cli, planted):
    error = cli("similar", planted / "planted.lsa", "t3w12x", status=1).err
    assert "t3w12x; did you mean t3w12" in error


def test_words_that_cancel_out_are_refused(cli, planted):
    for word in ("t0w1", "t1w2", "t2w3", "t3w4"):
        assert "zeros" in cli("similar", planted / "planted.glove", word, "--minus", word, status=1).err


@pytest.mark.parametrize("kind", ["glove", "lda"])
def test_a_quoted_phrase_means_its_words(cli, planted, kind):
    model = planted / f"planted.{kind}"
    assert cli("similar", model, "T0w1, t1w2").out == cli("similar", model, "t0w1", "t1w2").out
    loaded = embedtool.load(model)
    phrase, first, second, nothing = loaded.fitted.word_space.lookup(["t0w1 t1w2", "t0w1", "t1w2", "?"])
    assert phrase == pytest.approx((first + second) / 2)
    assert not nothing.any()


def test_each_neighbour_has_its_count(cli, planted):
    tokens = (planted / "planted.txt").read_text().split()
    table = cli("similar", planted / "planted.glove", "t0w1").table
    assert [int(row["count"]) for row in table] == [tokens.count(row["word"]) for row in table]
