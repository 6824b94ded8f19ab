import numpy as np
import pytest

import embedtool
from embedtool.errors import EmbedtoolError
from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import Workspace
from embedtool.study.word_change import changed_words, score_changes
from tests.support import planted_text

SWAPS = {"t0w3": "t1w3", "t2w9": "t4w20"}
SWAPS |= {second: first for first, second in SWAPS.items()}


def trained(lines, dim=8, **options):
    return embedtool.train_glove(lines, dim=dim, iterations=15, **options).fitted


@pytest.fixture(scope="module")
def halves():
    lines = planted_text(1200, words=120).splitlines()
    return trained(lines[::2]), lines[1::2]


@pytest.mark.parametrize("dim", [8, 12])
def test_swapped_words_lead_with_their_counts_and_neighbours(halves, tmp_path, dim):
    first, lines = halves
    second = trained([" ".join(SWAPS.get(word, word) for word in line.split()) for line in lines], dim, seed=1)
    with Engine(1, Workspace(tmp_path, 2**30, 2)) as engine:
        rows = changed_words(first, second, 6, engine)
    assert {row.word for row in rows[:4]} == set(SWAPS)
    assert [row.change for row in rows] == sorted((row.change for row in rows), reverse=True)
    for row in rows[:4]:
        assert {word[:2] for word in row.first_neighbours} == {row.word[:2]}
        assert {word[:2] for word in row.second_neighbours} == {SWAPS[row.word][:2]}
        assert row.second_count == " ".join(lines).split().count(SWAPS[row.word])


def test_between_plain_halves_change_does_not_follow_frequency_or_order(halves):
    first, second = halves[0], trained(halves[1])
    words, changes = score_changes(first, second)
    assert abs(np.corrcoef(changes, np.log([first.count_of(word) for word in words]))[0, 1]) < 0.15
    backwards = dict(zip(*score_changes(second, first), strict=True))
    assert [backwards[word] for word in words] == pytest.approx(changes, abs=0.01)


def test_a_model_does_not_differ_from_itself(halves):
    assert np.abs(score_changes(halves[0], halves[0])[1]).max() < 0.1


def test_models_with_no_words_in_common_are_refused(halves):
    other = trained([line.replace("w", "x") for line in halves[1][:50]])
    with pytest.raises(EmbedtoolError, match="share 0 words"):
        score_changes(halves[0], other)
