"""A damaged file is either read or refused with a message that names it."""

import bz2
import gzip
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.text.wordlist import read_vocabulary
from tests.support import write
from tests.text.reading import damaged, read, zstd_compress

TEXT = "the café\n\nis open 中文\n".encode()
SAMPLES = {
    "a.txt": TEXT,
    "a.csv": b'sep=,\nid,text\n1,"a ""b""\nc"\n2,d\n',
    "a.tsv": b"id\ttext\n1\ta b\n2\tc\n",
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
    fields = {"text_field": "text", "id_field": "id"} if name.endswith(("sv", "jsonl")) else {}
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
