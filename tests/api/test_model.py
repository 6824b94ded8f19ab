"""The Python interface."""

import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import embedtool
from tests.support import lines, planted_text, write


def answers(model, number=0):
    word = f"t{number % 5}w{number % 7}"
    text = f"{word} t1w2 " + " ".join(f"{word}{'!' * n} novel{number}x{n}ing" for n in range(20))
    return model.similar(word), model.infer(text).tolist(), model.search(text), model.search(like=model.doc_ids[number])


@pytest.mark.parametrize("kind", ["glove", "lsa", "plsa", "lda"])
def test_a_model_gives_its_words_and_read_only_mapped_vectors(planted, kind):
    folder = planted / f"planted.{kind}"
    model = embedtool.load(str(folder))
    assert (model.kind, model.words) == (kind, lines(folder / "vocab.txt"))
    assert_array_equal(model.word_vectors, np.load(folder / "word_vectors.npy"), strict=True)
    assert not model.word_vectors.flags.writeable
    assert not model.word_vectors.flags.owndata
    for texts, rows in (("t0w1\nt0w2", 1), (iter(["t0w1", "", "a\nb"]), 3), ([], 0)):
        vectors = model.infer(texts)
        assert (vectors.shape, vectors.dtype) == ((rows, model.dimensions), np.float32)


def test_the_commands_give_the_same_answers(cli, planted):
    folder = planted / "planted.lsa"
    model = embedtool.load(folder)
    assert [row["word"] for row in cli("similar", folder, "t0w1").table] == [word for word, _ in model.similar("t0w1")]
    assert [row["doc_id"] for row in cli("search", folder, "t0w1").table] == [name for name, _ in model.search("t0w1")]


def test_what_a_model_cannot_do_is_an_error_with_the_cause(planted, tmp_path):
    glove, lsa = (embedtool.load(planted / f"planted.{kind}") for kind in ("glove", "lsa"))
    for call, error, cause in [
        (lambda: embedtool.load(tmp_path / "absent"), embedtool.EmbedtoolError, "absent"),
        (lambda: embedtool.load(planted / "planted.counts"), embedtool.EmbedtoolError, "counts"),
        (lambda: glove.search("t0w1"), embedtool.EmbedtoolError, "without documents"),
        (lambda: lsa.topic_words, embedtool.EmbedtoolError, "without topics"),
        (lambda: lsa.search(""), embedtool.EmbedtoolError, "no word"),
        (lambda: lsa.search("t0w1", like="1"), TypeError, "either"),
        (lambda: lsa.search("t0w1", latent_weight=2), ValueError, "latent_weight"),
        (lambda: lsa.similar("t0w1", top=0), ValueError, "top"),
    ]:
        with pytest.raises(error, match=cause):
            call()


@pytest.fixture
def restless():
    """Makes threads take turns as often as they can."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("command", [["train-lsa", "--dim", 5], ["train-lda", "--topics", 5, "--iterations", 20]])
def test_threads_can_share_a_model_from_its_first_use(cli, planted, restless, command):
    cli(*command, planted / "planted.txt", "--stem", "english", "-o", "model")
    alone, shared = embedtool.load("model"), embedtool.load("model")
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(answers, [shared] * 36, range(36)))
    assert found == [answers(alone, number) for number in range(36)]


def test_a_model_outlives_its_folder_even_if_nothing_was_read_yet(cli, planted):
    cli("train-lsa", planted / "planted.counts", "--dim", 5, "-o", "model")
    expected, untouched = answers(embedtool.load("model")), embedtool.load("model")
    cli("train-lsa", write("other.txt", planted_text(50, seed=1)), "--dim", 4, "-o", "model")
    assert embedtool.load("model").dimensions == 4
    shutil.rmtree("model")
    assert answers(untouched) == expected


def test_loading_while_the_folder_is_replaced_gives_one_version_or_the_other(cli):
    commands = [
        ("train-lsa", write(f"{n}.txt", planted_text(50 + n, seed=n)), "--dim", 4 + n, "-o", "model") for n in (0, 1)
    ]
    versions, finished = [], threading.Event()
    for command in commands:
        cli(*command)
        versions.append(answers(embedtool.load("model")))

    def serve():
        seen = set()
        while not finished.is_set():
            seen.add(versions.index(answers(embedtool.load("model"))))
        return seen | {versions.index(answers(embedtool.load("model")))}

    with ThreadPoolExecutor(1) as pool:
        server = pool.submit(serve)
        try:
            for command in commands * 3:
                cli(*command)
        finally:
            finished.set()
    assert 1 in server.result()
