import gzip
import itertools
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_UNBROKEN_CHARACTERS
from embedtool.text import decoding, fragments, inputs
from tests.support import write
from tests.text.reading import batches, read

LINES = st.lists(st.lists(st.sampled_from(["a", "bc", "é", "中文", " "]), max_size=14).map(" ".join), max_size=12)


def expected_documents(lines, unit, length):
    numbered = [(number, line.split()) for number, line in enumerate(lines, 1)]
    if unit == "line":
        whole = [(f"a.txt:{number}", words) for number, words in numbered]
    elif unit == "paragraph":
        groups = [list(group) for filled, group in itertools.groupby(numbered, lambda line: bool(line[1])) if filled]
        whole = [(f"a.txt:{group[0][0]}", [word for _, words in group for word in words]) for group in groups]
    else:
        whole = [("a.txt", " ".join(lines).split())]
    for identifier, words in whole:
        if not length or len(words) <= length:
            yield identifier, " ".join(words)
        else:
            for part, start in enumerate(range(0, len(words), length), 1):
                yield f"{identifier}#{part}", " ".join(words[start : start + length])


@pytest.mark.parametrize("unit", ["line", "paragraph", "file"])
@given(LINES, st.sampled_from([None, 1, 3]), st.integers(1, 40), st.sampled_from(["\n", "\r\n", "\r"]))
def test_documents_are_the_same_wherever_chunks_and_batches_end(unit, lines, length, size, line_end):
    write("a.txt", "".join(line + line_end for line in lines))
    with patch.object(decoding, "_CHUNK", 5), patch.multiple(fragments, _STRETCH=12, MAX_UNBROKEN_CHARACTERS=8):
        found = read("a.txt", size=size, document=unit, split_every=length)
    assert found == list(expected_documents(lines, unit, length))


def test_only_line_ends_end_a_line():
    assert read(write("a.txt", "a\u2028b\x0cc\x85d\n\nlast")) == [
        ("a.txt:1", "a b c d"),
        ("a.txt:2", ""),
        ("a.txt:3", "last"),
    ]


def test_text_without_spaces_is_split_at_clauses():
    parts = read(write("a.txt", "一二，三四。五六"), split_every=2)
    assert parts == [("a.txt:1#1", "一二，三四。"), ("a.txt:1#2", "五六")]


def test_a_folder_is_sorted_and_skips_what_is_hidden():
    for name in [
        "b.txt",
        "a/z.TXT",
        "B.md",
        ".git/x.txt",
        ".hidden",
        "Thumbs.db",
        "old/manifest.json",
        "old/vocab.txt",
    ]:
        write(f"docs/{name}", "one\ntwo\n")
    Path("docs/a/circle").symlink_to("..")
    assert read("docs") == [("B.md", "one two"), ("a/z.TXT", "one two"), ("b.txt", "one two")]
    assert [name for name, _ in read("docs", include="*.txt")] == ["a/z.TXT", "b.txt"]
    with pytest.raises(EmbedtoolError, match=r"no files that match --include \*.csv"):
        read("docs", include="*.csv")


def test_ids_are_relative_and_tell_files_of_one_name_apart(tmp_path):
    found = read(write(tmp_path / "x/a.txt", "one"), write("y/a.txt", "two"))
    assert found == [("x/a.txt:1", "one"), ("y/a.txt:1", "two")]


def test_ids_hold_no_control_character():
    write("docs/a\x1b[2J\n.txt", "text")
    assert read("docs") == [("a\\x1b[2J\\n.txt", "text")]


@pytest.mark.parametrize(
    ("argument", "expected"),
    [("x/news.2024-01.txt.gz", "news.2024-01"), ("A.CSV", "A"), ("v1.2/", "v1.2"), ("n.counts", "n"), ("-", "stdin")],
)
def test_stem(argument, expected):
    assert inputs.stem(argument) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fine\ncafé\n".encode("latin-1"), "a.txt, line 2 .*--encoding"),
        (b"fine\n" * 100_000 + b"\xff", "a.txt, line 100001 "),
        ("text\n".encode("utf-16"), "a.txt, line 1 .*UTF-16.*--encoding"),
        (b"%PDF-1.4\nplain enough\n", "a.txt is a PDF"),
        (b"\x7fELF\x02\x01\0\0", "a.txt, line 1 .*binary"),
        (gzip.compress(b"some words\n" * 100)[:-9], "a.txt is cut short"),
        (b"ok\n" + b"x" * (MAX_UNBROKEN_CHARACTERS + 1), "a.txt, line 2 .*limit"),
    ],
    ids=["latin-1", "late", "utf-16", "pdf", "binary", "gzip", "token"],
)
def test_what_is_not_text_is_refused_by_name(content, message):
    with pytest.raises(EmbedtoolError, match=message):
        read(write("a.txt", content))


def test_skipping_counts_what_it_passes_over():
    for name, content in {"a.txt": b"caf\xe9 au\xfflait", "b.pdf": b"%PDF-1.4", "c.png": b"\x89PNG\0\0"}.items():
        write(f"docs/{name}", content)
    skipped = Counter()
    assert read("docs", on_error="skip", skipped=skipped) == [("a.txt", "caf au lait")]
    assert skipped == {"undecodable bytes": 2, "binary files": 2}


def test_skipping_does_not_take_utf_16_for_binary():
    assert read(write("a.txt", "é".encode("utf-16")), encoding="utf-16", on_error="skip") == [("a.txt:1", "é")]


@given(LINES, st.integers(1, 30))
def test_only_its_text_decides_where_a_long_document_is_cut(lines, chunk):
    def stretches(chunk):
        with patch.object(decoding, "_CHUNK", chunk), patch.multiple(fragments, _STRETCH=12, MAX_UNBROKEN_CHARACTERS=8):
            return [batch.text for batch in batches("a.txt", size=1, document="file")]

    write("a.txt", "\n".join(lines))
    assert stretches(chunk) == stretches(1000)


def test_a_batch_ends_neither_in_a_page_nor_in_a_broken_word(monkeypatch):
    monkeypatch.setattr(fragments, "_STRETCH", 8)
    page, text = write("a.html", "<script>var a = 1;\nvar b = 2;</script>"), write("a.txt", "a develop-\nment of it")
    assert [batch.text for batch in batches(page)] == [b"<script>var a = 1;\rvar b = 2;</script>\r\n"]
    assert next(batches(text, document="file")).text == b"a develop-\rment "


def test_a_percent_sign_in_a_name_is_text():
    assert read(write("5%d.txt", "a")) == [("5%d.txt:1", "a")]
