import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import embedtool
from tests.support import lines, manifest, planted_text, write

KINDS = pytest.mark.parametrize("kind", ["glove", "lsa", "plsa", "lda"])


@pytest.mark.parametrize("weighting", ["count", "tfidf", "log-entropy", "ppmi"])
@pytest.mark.parametrize("power", [0, 1.5])
def test_training_documents_get_their_stored_lsa_vectors(cli, weighting, power):
    write("corpus.txt", planted_text(60) + "\nThe T0W1s, and the unheard-of t0w2.\n")
    cli("train-lsa", "corpus.txt", "--dim", 7, "--weighting", weighting, "--singular-power", power, "--stem", "english")
    cli("infer", "corpus.lsa", "corpus.txt", "-o", "new")
    assert_allclose(np.load("new/doc_vectors.npy"), np.load("corpus.lsa/doc_vectors.npy"), rtol=1e-4, atol=1e-5)
    assert lines("new/doc_ids.txt") == lines("corpus.lsa/doc_ids.txt")


@pytest.mark.parametrize("kind", ["plsa", "lda"])
def test_training_documents_get_nearly_their_stored_topic_shares(planted, kind):
    model = embedtool.load(planted / f"planted.{kind}")
    assert_allclose(model.infer(lines(planted / "planted.txt")), model.doc_vectors, atol=0.03)


@KINDS
def test_a_vector_does_not_depend_on_the_other_documents_or_on_who_asks(cli, planted, kind):
    texts, model = planted_text(30, seed=3).splitlines(), embedtool.load(planted / f"planted.{kind}")
    together = model.infer(texts)
    assert_array_equal(together, np.vstack([model.infer(text) for text in texts]))
    cli("infer", planted / f"planted.{kind}", write("new.txt", "\n".join(texts[::-1])), "-o", "new", "--threads", 3)
    assert_array_equal(np.load("new/doc_vectors.npy")[::-1], together)


@KINDS
def test_blank_and_unknown_documents_get_finite_rows_and_are_counted(cli, planted, kind):
    finished = cli("infer", planted / f"planted.{kind}", write("new.txt", "t0w1 t0w2 t0w3\n\nzebra\n"), "-o", "new")
    vectors, summary = np.load("new/doc_vectors.npy"), manifest("new")["summary"]
    assert_allclose(np.abs(vectors[1:]).sum(1), [kind in ("plsa", "lda")] * 2, rtol=1e-5)
    assert (summary["empty_documents"], summary["unknown_rate"]) == (2, 0.25)
    assert "25.0%" in finished.err


@pytest.mark.parametrize("command", [["train-glove"], ["train-lsa", "--matrix", "cooccurrence"]])
def test_a_model_of_words_gives_their_mean_with_frequent_ones_counting_less(cli, planted, command):
    cli(*command, planted / "planted.counts", "--dim", 7, "-o", "model")
    model, counts = embedtool.load("model"), np.load("model/word_counts.npy")
    rows = [0, 0, 20, len(counts) - 1]
    expected = np.average(model.word_vectors[rows], 0, 1e-3 / (1e-3 + counts[rows] / counts.sum()))
    assert_allclose(model.infer(" ".join(model.words[row] for row in rows) + " zebra")[0], expected, atol=1e-6)
