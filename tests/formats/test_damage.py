import gzip
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.formats import IMPORT_FORMATS, scanning
from embedtool.store.folder import Folder
from tests.support import write

BANNER = b"%%MatrixMarket matrix coordinate real general\n"
PAIR = struct.pack("<2f", 0.5, -1)
SOUND = {
    "word2vec": b"3 2\na 0.5 -1\nb 2 3e-2\nc 4 5\n",
    "word2vec-binary": b"2 2\na " + PAIR + b"\nb " + PAIR + b"\n",
    "glove": b"a 0.5 -1\nb 2 3e-2\nc 4 5\n",
    "csv": b'word,x,y\na,0.5,-1\n"b",2,3e-2\n',
    "projector": b"0.5\t-1\n2\t3e-2\n4\t5\n",
    "matrix-market": BANNER + b"% note\n2 3 3\n1 1 0.5\n1 3 2\n2 2 7\n",
    "uci": b"2\n3\n3\n1 1 5\n1 3 2\n2 2 7\n",
    "lda-c": b"2 0:5 2:2\n0\n1 1:7\n",
    "glove-cooccurrence": struct.pack("<iid", 1, 3, 0.5) + struct.pack("<iid", 3, 1, 0.5),
}
JUNK = [b"", b"\n", b" ", b"-", b"0", b":", b",", b'"', b"\0", b"\xff", b"nan", b"1e99", b"99999999", b"9" * 30]


def attempt(cli, format_name, content, *options, status=1):
    write("file.vocab", "a\nb\nc\n")
    return cli("import", write("file", content), "--format", format_name, "-o", "out", "-q", *options, status=status)


@pytest.mark.parametrize("format_name", IMPORT_FORMATS)
@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 3), st.sampled_from(JUNK) | st.binary()), max_size=3))
def test_damage_gives_one_line_of_error_or_a_sound_folder(cli, format_name, edits):
    content = SOUND[format_name]
    for back, length, junk in edits:
        at = len(content) - back % (len(content) + 1)
        content = content[:at] + junk + content[at + length :]
    shutil.rmtree("out", ignore_errors=True)
    finished = attempt(cli, format_name, content, status=None if edits else 0)
    if finished.status:
        assert (finished.status, finished.err.count("error: "), Path("out").exists()) == (1, 1, False)
        assert "file" in finished.err
    elif (folder := Folder("out")).kind == "vectors":
        assert np.isfinite(folder.array("word_vectors.npy", np.float32, (len(set(folder.words)), None))).all()
    else:
        assert (
            folder.matrix("documents" if folder.has("documents") else "cooccurrence", 3).to_scipy().has_canonical_format
        )


@pytest.mark.parametrize("format_name", IMPORT_FORMATS)
def test_empty_cut_short_and_foreign_files(cli, format_name):
    for content in (b"", b"\n\n", gzip.compress(SOUND[format_name])[:-9], b"%PDF-1.4\n\xe2\xe3\0\n"):
        assert attempt(cli, format_name, content).err.splitlines()[-1].startswith("error: file")


@pytest.mark.parametrize(
    ("format_name", "content", "message"),
    [
        ("word2vec", b"16000000 10000\n", "has 0 vectors, and its first line says 16,000,000"),
        ("word2vec", b"99999999999 2\na 1 2\n", "over the limit"),
        ("word2vec", b"1 99999999999\na 1 2\n", "dimensions, not 1 to"),
        ("word2vec", b"1 2\na 1 2\nb 1 2\n", "has 2 vectors"),
        ("word2vec", SOUND["glove"], "use --format glove"),
        ("word2vec", SOUND["word2vec-binary"], "check --format"),
        ("word2vec-binary", b"1 2\na 0.1 0.2\n", "use --format word2vec"),
        ("word2vec-binary", b"16000000 2\na " + PAIR, "cut short"),
        ("word2vec-binary", b"1 2\n\xe9 " + PAIR, "word 1 cannot be decoded"),
        ("word2vec-binary", b"1 2\na\nb " + PAIR, "is not a word"),
        ("word2vec-binary", b"1 1\na " + struct.pack("<f", np.nan), "not finite"),
        ("glove", b"a 1 2\n\nb 1\n", 'line 3: "b" is not a word with 2 numbers'),
        ("glove", b"a 1 2\nb 1 2 3\n", "line 2"),
        ("glove", b"a 1 2\nb 1 2c 3 4\n", "line 2"),
        ("glove", b"a 1 2\nb 1 2\nc nan 2\n", 'line 3: "nan" is not a finite number'),
        ("glove", b"a 1 2\nb 1 1e39\n", "line 2"),
        ("glove", b"a 1,5 2,5\n", "line 1"),
        ("glove", b"a 1 2\n\xe9 1 2\n", "line 2 has a byte that cannot be decoded"),
        ("glove", b"0.5 1 2\n0.25 1 2\n", "numbers where its words should be"),
        ("csv", b"word,x,y\na,1,2\n\nb,1,x\n", 'line 4: "x"'),
        ("csv", b"word,x,y\na,,1 2\n", "line 2"),
        ("csv", b'word,x,y\n"a,1,2\n', "line 2: a quoted field does not end"),
        ("projector", b"1\t2\n", "has 1 vectors, and file.vocab has 3 labels"),
        ("uci", b"200000000\n3\n1\n200000000 1 1\n", "claims 200,000,000 documents"),
        ("uci", b"2\n3\n99999999999\n1 1 1\n", "cut short"),
        ("uci", b"2\n4\n1\n1 1 1\n", "--vocab"),
        ("uci", b"2\n3\n2\n1 1 1\n1 0 1\n", 'line 5: "0" is not the number of a word, from 1 to 3'),
        ("uci", b"2\n3\n1\n1.5 1 1\n", "line 4"),
        ("uci", b"2\n3\n1\n1 1 -1\n", "negative"),
        ("uci", b"2\n3\n2\n1 1 3e38\n1 1 3e38\n", "too large"),
        ("uci", b"2\n3\n1\n1 1 0\n", "no entry above zero"),
        ("matrix-market", BANNER + b"3 2 1\n1 1 1\n", "transpose"),
        ("matrix-market", BANNER.replace(b"coordinate", b"array") + b"1 3\n1\n1\n1\n", "line 1"),
        ("lda-c", b"0\n99999999999 0:1\n", "line 2"),
        ("lda-c", b"1 3:1\n", "from 0 to 2"),
        ("lda-c", b"1 2 1\n", "is not `word:count`"),
        ("glove-cooccurrence", struct.pack("<iid", 1, 4, 1), "record 1: a word is outside"),
        ("glove-cooccurrence", struct.pack("<iid", -(2**31), 1, 1), "record 1: a word is outside"),
        ("glove-cooccurrence", struct.pack("<iid", 1, 1, np.nan), "not finite"),
    ],
)
def test_the_error_names_the_cause(cli, format_name, content, message, monkeypatch):
    monkeypatch.setattr(scanning, "_CHUNK", 8)
    assert message in attempt(cli, format_name, content, "--memory", "256M").err


def test_a_line_without_end_is_refused(cli):
    assert "line 2: it is over the limit" in attempt(cli, "glove", b"a 1\n" + b"1" * 2**23, "--memory", "256M").err


def test_options_that_do_not_fit(cli):
    assert "has 1 ids" in attempt(cli, "uci", SOUND["uci"], "--doc-ids", write("ids", "x\n")).err
    assert "one for each word" in attempt(cli, "uci", SOUND["uci"], "--matrix", "cooccurrence").err
    assert "does not apply" in attempt(cli, "glove", SOUND["glove"], "--vocab", "file.vocab", status=2).err
    assert "--vocab" in cli("import", write("alone", SOUND["uci"]), "--format", "uci", status=2).err


@pytest.mark.parametrize(
    ("format_name", "content"),
    [
        ("word2vec", b"4 2\na 1 0\nb\xd0 0 1\n 2 2\nc 3 4\n"),
        ("glove", b" 2 .5\na 1 0\nb\xd0 0 1\nc 3 4\n"),
        ("csv", b"word,x,y\na,1,0\nb\xd0,0,1\n,2,2\nc,3,4\n"),
        (
            "word2vec-binary",
            b"4 2\na %b\nb\xd0 %b\n %b\nc %b\n" % (struct.pack("<2f", 1, 0), PAIR, PAIR, struct.pack("<2f", 3, 4)),
        ),
    ],
)
def test_a_cut_or_empty_word_can_be_passed_over(cli, format_name, content):
    assert "--on-error skip" in attempt(cli, format_name, content).err
    assert "cut or empty words: 2" in attempt(cli, format_name, content, "--on-error", "skip", status=0).err
    assert Folder("out").words == ["a", "c"] and np.load("out/word_vectors.npy").tolist() == [[1, 0], [3, 4]]


@pytest.mark.parametrize("content", [b'"V1" "V2"\n"a" 1 0\n"b c" 3 4\n', b'"1" "a" 1 0\n"2" "b c" 3 4\n'])
def test_quotes_that_r_wrote_stay_out_of_words(cli, content):
    attempt(cli, "glove", content, status=0)
    assert Folder("out").words == ["a", "b c"] and Folder("out").manifest.settings["tokenizer"] == "words"


def test_a_header_does_not_shift_the_words(cli):
    assert "seems to be a header" in attempt(cli, "uci", SOUND["uci"], "--vocab", write("v", "word\na\nb\nc\n")).err
