import bz2
import gzip
import json
import lzma
import os
import resource
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from tests.support import arrays, lines, manifest, planted_text, spawn, write
from tests.text.reading import zstd_compress

DOCUMENTS = ["The café doesn't open", "", "किताब पानी, the café", "open the door"]
TEXT = "".join(document + "\n" for document in DOCUMENTS)
CSV = "id;text\r\n" + "".join(f'{at};"{document}"\r\n' for at, document in enumerate(DOCUMENTS))
JSON = "".join(json.dumps({"id": at, "text": document}) + "\n" for at, document in enumerate(DOCUMENTS))
FORMS = {
    "windows.TXT": ["\ufeff" + TEXT.replace("\n", "\r\n")],
    "mac.txt": [unicodedata.normalize("NFD", TEXT).replace("\n", "\r").replace("'", "’").replace(" ", "\u00a0")],
    "wide.txt": [TEXT.encode("utf-16"), "--encoding", "UTF16"],
    "members.txt.GZ": [gzip.compress(TEXT[:9].encode()) + gzip.compress(TEXT[9:].encode())],
    "a.bz2": [bz2.compress(TEXT.encode())],
    "a.xz": [lzma.compress(TEXT.encode())],
    "a.zst": [zstd_compress(TEXT.encode())],
    "a.csv": [CSV, "--text-field", "text"],
    "a.jsonl.gz": [gzip.compress(JSON.encode()), "--text-field", "text", "--id-field", "id"],
}


@pytest.fixture
def expected(cli):
    cli("count", write("clean.txt", TEXT))
    return arrays("clean.counts")


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_arrays_from_a_file_or_a_pipe(cli, expected, name):
    content, *options = FORMS[name]
    cli("count", write(name, content), *options, "-o", "file")
    cli("count", "-", *options, "-o", "pipe", stdin=Path(name).read_bytes())
    assert arrays("file") == arrays("pipe") == expected


def test_a_folder_gives_the_same_arrays(cli, expected):
    for at, document in enumerate(DOCUMENTS):
        write(f"docs/{at}.txt", document.replace(" ", "\n"))
    assert cli("count", "docs/").out == "docs.counts\n"
    assert arrays("docs.counts") == expected


def test_many_files_under_a_low_limit_in_the_c_locale(tmp_path):
    for at in range(200):
        write(tmp_path / f"docs/é{at:03}.txt", "किताब पानी café cafe\u0301 don't don’t İstanbul istanbul")
    finished = spawn(
        "count", "docs", cwd=tmp_path, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
    )  # fmt: skip
    assert finished.status == 0, finished.err
    assert lines(tmp_path / "docs.counts/vocab.txt") == ["café", "don't", "istanbul", "किताब", "पानी"]
    assert lines(tmp_path / "docs.counts/doc_ids.txt") == [f"é{at:03}.txt" for at in range(200)]


def test_five_lines_make_five_rows_everywhere(cli):
    write("c.txt", "cats chase mice\n\nmice\u2028fear cats\nthe of and\ndogs chase cats\n")
    cli("count", "c.txt")
    assert len(np.load("c.counts/documents/indptr.npy")) == 6
    for command in (["train-lsa"], ["train-plsa"], ["train-lda"], ["infer", "c.lda"]):
        folder = cli(*command, "c.txt").out.strip()
        assert lines(f"{folder}/doc_ids.txt") == [f"c.txt:{line}" for line in range(1, 6)]
        assert len(np.load(f"{folder}/doc_vectors.npy")) == 5


def test_one_enormous_line_is_told_how_to_split(cli):
    write("c.txt", planted_text().replace("\n", " "))
    assert "--split-every" in cli("train-lda", "c.txt", status=1).err
    cli("count", "c.txt", "--split-every", 60)
    cli("count", write("lines.txt", planted_text()))
    assert arrays("c.counts") == arrays("lines.counts")
    assert lines("c.counts/doc_ids.txt")[-1] == "c.txt:1#300"


def test_what_is_passed_over_or_repeated_is_reported(cli):
    write("c.csv", "id,text\n1,a b\n2\n1,a c\n")
    finished = cli("count", "c.csv", "--id-field", "id", "--on-error", "skip", "--quiet")
    assert "malformed records: 1" in finished.err and "the id of an earlier one" in finished.err
    assert manifest("c.counts")["summary"]["skipped"] == {"malformed records": 1}


@pytest.mark.parametrize("content", [None, b"", b"\n \n", b"caf\xe9\n", gzip.compress(TEXT.encode())[:-12]])
def test_a_bad_input_leaves_the_earlier_output_whole(cli, expected, content):
    if content is not None:
        write("bad.txt", content)
    finished = cli("count", "bad.txt", "-o", "clean.counts", status=1)
    assert finished.out == "" and finished.err.count("\n") == 1 and "bad.txt" in finished.err
    assert arrays("clean.counts") == expected
    assert {path.name for path in Path().iterdir()} <= {"bad.txt", "clean.txt", "clean.counts"}
