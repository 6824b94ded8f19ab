import csv
import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

from embedtool.formats import VECTOR_FORMATS, binary, scanning
from tests.support import arrays, lines, manifest, write

WORDS = ["the", "<unk>", "</s>", "nan", "null", "किताब", "a\xa0b", '"q"', "a,b;c", "=1+1", "'-x", "42", "0.5", "#"]
VALUES = (np.random.default_rng(0).normal(size=(len(WORDS), 4)) * [1, 1e-9, 1e20, 100]).astype(np.float32)


def as_text(words, values):
    return "".join(f"{word} {' '.join(map(repr, row))}\n" for word, row in zip(words, values.tolist(), strict=True))


def contents(folder):
    return lines(Path(folder, "vocab.txt")), np.load(Path(folder, "word_vectors.npy")).tolist()


def imported(cli, content, format_name, *options):
    cli("import", write("file", content), "--format", format_name, "-o", "got", *options)
    return contents("got")


@pytest.fixture
def awkward(cli):
    cli("import", write("awkward.txt", as_text(WORDS, VALUES)), "--format", "glove")
    return "awkward.vectors"


@pytest.mark.parametrize("format_name", VECTOR_FORMATS)
def test_a_round_trip_changes_nothing(cli, awkward, format_name, monkeypatch):
    monkeypatch.setattr(scanning, "_CHUNK", 50)
    monkeypatch.setattr(binary, "_CHUNK", 7)
    assert cli("export", awkward, "--format", format_name, "-o", "out").out == "out\n"
    assert cli("import", "out", "--format", format_name).out == "out.vectors\n"
    assert contents("out.vectors") == (WORDS, VALUES.tolist())
    assert manifest("out.vectors")["summary"] == {"words": len(WORDS), "dimensions": 4}


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(
    ("format_name", "name", "options"),
    [("word2vec", "v.txt.gz", {}), ("word2vec-binary", "v.bin", {"binary": True}), ("glove", "v", {"no_header": True})],
)
def test_gensim_reads_ours_and_we_read_gensim(cli, awkward, format_name, name, options):
    cli("export", awkward, "--format", format_name, "-o", name)
    theirs = KeyedVectors.load_word2vec_format(name, **options)
    assert (theirs.index_to_key, theirs.vectors.tolist()) == (WORDS, VALUES.tolist())
    theirs.save_word2vec_format("theirs", binary="binary" in options, write_header="no_header" not in options)
    assert imported(cli, Path("theirs").read_bytes(), format_name) == (WORDS, VALUES.tolist())


@pytest.mark.parametrize(("kind", "column"), [("lda", "topic_0"), ("plsa", "topic_0"), ("lsa", "dim_0")])
def test_pandas_reads_the_document_table(cli, planted, kind, column):
    model = planted / f"planted.{kind}"
    cli("infer", model, planted / "planted.txt", "-o", "new")
    for folder in (model, Path("new")):
        cli("export", folder, "--format", "csv", "-o", "table.csv")
        table = pd.read_csv("table.csv", index_col="doc_id")
        assert (list(table.index), table.columns[0]) == (lines(folder / "doc_ids.txt"), column)
        assert np.array_equal(table.to_numpy(np.float32), np.load(folder / "doc_vectors.npy"))


def test_rows_chooses_words_or_documents(cli, planted):
    model = planted / "planted.lsa"
    cli("export", model, "--format", "csv", "--rows", "words", "-o", "words.csv")
    assert list(pd.read_csv("words.csv")["word"]) == lines(model / "vocab.txt")
    cli("export", model, "--format", "projector", "--rows", "documents", "-o", "board")
    assert lines("board/metadata.tsv") == lines(model / "doc_ids.txt")
    assert np.array_equal(
        np.loadtxt("board/vectors.tsv", np.float32, delimiter="\t"), np.load(model / "doc_vectors.npy")
    )
    assert 'tensor_path: "vectors.tsv"' in Path("board/projector_config.pbtxt").read_text()


@pytest.mark.parametrize("kind", ["lda", "plsa"])
def test_pyldavis_takes_the_export(cli, planted, kind):
    import pyLDAvis

    model = planted / f"planted.{kind}"
    cli("export", model, "--format", "ldavis", "-o", "vis.json")
    data = json.loads(Path("vis.json").read_bytes())
    assert data["vocab"] == lines(model / "vocab.txt")
    for key, name in {"topic_term_dists": "topic_words", "doc_topic_dists": "doc_vectors"}.items():
        assert np.array_equal(np.float32(data[key]), np.load(model / f"{name}.npy"))
    assert sum(data["term_frequency"]) == pytest.approx(sum(data["doc_lengths"]), rel=1e-4)
    prepared = pyLDAvis.prepare(**data, sort_topics=False, start_index=0, n_jobs=1, lambda_step=0.5)
    assert prepared.topic_order == list(range(5))


def test_labels_stay_text(cli):
    hostile = ["=cmd()", "+1", "-2", "@x", "\xa0=x", "a;=b", "\x1b[2J", "a\tb", "\xa0", "\x9b"]
    imported(cli, as_text(hostile, np.ones((len(hostile), 2))), "glove")
    cli("export", "got", "--format", "csv", "-o", "table.csv")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(lines("table.csv"), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))]
    cli("export", "got", "--format", "projector", "-o", "board")
    assert len([label for label in lines("board/metadata.tsv") if label.strip()]) == len(hostile)
    assert not set(Path("table.csv").read_text() + Path("board/metadata.tsv").read_text()) & set("\x1b\t\x9b")


def test_spaces_and_repeats_as_in_the_published_glove_files(cli):
    write("g.txt", ". . . 1 2\nat name@domain.com 3 4\nx 5 6\nx 7 8\n._._. 9 9\n")
    assert "1 rows repeat" in cli("import", "g.txt", "--format", "glove").err
    assert contents("g.vectors") == ([". . .", "at name@domain.com", "x", "._._."], [[1, 2], [3, 4], [5, 6], [9, 9]])
    assert "2 words hold spaces" in cli("export", "g.vectors", "--format", "word2vec", "-o", "w").err
    assert KeyedVectors.load_word2vec_format("w").index_to_key == ["._._._", "at_name@domain.com", "x", "._._."]


@pytest.mark.parametrize(
    ("format_name", "content"),
    [
        ("word2vec", "\ufeff2 2\r\né 1.5 -2 \r\n<unk> 3 4 \r\n\r\n"),
        ("word2vec", "1 2\né 1.5 -2\n<unk> 3 4\n"),
        ("word2vec", gzip.compress("2 2\né 1.5 -2\n<unk> 3 4".encode())),
        ("glove", "1 2\né 1.5 -2\n<unk> 3 4\n"),
        ("glove", "\n é\t+1.5  -2E0\r\r<unk>\t3.\t.4e1"),
        ("csv", ",0,1\né,1.5,-2\n<unk>,3,4\n"),
        ("csv", 'Vectors\n"","x","word","y"\n"1",1.5,"é",-2\n"2",3,"<unk>",4\n'),
        ("csv", "é , 1.5, -2\n<unk>, 3, 4"),
        ("csv", '\ufeffword;x;y\r\n"é";1,5;-2\r\n;;\r\n<unk>;"3";4\r\n'),
        ("csv", "sep=\t\nword\tx\ty\t\né\t1.5\t-2\t\n<unk>\t3\t4\t\n"),
    ],
)
def test_files_as_they_are_really_saved(cli, format_name, content):
    assert imported(cli, content, format_name) == (["é", "<unk>"], [[1.5, -2], [3, 4]])


def test_another_encoding_and_standard_input(cli):
    assert imported(cli, "é 1 2\n".encode("utf-16"), "glove", "--encoding", "utf-16") == (["é"], [[1, 2]])
    cli("import", "-", "--format", "glove", stdin=b"a 1 2\n")
    assert contents("stdin.vectors") == (["a"], [[1, 2]])


def test_projector_labels_in_several_columns(cli):
    write("labels.tsv", "word\tcount\na\t9\nb\t8\n")
    assert imported(cli, "1\t2\n3\t4\n", "projector", "--vocab", "labels.tsv") == (["a", "b"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("words", "options", "query", "expected"),
    [
        (["apple", "pear"], [], "APPLE!", [1, 0]),
        (["Apple", "apple"], [], "Apple!", [1, 0]),
        (["Apple", "apple"], ["--tokenizer", "words"], "Apple!", [0, 1]),
        (["北京大学", "清华大学"], [], "清华大学", [0, 1]),
        (["run", "walk"], ["--stem", "english"], "Walking", [0, 1]),
    ],
)
def test_queries_are_read_to_suit_the_words(cli, words, options, query, expected):
    imported(cli, as_text(words, np.eye(2)), "glove", *options)
    cli("infer", "got", write("query.txt", query))
    assert np.load("query.inferred/doc_vectors.npy")[0] == pytest.approx(expected)


def test_imported_vectors_serve_as_the_model_did(cli, planted):
    cli("export", planted / "planted.glove", "--format", "word2vec", "-o", "v.txt")
    cli("import", "v.txt", "--format", "word2vec")
    answers = cli("similar", "v.vectors", "T0W0"), cli("similar", planted / "planted.glove", "t0w0")
    imported, trained = ([line.split("\t")[:2] for line in answer.out.splitlines()] for answer in answers)
    assert imported == trained
    started = cli("train-glove", planted / "planted.counts", "--init-from", "v.vectors", "--iterations", 1)
    assert "200 of 200 words start from" in started.err


def test_threads_and_chunks_change_no_byte(cli, awkward, monkeypatch):
    monkeypatch.setattr(scanning, "_CHUNK", 1)
    cli("import", "awkward.txt", "--format", "glove", "-o", "again", "--threads", 3, "--memory", "256M")
    assert arrays("again") == arrays(awkward)
