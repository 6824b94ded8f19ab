import itertools
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from embedtool.evaluation import coherence, completion, words
from embedtool.runtime.matrix import Matrix
from tests.support import lines, planted_text, write


def scores(cli, *arguments, **options):
    return json.loads(cli("evaluate", *arguments, "--json", **options).out)


def plain_perplexity(topic_words, documents):
    topics, size = topic_words.shape
    smooth, logs = 0.9999 * topic_words.T.astype(float) + 1e-4 / size, []
    for document in documents:
        mix = np.full(topics, 1 / topics)
        for _ in range(50):
            posterior = smooth[document[::2]] * mix
            mix = (posterior / posterior.sum(1, keepdims=True)).sum(0) + 1 / topics
            mix /= mix.sum()
        logs += list(np.log(smooth[document[1::2]] @ mix))
    return math.exp(-np.mean(logs))


def plain_npmi(top, documents):
    def share(*wanted):
        return np.mean([set(wanted) <= set(document) for document in documents])

    def pair(a, b):
        both = share(a, b)
        return {0: -1, 1: 1}.get(both) or math.log(both / share(a) / share(b)) / -math.log(both)

    return np.mean([pair(a, b) for a, b in itertools.combinations(top, 2)])


@pytest.mark.parametrize("options", [[], ["--keep-case"]])
def test_similarity_and_analogies_agree_with_gensim(cli, monkeypatch, options):
    from gensim.models import KeyedVectors

    monkeypatch.setattr(words, "_BLOCK_CELLS", 1)
    write("text.txt", planted_text() + planted_text(100, seed=1).upper())
    cli("train-lsa", "text.txt", "--dim", 12, *options)
    vocabulary, random = lines("text.lsa/vocab.txt"), np.random.default_rng(0)
    peer = KeyedVectors(12)
    peer.add_vectors(vocabulary, np.load("text.lsa/word_vectors.npy"))
    common = [word for word in vocabulary[:170] if word.islower()]
    pairs = [(*random.choice([*common, "absent"], 2, replace=False), random.integers(5)) for _ in range(300)]
    write("pairs.tsv", "".join(f"{a.title()}\t{b}\t{rating}\n" for a, b, rating in pairs))
    questions = [random.choice(common, 3, replace=False).tolist() for _ in range(200)]
    for question in questions:
        question.append(peer.most_similar(question[1:], question[:1], topn=2)[random.integers(2)][0])
    write("questions.txt", ": all\n" + "".join(" ".join(question).title() + "\n" for question in questions))

    [row] = scores(cli, "text.lsa", "--similarity", "pairs.tsv", "--analogies", "questions.txt", "--analogy-words", 150)
    _, spearman, unknown = peer.evaluate_word_pairs("pairs.tsv")
    accuracy, sections = peer.evaluate_word_analogies("questions.txt", restrict_vocab=150)
    asked = len(sections[0]["correct"] + sections[0]["incorrect"])
    assert (row["similarity"], row["similarity_coverage"]) == pytest.approx((spearman[0], 1 - unknown / 100), abs=1e-4)
    assert 0.2 < accuracy < 0.9
    assert (row["analogies"], row["analogies_coverage"]) == pytest.approx((accuracy, asked / 200))
    assert row["analogies_sections"] == [{"section": "all", "questions": 200, "known": asked, "accuracy": accuracy}]


def test_test_words_are_spelt_as_the_model_spells_them(cli):
    write("text.txt", "cats chase mice\ndogs chase cats\nmice fear dogs running\n" * 9)
    cli("train-glove", "text.txt", "--stem", "english", "--dim", 4)
    write("pairs.txt", "Cats dogs 8\nrunning mice 1\nchasing fears 3\ncats zebras 2\n")
    assert scores(cli, "text.glove", "--similarity", "pairs.txt")[0]["similarity_coverage"] == 0.75


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_held_out_scores_follow_their_definitions(cli, planted, monkeypatch, kind):
    monkeypatch.setattr(completion, "_TASK_CELLS", 64 * 200)
    model, text = (
        planted / f"planted.{kind}",
        "\nt0w0\nzebra t1w1 yak t1w2 t2w0\n" + planted_text(40, length=31, seed=5),
    )
    rows = {word: row for row, word in enumerate(lines(model / "vocab.txt"))}
    documents = [[rows[word] for word in line.split() if word in rows] for line in text.split("\n")]
    documents = [document for document in documents if len(document) > 1]
    topic_words = np.load(model / "topic_words.npy")
    top = np.argsort(-topic_words, kind="stable")[:, :10]

    [row] = scores(cli, model, "--held-out", write("held.txt", text), "--threads", 1)
    assert row["perplexity"] == pytest.approx(plain_perplexity(topic_words, documents), 1e-5)
    assert row["held_out_coverage"] == sum(map(len, documents)) / len(text.split())
    assert [topic["npmi"] for topic in row["topics"]] == pytest.approx([plain_npmi(each, documents) for each in top])
    assert row["diversity"] == pytest.approx(len(np.unique(top)) / top.size)
    assert scores(cli, model, "--held-out", "-", "--threads", 3, stdin=text.encode()) == [row]


def test_perplexity_prefers_the_planted_number_of_topics(cli, planted):
    for topics in (1, 50):
        cli("train-lda", planted / "planted.counts", "--topics", topics, "-o", f"{topics}.lda")
    text = planted_text(100, seed=9).encode()
    one, five, fifty = cli("evaluate", "1.lda", planted / "planted.lda", "50.lda", "--held-out", "-", stdin=text).table
    assert [row["dimensions"] for row in (one, five, fifty)] == ["1", "5", "50"]
    assert float(five["perplexity"]) < 0.6 * float(one["perplexity"])
    assert float(five["diversity"]) == 1 > float(fifty["diversity"])


def test_missing_top_words_are_reported_and_coherence_stays_finite(cli, planted):
    write("held.txt", "t0w0 t0w1\nt0w0 t0w2\n")
    finished = cli("evaluate", planted / "planted.lda", "--held-out", "held.txt", "--per-topic")
    assert len(finished.table) == 5
    assert all(-1 <= float(row["npmi"]) < 0 for row in finished.table)
    missing = {word for row in finished.table for word in row["missing_words"].split()}
    assert "t1w0" in missing
    assert not missing & {"t0w0", "t0w1", "t0w2"}
    assert "missing from the text" in finished.err


def test_coherence_comes_from_the_index_without_held_out_text(cli, planted):
    [indexed] = scores(cli, "-", stdin=str(planted / "planted.lda").encode())
    [read] = scores(cli, planted / "planted.lda", "--held-out", planted / "planted.txt")
    assert indexed["topics"] == read["topics"]
    assert indexed["npmi"] > 0.3
    assert "perplexity" not in indexed
    cli("train-plsa", planted / "planted.counts", "--topics", 2, "--no-index")
    finished = cli("evaluate", "planted.plsa")
    assert "npmi" not in finished.table[0]
    assert "--held-out" in finished.err


def test_models_with_other_vocabularies_score_as_they_do_alone(cli, planted):
    cli("train-plsa", planted / "planted.txt", "--topics", 3, "--max-vocab", 50, "-o", "few.plsa")
    cli("train-plsa", planted / "planted.txt", "--topics", 3, "--keep-case", "-o", "cased.plsa")
    models, held = ["few.plsa", planted / "planted.lda", "cased.plsa"], write("held.txt", planted_text(30, seed=3))
    finished = cli("evaluate", *models, "--held-out", held, "--json")
    assert json.loads(finished.out) == [scores(cli, model, "--held-out", held)[0] for model in models]
    assert "do not compare" in finished.err
    assert "only once" in cli("evaluate", *models, "--held-out", "-", stdin=b"t0w0 t0w1", status=2).err


@given(st.lists(st.sets(st.integers(0, 5)), min_size=1, max_size=150), st.permutations(range(6)))
def test_npmi_by_bits_is_npmi_by_sets(monkeypatch, documents, order):
    monkeypatch.setattr(coherence, "_TASK_BITS", 1)
    counts = Matrix.from_scipy(csr_array([[float(word in held) for word in range(6)] for held in documents]))
    top = np.array([order[:3], order[2:5]])
    found = coherence.count_meetings(counts, np.ones(len(documents), bool), top).npmi()
    assert found == pytest.approx([plain_npmi(each, documents) for each in top.tolist()])


def test_a_score_that_one_model_cannot_have_is_null(cli, planted):
    for name in ("one.txt", "Other-2.txt"):
        write(name, "t0w0 t0w1 9\nt0w0 t1w0 1\nt2w0 t2w1 8\n")
    tests = "--similarity", "one.txt", "--similarity", "Other-2.txt", "--held-out", planted / "planted.txt"
    glove, lda = scores(cli, planted / "planted.glove", planted / "planted.lda", *tests)
    assert list(glove) == list(lda)
    assert glove["perplexity"] is None
    assert lda["perplexity"] > 1
    assert glove["similarity_one"] == glove["similarity_other_2"] > 0


@pytest.mark.parametrize(
    ("kind", "arguments", "status", "message"),
    [
        ("glove", [], 2, "--similarity"),
        ("glove", ["--held-out", "words.txt"], 1, "pLSA or LDA"),
        ("glove", ["--similarity", "pairs.txt"], 1, "0 of the 2 pairs"),
        ("glove", ["--analogies", "words.txt"], 1, "no analogy"),
        ("glove", ["--similarity", "absent.txt"], 1, "absent.txt"),
        ("lsa", ["--queries", "words.txt"], 2, "--qrels"),
        ("lda", ["--held-out", "words.txt"], 1, "two words that it knows"),
        ("lda", ["--held-out", "empty.txt"], 1, "empty"),
        ("lda", ["--text-field", "body"], 2, "--held-out"),
        ("counts", [], 1, "kind counts"),
    ],
)
def test_what_cannot_be_scored_is_an_error(cli, planted, kind, arguments, status, message):
    for name, text in {"words.txt": "a b c d\n", "pairs.txt": "a b 1\nc d 2\n", "empty.txt": ""}.items():
        write(name, text)
    finished = cli("evaluate", planted / f"planted.{kind}", *arguments, status=status)
    assert message in finished.err
    assert not finished.out


def test_held_out_text_is_cut_as_each_models_training_text_was(cli, planted):
    for name, options in (("cut", ["--split-every", 6]), ("whole", [])):
        cli("train-lda", planted / "planted.txt", "--topics", 5, "--iterations", 10, *options, "-o", name)
    held_out = "--held-out", write("held.txt", planted_text(40, seed=7))
    cut, whole = (row["perplexity"] for row in scores(cli, "cut", "whole", *held_out))
    assert cut == scores(cli, "cut", *held_out, "--split-every", 6)[0]["perplexity"]
    assert cut != scores(cli, "cut", *held_out, "--split-every", 1000)[0]["perplexity"]
    assert whole == scores(cli, "whole", *held_out, "--split-every", 1000)[0]["perplexity"]
    assert "cut documents differently" in cli("evaluate", "cut", "whole", *held_out).err


def test_a_vocabulary_too_large_for_the_memory_is_refused(cli, planted, monkeypatch):
    monkeypatch.setattr("embedtool.jobs.evaluate._BYTES_PER_WORD", 2**20)
    assert "needs" in cli("evaluate", planted / "planted.lda", "--memory", "300M", status=1).err
