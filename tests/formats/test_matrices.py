import struct
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from gensim import corpora, matutils
from scipy.sparse import coo_array

from embedtool.formats import MATRIX_FORMATS, entries, scanning, stanford
from embedtool.runtime.workspace import Workspace
from tests.support import arrays, lines, manifest, sparse, write

GENSIM = {"matrix-market": corpora.MmCorpus, "uci": corpora.UciCorpus, "lda-c": corpora.BleiCorpus}
SMALL = [[0, 0, 0], [2, 0, 1_000_000], [0, 0, 0], [1, 3, 0], [0, 0, 0]]


@pytest.fixture
def counts(cli):
    """Counts with empty documents at both ends and in the middle."""
    cli("count", write("a.txt", "\nnan <unk> nan é\n\nnull nan é\n\n"), "--tokenizer", "whitespace", "--min-count", 1)
    return Path("a.counts")


def records(matrix, order=slice(None)):
    cells = matrix.tocoo()
    rows = np.column_stack([cells.row + 1, cells.col + 1, cells.data])[order]
    return b"".join(struct.pack("<iid", int(row), int(column), value) for row, column, value in rows)


@pytest.mark.parametrize("name", ["m", "m.gz"])
@pytest.mark.parametrize("format_name", MATRIX_FORMATS)
def test_a_round_trip_changes_nothing(cli, counts, format_name, name):
    cli("export", counts, "--format", format_name, "-o", name)
    cli("import", name, "--format", format_name, "-o", "back")
    assert arrays("back").items() <= arrays(counts).items() and len(arrays("back")) == 4
    for file in ("vocab.txt", "doc_ids.txt"):
        assert lines(Path("back", file)) == lines(counts / file)


@pytest.mark.parametrize("format_name", MATRIX_FORMATS)
def test_gensim_reads_ours(cli, counts, format_name):
    cli("export", counts, "--format", format_name, "-o", "m")
    theirs = GENSIM[format_name]("m")
    assert np.array_equal(matutils.corpus2dense(list(theirs), 4).T, sparse(counts / "documents").toarray())
    assert lines("m.vocab") == lines(counts / "vocab.txt")


@pytest.mark.parametrize("format_name", MATRIX_FORMATS)
def test_we_read_gensim(cli, format_name):
    bags = [[(word, count) for word, count in enumerate(row) if count] for row in SMALL]
    GENSIM[format_name].serialize("m", bags, id2word=dict(enumerate("abc")))
    write("vocab.txt", "a\nb\nc\n")
    cli("import", "m", "--format", format_name)
    assert sparse("m.counts/documents").toarray().tolist() == SMALL
    assert np.load("m.counts/word_counts.npy").tolist() == [3, 3, 1_000_000]
    assert lines("m.counts/doc_ids.txt") == [f"m:{row}" for row in range(1, 6)]


def test_cooccurrences_go_to_scipy_and_back(cli, planted):
    source = planted / "planted.counts"
    cli("export", source, "--format", "matrix-market", "--matrix", "cooccurrence", "-o", "c.mtx")
    assert (scipy.io.mmread("c.mtx").astype(np.float32) != sparse(source / "cooccurrence")).nnz == 0
    cli("import", "c.mtx", "--format", "matrix-market")
    assert arrays("c.counts/cooccurrence") == arrays(source / "cooccurrence")


@pytest.mark.parametrize("field", ["integer", "real", "pattern"])
def test_scipys_symmetric_files(cli, field):
    dense = np.array([[4, 2, 0], [2, 0, 1], [0, 1, 3]])
    scipy.io.mmwrite("s.mtx", coo_array(dense), field=field, symmetry="symmetric")
    cli("import", "s.mtx", "--format", "matrix-market", "--matrix", "cooccurrence", "--vocab", write("v", "a\nb\nc"))
    assert np.array_equal(sparse("s.counts/cooccurrence").toarray(), dense > 0 if field == "pattern" else dense)


def test_entries_in_any_order_are_summed_and_zeros_left_out(cli):
    write("vocab.kos.txt", "a\r\nb\r\n")
    write("docword.kos.txt", "\ufeff2\r\n2\r\n5\r\n2 2 1\r\n1 2 4\r\n\r\n1\t1\t0\r\n2 1 .5\r\n2 2 2")
    cli("import", "docword.kos.txt", "--format", "uci", "-o", "k", "--doc-ids", write("ids", "x\x1b\ny\n\n"))
    matrix = sparse("k/documents")
    assert (matrix.indices.tolist(), matrix.data.tolist()) == ([1, 0, 1], [4, 0.5, 3])
    assert lines("k/doc_ids.txt") == ["x\\x1b", "y"]
    assert not Path("k/word_counts.npy").exists()
    assert "has fractions" in cli("export", "k", "--format", "lda-c", "-o", "out", status=1).err


def test_a_shuffled_cooccurrence_file_sorted_on_disk_trains_as_the_counts_do(cli, planted, monkeypatch):
    monkeypatch.setattr(stanford, "_BLOCK", 1000)
    monkeypatch.setattr(entries, "_RUN", 3000)
    monkeypatch.setattr(Workspace, "_fits", lambda *_: False)
    source = planted / "planted.counts"
    matrix, counts = sparse(source / "cooccurrence"), np.load(source / "word_counts.npy")
    write("vocab.txt", "".join(map("{} {}\n".format, lines(source / "vocab.txt"), counts)))
    write("shuffled.bin", records(matrix, np.random.default_rng(0).permutation(matrix.nnz)))
    cli("import", "shuffled.bin", "--format", "glove-cooccurrence")
    assert arrays("shuffled.counts").items() <= arrays(source).items() and len(arrays("shuffled.counts")) == 4
    cli("train-glove", "shuffled.counts", "--dim", 8)
    assert arrays("shuffled.glove") == arrays(planted / "planted.glove")


@pytest.mark.parametrize("format_name", ["uci", "lda-c"])
def test_an_imported_matrix_trains_and_answers_as_the_counts_do(cli, planted, format_name, monkeypatch):
    monkeypatch.setattr(scanning, "_CHUNK", 2000)
    monkeypatch.setattr(entries, "_RUN", 1000)
    cli("export", planted / "planted.counts", "--format", format_name, "-o", "m")
    cli("import", "m", "--format", format_name)
    cli("train-lda", "m.counts", "--topics", 5)
    assert Path("m.lda/topic_words.npy").read_bytes() == (planted / "planted.lda/topic_words.npy").read_bytes()
    assert cli("search", "m.lda", "T1W0").out == cli("search", planted / "planted.lda", "t1w0").out


def test_a_folder_as_vocabulary_brings_its_tokenizer(cli, counts):
    cli("import", write("m", "1 3:2\n"), "--format", "lda-c", "--vocab", counts)
    assert lines("m.counts/vocab.txt") == lines(counts / "vocab.txt")
    assert manifest("m.counts")["settings"]["tokenizer"] == "whitespace"


def test_word_ids_above_16_bits(cli):
    write("vocab.txt", "".join(f"w{number}\n" for number in range(70_000)))
    cli("import", write("m", "1 69999:16777218\n"), "--format", "lda-c")
    cli("export", "m.counts", "--format", "uci", "-o", "u")
    assert lines("u") == ["1", "70000", "1", "1 70000 16777218"]


def test_stanfords_words_may_hold_no_break_spaces(cli):
    write("vocab.txt", "a\xa0b 9\n\xa0 3\n")
    cli("import", write("c.bin", struct.pack("<iid", 1, 2, 1)), "--format", "glove-cooccurrence")
    assert lines("c.counts/vocab.txt") == ["a\xa0b", "\xa0"]
