"""A damaged file is either read or refused with a message that names it."""

import bz2
import gzip
import lzma
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.text.wordlist import read_vocabulary
from tests.support import write
from tests.text.reading import batches, damaged, documents, read, zstd_compress

TEXT = "the café\n\nis open 中文\n".encode()
SAMPLES = {
    "a.txt": TEXT,
    "a.csv": b'sep=,\nid,text\n1,"a ""b""\nc"\n2,d\n',
    "a.tsv": b"id\ttext\n1\ta b\n2\tc\n",
    "a.json": b'[{"id": 1, "text": "a"},\n {"id": 2, "text": null}]',
    "a.jsonl": b'{"id": 1, "text": "a \\ud83d\\u0000"}\n{"id": "\\udc00\\n", "text": null}\n',
}
COMPRESSED = {
    "a.gz": gzip.compress(TEXT, mtime=0),
    "a.bz2": bz2.compress(TEXT),
    "a.xz": lzma.compress(TEXT),
    "a.zst": zstd_compress(TEXT),
}


@pytest.mark.parametrize("name", SAMPLES | COMPRESSED)
@given(data=st.data(), on_error=st.sampled_from(["stop", "skip"]), encoding=st.sampled_from(["utf-8"] * 3 + ["utf-16"]))
def test_corpora(name, data, on_error, encoding):
    write(name, data.draw(damaged((SAMPLES | COMPRESSED)[name])))
    fields = {"text_field": "text", "id_field": "id"} if name.endswith(("sv", "jsonl", "json")) else {}
    try:
        documents = read(name, on_error=on_error, encoding=encoding, **fields)
    except EmbedtoolError as error:
        assert name in str(error)
    else:
        assert all(identifier and "\x1b" not in identifier for identifier, _ in documents)


@pytest.mark.parametrize("name", COMPRESSED)
def test_an_archive_cut_anywhere_is_refused(name):
    for length in range(1, len(COMPRESSED[name])):
        with pytest.raises(EmbedtoolError, match=f"{name} is cut short"):
            read(write(name, COMPRESSED[name][:length]))


@given(damaged(b"the 12\ncaf\xc3\xa9 3\n"))
def test_vocabularies(content):
    try:
        words, counts = read_vocabulary(write("v.txt", content))
    except EmbedtoolError as error:
        assert "v.txt" in str(error)
    else:
        assert len(set(words)) == len(counts or words)


@pytest.mark.parametrize("name", COMPRESSED)
def test_every_stream_is_read_or_the_file_refused(name):
    stream = COMPRESSED[name]
    assert len(read(write(name, stream * 3))) == 9
    for later in [b"?" + stream[1:], stream[:5] + b"?" * 9 + stream[14:], b"litter"]:
        with pytest.raises(EmbedtoolError, match=f"{name} is cut short or damaged"):
            read(write(name, stream + later + stream))


@pytest.mark.parametrize("name", ["a.gz", "a.bz2", "a.xz"])
@pytest.mark.parametrize("padding", [4, 2**17])
def test_padding_between_streams_ends_nothing(name, padding):
    assert len(read(write(name, (COMPRESSED[name] + bytes(padding)) * 2))) == 6


@pytest.mark.parametrize(
    "content", [b"", b"other words\n" * 10**5, b"OTHER\n" * 10**5], ids=["cut", "longer", "as long"]
)
def test_a_file_that_changes_while_it_is_read_is_refused(content):
    os.utime(write("a.txt", b"words\n" * 10**5), (0, 0))
    next(reading := batches("a.txt", size=1))
    write("a.txt", content)
    with pytest.raises(EmbedtoolError, match=r"a.txt was cut or rewritten"):
        list(reading)


def test_a_file_cut_after_it_was_found_is_refused():
    reading = batches(write("a.txt", "one\ntwo\n"))
    write("a.txt", "one\n")
    with pytest.raises(EmbedtoolError, match=r"a.txt was cut"):
        list(reading)


def test_a_log_may_grow_while_it_is_read():
    first = next(reading := batches(path := write("a.txt", b"words\n" * 10**5), size=1))
    with path.open("ab") as file:
        file.write(b"more\n")
    assert documents([first, *reading])[-1] == ("a.txt:100001", "more")
