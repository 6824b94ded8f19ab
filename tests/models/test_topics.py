import json

import numpy as np
import pytest

import embedtool
from tests.support import planted_text, write


def described(cli, *arguments):
    return json.loads(cli("topics", *arguments, "--json").out)


def leading(names, scores, top):
    return [names[row] for row in np.argsort(-scores, kind="stable")[:top]]


@pytest.mark.parametrize("kind", ["plsa", "lda"])
def test_topics_come_by_size_with_their_likeliest_words_and_documents(cli, planted, kind):
    model = embedtool.load(planted / f"planted.{kind}")
    rows = described(cli, planted / f"planted.{kind}", "--top", 4, "--documents", 3)
    shares = [row["share"] for row in rows]
    assert [row["topic"] for row in rows] == [0, 1, 2, 3, 4]
    assert shares == sorted(shares, reverse=True)
    assert shares == pytest.approx(np.average(model.doc_vectors, 0, model.doc_lengths), abs=0.01)
    assert [row["words"] for row in rows] == [leading(model.words, topic, 4) for topic in model.topic_words]
    assert [row["documents"] for row in rows] == [leading(model.doc_ids, mix, 3) for mix in model.doc_vectors.T]


def test_distinctive_words_push_down_a_word_that_every_topic_has(cli):
    write("corpus.txt", planted_text().replace("\n", " common" * 12 + "\n"))
    cli("train-plsa", "corpus.txt", "--topics", 5, "--max-doc-share", 1)
    assert {row["words"][0] for row in described(cli, "corpus.plsa")} == {"common"}
    assert "common" not in {row["words"][0] for row in described(cli, "corpus.plsa", "--distinctive")}


def test_an_empty_document_is_no_topics_example(cli):
    cli("train-lda", write("corpus.txt", "\n" + planted_text(20)), "--topics", 3, "--iterations", 5)
    filled = set(embedtool.load("corpus.lda").doc_ids[1:])
    assert [set(row["documents"]) for row in described(cli, "corpus.lda", "--documents", 99)] == [filled] * 3


def test_lsa_shows_both_ends_of_each_dimension(cli, planted):
    model, rows = embedtool.load(planted / "planted.lsa"), described(cli, planted / "planted.lsa", "--top", 3)
    assert sum(row["share"] for row in rows) == pytest.approx(model.summary["explained"], abs=1e-3)
    assert rows[0]["opposite_words"] == []
    for row, column in zip(rows[1:], model.word_vectors.T[1:], strict=True):
        assert (row["words"], row["opposite_words"]) == (
            leading(model.words, column, 3),
            leading(model.words, -column, 3),
        )


def test_glove_has_no_topics(cli, planted):
    assert "planted.glove" in cli("topics", planted / "planted.glove", status=1).err
