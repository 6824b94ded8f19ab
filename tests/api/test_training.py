"""Counting and training from Python."""

import inspect
import logging
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import coo_array, csr_array
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_info

import embedtool
from embedtool.cli.main import program
from tests.support import arrays, lines, planted_text, write

SIZES = {"glove": {"dim": 8}, "lsa": {"dim": 8}, "plsa": {"topics": 5}, "lda": {"topics": 5}}
TEXTS = planted_text().splitlines()


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize("kind", SIZES)
def test_python_and_the_command_write_the_same(planted, kind):
    train, expected = getattr(embedtool, f"train_{kind}"), planted / f"planted.{kind}"
    train(planted / "planted.counts", **SIZES[kind]).save("of_folder")
    assert contents("of_folder") == contents(expected)
    sources = [iter(TEXTS), pd.Series(TEXTS), embedtool.count(TEXTS), [planted / "planted.txt"]]
    for number, source in enumerate(sources):
        train(source, **SIZES[kind]).save(f"{number}")
        assert arrays(f"{number}") == arrays(expected)


def test_counts_can_be_read_saved_and_pickled(planted):
    counts = pickle.loads(pickle.dumps(embedtool.count(str(planted / "planted.txt"))))
    counts.save("saved")
    assert contents("saved") == contents(planted / "planted.counts")
    assert counts.documents[[0]].sum() == sum(word in counts.words for word in TEXTS[0].split())
    assert counts.cooccurrence.shape == (len(counts.words),) * 2


def test_a_column_brings_its_ids_and_its_missing_values_keep_their_rows():
    frame = pd.DataFrame({"text": [*TEXTS, None], "id": range(100, 101 + len(TEXTS))})
    model = embedtool.train_lsa(frame["text"], ids=frame["id"], dim=4, output="model")
    assert model.doc_ids == lines("model/doc_ids.txt") == list(map(str, frame["id"]))
    assert model.infer(frame["text"]).shape == (len(frame), 4)
    assert not model.doc_vectors[-1].any()
    with pytest.raises(embedtool.EmbedtoolError, match="column"):
        model.infer(frame)


def test_a_search_shows_its_text_and_takes_a_number_for_an_id():
    texts, ids = [*TEXTS, "A zebra ate t0w1."], range(len(TEXTS) + 1)
    model = embedtool.train_lsa(texts, ids=ids, dim=4)
    (hit,) = model.passages("zebra", texts, ids=ids, top=1)
    assert (hit["doc_id"], hit["excerpt"]) == (str(len(TEXTS)), texts[-1])
    assert model.search(like=7) == model.search(like="7")
    with pytest.raises(embedtool.EmbedtoolError, match=r"^unsaved\.lsa has no topics"):
        model.evaluate()


def test_many_texts_get_the_vectors_that_each_gets_alone(planted, monkeypatch):
    model = embedtool.load(planted / "planted.lda")
    together = model.infer(TEXTS)
    monkeypatch.setattr("embedtool.jobs.embed._BATCH_CHARACTERS", 3000)
    assert_array_equal(model.infer(iter(TEXTS)), together, strict=True)


@pytest.mark.parametrize("kind", ["lsa", "plsa", "lda"])
def test_a_matrix_trains_as_the_counts_that_it_came_from(kind):
    counts, train = embedtool.count(TEXTS, min_count=1), getattr(embedtool, f"train_{kind}")
    expected, found = (
        train(counts, **SIZES[kind]),
        train(counts.documents.tocsc().astype(int), words=counts.words, ids=counts.doc_ids, **SIZES[kind]),
    )
    assert_array_equal(found.doc_vectors, expected.doc_vectors)
    assert found.search("t1w0") == expected.search("t1w0")


def test_a_matrix_of_cooccurrences_trains_glove():
    counts = embedtool.count(TEXTS)
    found = embedtool.train_glove(counts.cooccurrence, words=counts.words, dim=8)
    assert all(word.startswith("t1w") for word, _ in found.similar("t1w0", top=3))


def test_the_callers_matrix_is_never_changed():
    vectorizer = CountVectorizer()
    matrix = vectorizer.fit_transform(TEXTS).astype(np.float32)  # its rows are not sorted
    matrix.data[0] = 0
    before = [array.copy() for array in (matrix.data, matrix.indices, matrix.indptr)]
    embedtool.train_lsa(matrix, words=vectorizer.get_feature_names_out(), dim=3)
    for array, copy in zip((matrix.data, matrix.indices, matrix.indptr), before, strict=True):
        assert_array_equal(array, copy)


@pytest.mark.parametrize(
    ("source", "options", "error", "cause"),
    [
        (TEXTS, {"topics": 70000}, ValueError, "topics must be a whole number, at least 1 and at most 50,000"),
        (TEXTS, {"beta": -1}, ValueError, "beta must be a number, at least 1e-06"),
        (TEXTS, {"beta": float("nan")}, ValueError, "beta must be a number"),
        (TEXTS, {"topics": 2.5}, ValueError, "whole number"),
        (TEXTS, {"topics": True}, ValueError, "whole number"),
        (TEXTS, {"memory": "plenty"}, ValueError, "a size such as"),
        (TEXTS, {"tokenizer": "word"}, ValueError, "one of .*words"),
        (TEXTS, {"topcis": 5}, TypeError, "no option topcis here; did you mean topics"),
        (TEXTS, {"resume": True}, embedtool.EmbedtoolError, "needs output="),
        (TEXTS, {"ids": [1, 2]}, embedtool.EmbedtoolError, "only 2 ids"),
        (TEXTS, {"words": ["a"]}, embedtool.EmbedtoolError, "columns of a SciPy"),
        ("one long text " * 99, {}, embedtool.EmbedtoolError, "put texts in a list"),
        ([__file__], {}, embedtool.EmbedtoolError, "list of pathlib.Path"),
        (["a.csv"], {"text_field": "text"}, embedtool.EmbedtoolError, "list of pathlib.Path"),
        ([], {}, embedtool.EmbedtoolError, "empty"),
        (csr_array([[1, 2]]), {}, embedtool.EmbedtoolError, "needs words="),
        (csr_array([[1, 2]]), {"words": {"b": 1, "a": 0}}, embedtool.EmbedtoolError, "column order"),
        (csr_array([[1, 2]]), {"words": ["a"]}, embedtool.EmbedtoolError, "2 columns"),
        (csr_array([[1, 2]]), {"words": ["a", "a"]}, embedtool.EmbedtoolError, "distinct"),
        (csr_array([[1, 2]]), {"words": ["a", "b\nc"]}, embedtool.EmbedtoolError, "one line"),
        (coo_array([[1, 2], [0, -1]]), {"words": ["a", "b"]}, embedtool.EmbedtoolError, "row 1 .* negative"),
        (csr_array([[1e300, 2]]), {"words": ["a", "b"]}, embedtool.EmbedtoolError, "not finite"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_mistake_is_a_clear_error(source, options, error, cause):
    with pytest.raises(error, match=cause) as raised:
        embedtool.train_lda(source, **options)
    assert isinstance(raised.value, embedtool.EmbedtoolError)


@pytest.mark.parametrize("name", ["count", *(f"train-{kind}" for kind in SIZES)])
def test_the_keywords_are_the_commands_options(name):
    options = {option.name for option in program.commands[name].params} - {"inputs", "sources", "config", "quiet"}
    keywords = set(inspect.signature(getattr(embedtool, name.replace("-", "_"))).parameters)
    assert options == keywords - {"source", "ids", "words", "progress"}


def test_topics_and_scores_are_those_of_the_commands(cli, planted):
    model, held_out = embedtool.load(planted / "planted.lda"), planted_text(40, seed=5)
    printed = cli("topics", planted / "planted.lda", "--top", 4).table
    assert [" ".join(row["words"]) for row in model.topics(top=4)] == [row["words"] for row in printed]
    (row,) = cli("evaluate", planted / "planted.lda", "--held-out", write("held.txt", held_out)).table
    assert model.evaluate(held_out=held_out.splitlines())["perplexity"] == pytest.approx(float(row["perplexity"]), 1e-5)


def test_the_library_leaves_the_process_and_the_disk_as_it_found_them(scratch):
    def process():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
        blas = [library["num_threads"] for library in threadpool_info()]
        return handlers, blas, dict(os.environ), list(warnings.filters), logging.root.handlers[:], np.geterr()

    embedtool.train_lda(TEXTS, iterations=2)  # other libraries set things up as they are imported
    before = process()
    model = embedtool.train_lda(TEXTS, iterations=20, memory="400M")
    assert process() == before
    assert list(scratch.iterdir()) == []
    assert [path.name for path in Path().iterdir()] == [scratch.name]
    assert model.search("t0w1")


@pytest.fixture
def keyboard():
    """A shell starts a background job with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_a_keyboard_interrupt_stops_training_and_leaves_nothing(scratch, monkeypatch, keyboard):
    from embedtool.models.lda.trainer import LdaTrainer

    finish = LdaTrainer.finish_iteration

    def interrupted(trainer):
        if trainer.position.iteration == 2:
            os.kill(os.getpid(), signal.SIGINT)
        return finish(trainer)

    monkeypatch.setattr(LdaTrainer, "finish_iteration", interrupted)
    with pytest.raises(KeyboardInterrupt):
        embedtool.train_lda(TEXTS, iterations=10**7)
    assert list(scratch.iterdir()) == []


def test_nothing_is_printed_unless_progress_is_asked_for():
    script = """if True:
        import embedtool, sys
        texts = ["cat dog eel", "cat dog", "eel fox"] * 5
        embedtool.train_lda(texts, topics=30, iterations=3).search("cat zebra")
        print("asked", file=sys.stderr)
        embedtool.train_lda(texts, iterations=3, progress=True)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    silent, shown = done.stderr.split("asked")
    assert (done.stdout, silent) == ("", "")
    assert "training" in shown
