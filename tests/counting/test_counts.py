import json
import re
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import embedtool
from embedtool.counting import census, windows
from embedtool.runtime.workspace import Workspace
from embedtool.text import decoding, fragments, portions, stemming
from tests.counting import twin
from tests.support import arrays, lines, manifest, sparse, write

WORDS = ["a", "b", "z", "é", "ж", "9", "a_b", "longer_than_a_hash", "longer_than_a_hasp"]
DOCUMENTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=25), min_size=1, max_size=10)


def save(documents, name="c.txt"):
    return write(name, "".join(" ".join(document) + "\n" for document in documents))


@pytest.fixture
def small_batches():
    """A batch for every few lines, and several for a long one, and likewise several tasks at each later step."""
    with (
        patch.object(decoding, "_CHUNK", 16),
        patch.multiple(fragments, _STRETCH=32, MAX_UNBROKEN_CHARACTERS=32),
        patch.multiple(portions, _SMALLEST_BATCH=40, _LARGEST_BATCH=40),
        patch.multiple(census, _BUCKET_WORDS=4, _SAMPLE_STEP=2),
        patch.multiple(windows, _TASKS=12, _LEAST_LOAD=1, _LEAST_STRETCH=16),
    ):
        yield


def city_documents():
    random = np.random.default_rng(0)
    units = [["new", "york"], ["york", "times"], ["los", "angeles"], ["new"], *([f"w{n}"] for n in range(30))]
    return [[word for unit in random.integers(len(units), size=12) for word in units[unit]] for _ in range(80)]


@given(DOCUMENTS, st.integers(1, 20), st.integers(1, 3), st.integers(1, 10), st.integers(1, 3))
def test_matrices_equal_a_brute_force_count(cli, small_batches, documents, window, least, most, threads):
    assume(words := twin.vocabulary(documents, least)[:most])
    cli("count", save(documents), "--window", window, "--min-count", least, "--max-vocab", most, "--threads", threads)
    twin.assert_counts("c.counts", documents, words, window)
    counts = Counter(word for document in documents for word in document)
    assert np.load("c.counts/word_counts.npy").tolist() == [counts[word] for word in words]


@settings(max_examples=15)
@given(DOCUMENTS, st.lists(st.sampled_from(WORDS), min_size=1, unique=True))
def test_a_vocabulary_file_keeps_its_order(cli, small_batches, documents, words):
    assume(set(words) & set(twin.vocabulary(documents)))
    cli("count", save(documents), "--vocab", write("v.txt", "\n".join(words)))
    twin.assert_counts("c.counts", documents, words)


def test_windows_stay_inside_documents(cli):
    cli("count", write("c.txt", "a b a\nc\n"), "--window", 2)
    assert sparse("c.counts/cooccurrence").toarray().tolist() == [[1, 2, 0], [2, 0, 0], [0, 0, 0]]


def test_more_words_than_16_bits_hold(cli):
    documents = [[f"w{word}" for word in row] for row in np.random.default_rng(0).permutation(66_000).reshape(-1, 100)]
    cli("count", save(documents), "--window", 1, "--min-count", 1)
    twin.assert_counts("c.counts", documents, twin.vocabulary(documents), 1)


def test_ties_at_the_cut_go_by_code_point(cli):
    cli("count", write("c.txt", "é z b top a top"), "--max-vocab", 4, "--min-count", 1)
    assert lines("c.counts/vocab.txt") == ["top", "a", "b", "z"]


def test_a_vocabulary_folder_brings_its_tokenizer(cli):
    cli("count", write("old.txt", "cats cat dogs running"), "--stem", "english")
    cli("count", write("c.txt", "Dogs runs birds dog"), "--vocab", "old.counts")
    twin.assert_counts("c.counts", [["dog", "run", "dog"]], ["cat", "dog", "run"])
    assert "--keep-case" in cli("count", "c.txt", "--vocab", "old.counts", "--keep-case", status=2).err
    assert "--min-count" in cli("count", "c.txt", "--vocab", "old.counts", "--min-count", 2, status=2).err


def test_a_vocabulary_file_is_composed_as_tokens_are(cli):
    finished = cli("count", write("c.txt", "Café Paris"), "--vocab", write("v.txt", "cafe\u0301\nParis\n"), "-q")
    twin.assert_counts("c.counts", [["café"]], ["café", "Paris"])
    assert "Paris" in finished.err and "--keep-case" in finished.err


def test_rare_words_are_kept_apart_and_not_in_the_order_of_the_text(cli):
    documents = [["common", "word"] * 20 + ["my", "secret", "is", "here"], ["common", "is"]]
    cli("count", save(documents))
    twin.assert_counts("c.counts", documents, ["common", "word"])
    assert (rare := lines("c.counts/rare/vocab.txt")) == ["here", "is", "my", "secret"]
    assert twin.stored_cells("c.counts/rare", range(2), rare) == twin.document_cells(documents, rare)
    cli("count", "c.txt", "--min-count", 5)
    assert not [name for name in manifest("c.counts")["files"] if name.startswith("rare")]


@pytest.mark.parametrize("threshold", [0.1, 0.5])
def test_phrases_equal_their_twin(cli, threshold):
    documents = city_documents()
    pairs = twin.phrases(documents, threshold, 5)
    assert {("new", "york"), ("york", "times"), ("los", "angeles")} <= pairs or threshold == 0.5
    with patch.object(decoding, "_CHUNK", 100), patch.object(portions, "_LARGEST_BATCH", 500):
        cli("count", save(documents), "--phrases", "--phrase-threshold", threshold, "--min-count", 2)
    assert {tuple(line.split("\t")) for line in lines("c.counts/phrases.tsv")} == pairs
    joined = [twin.joined(document, pairs) for document in documents]
    twin.assert_counts("c.counts", joined, twin.vocabulary(joined, 2))


def test_phrases_are_carried_into_new_text(cli):
    cli("count", save(city_documents()), "--phrases")
    cli("count", "c.txt", "--vocab", "c.counts", "-o", "again")
    assert arrays("again") == {name: array for name, array in arrays("c.counts").items() if "rare" not in name}
    cli("train-lsa", "c.counts", "--dim", 5)
    cli("infer", "c.lsa", write("new.txt", "Los Angeles\nlos_angeles\n"), "-o", "new")
    vectors = np.load("new/doc_vectors.npy")
    assert vectors[0].any() and (vectors[0] == vectors[1]).all()
    np.testing.assert_allclose(embedtool.load("c.lsa").infer("Los Angeles"), vectors[:1], atol=1e-6)
    assert cli("search", "c.lsa", "Los Angeles").out == cli("search", "c.lsa", "los_angeles").out


@pytest.mark.parametrize(
    ("options", "message", "status"),
    [
        (["--min-count", 9], "--min-count 9 removes every word", 1),
        (["--token-pattern", "[0-9]+"], "--token-pattern", 1),
        (["--vocab", "v.txt"], "--vocab v.txt removes every word", 1),
        (["--phrase-threshold", 0.3], "--phrases", 2),
    ],
)
def test_an_option_that_leaves_nothing_is_named(cli, options, message, status):
    write("v.txt", "other\n")
    assert message in cli("count", write("c.txt", "a b a\n"), *options, status=status).err


def test_a_task_whose_rows_do_not_fit_in_memory_builds_them_in_parts(cli):
    command = "count", save(city_documents()), "--phrases", "-o"
    cli(*command, "whole")
    with patch.object(Workspace, "task_bytes", property(lambda _: 256, lambda *_: None), create=True):
        cli(*command, "parts")
    assert lines("whole/phrases.tsv") and arrays("parts") == arrays("whole")


def test_more_threads_add_no_cooccurrence_work(cli, small_batches):
    save(city_documents())
    calls = []
    for threads in (1, 7):
        with patch.object(windows.kernels, "sort_positions", wraps=windows.kernels.sort_positions) as sort:
            cli("count", "c.txt", "--threads", threads, "-o", f"on{threads}")
        calls.append(sorted(len(call.args[-1]) for call in sort.call_args_list))
    assert calls[0] == calls[1] and sum(calls[0]) == manifest("on1")["summary"]["tokens_kept"]
    assert arrays("on1") == arrays("on7")


@pytest.mark.parametrize("options", [[], ["--phrases", "--phrase-threshold", 0.1]])
def test_the_memory_that_a_refusal_advises_is_enough(cli, options):
    write("c.txt", "".join(f"id{n} x{n} new york\n" for n in range(60_000)))
    command = "count", "c.txt", "--min-count", 1, "--window", 1, *options
    refusal = cli(*command, "--memory", "175M", status=1).err
    cli(*command, "--memory", re.search(r"distinct words needs (\S+)", refusal)[1])


def test_a_folder_records_its_stemmer_and_refuses_another(cli):
    cli("train-lsa", write("c.txt", "international law\ninternal affairs\n"), "--stem", "english")
    assert manifest("c.lsa")["settings"]["stemmer_release"] == stemming.installed_release()
    with patch.object(stemming, "installed_release", return_value="9.9"):
        for command in (["search", "c.lsa", "international"], ["infer", "c.lsa", "c.txt"]):
            assert "pip install" in cli(*command, status=1).err
        assert cli("topics", "c.lsa").out


def test_html_and_broken_words_count_alike_from_a_file_a_field_and_python(cli):
    page = "<html><script>var x;\n\nlet y</script><p>Develop-\nment of K&ouml;ln</p>\n<p>see www.a.org/b</p></html>"
    write("pages/a.html", page)
    write("c.jsonl", json.dumps({"text": page}))
    for at, source in enumerate([["pages"], ["c.jsonl"], ["c.jsonl", "--split-every", 2]]):
        cli("count", *source, "-o", f"out{at}")
        assert lines(f"out{at}/vocab.txt") == ["development", "köln", "of", "see"]
    assert embedtool.count([page]).words == ["development", "köln", "of", "see"]
