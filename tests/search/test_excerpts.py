import gzip
import json

import pytest

from embedtool.search import seeking, texts
from embedtool.text import reader
from tests.support import planted_text, write

TEXTS = planted_text(1500, length=30).splitlines()
FILLER = "Nothing much was said in this sentence of the report. " * 12


def test_the_passage_is_the_one_with_the_querys_words(cli):
    wanted = "The brakes of the car had failed on the hill."
    write("c.txt", planted_text(60) + f"A car. {FILLER}{wanted} {FILLER}\n")
    cli("train-lsa", "c.txt", "--dim", 5, "--stem", "english")
    first = cli("search", "c.lsa", "car brake", "--corpus", "c.txt").table[0]
    assert list(first) == ["query", "rank", "doc_id", "score", "excerpt"]
    assert wanted in first["excerpt"] and len(first["excerpt"]) < 250


def test_a_hit_without_the_querys_words_shows_the_passage_on_its_subject(cli):
    write("c.txt", planted_text(100) + "t0w1 t0w2 " * 40 + "t3w1 t3w2 " * 40 + "t1w1 t1w2 " * 40 + "\n")
    cli("train-lsa", "c.txt", "--dim", 5)
    table = cli("search", "c.lsa", "t3w0", "--corpus", "c.txt", "--top", 101).table
    assert {row["doc_id"]: row["excerpt"] for row in table}["c.txt:101"].count("t3") > 40


def test_a_hits_passage_does_not_depend_on_the_other_hits(cli):
    write("c.txt", planted_text(80, length=150) + "t3w0\n")
    cli("train-lda", "c.txt", "--topics", 5)
    few, many = (cli("search", "c.lda", "t3w0 t1w4", "--corpus", "c.txt", "--top", top).table for top in (1, 81))
    assert few[0]["excerpt"] == many[0]["excerpt"]
    assert {row["doc_id"]: row["excerpt"] for row in many}["c.txt:81"] == "t3w0"


def test_an_excerpt_is_plain_text(cli):
    write("c.txt", planted_text(60) + "<p>e4711 \x1b]0;title\x07 <b>rang</b>\tthe \u202ebell</p>\n")
    cli("train-lsa", "c.txt", "--dim", 5)
    (hit,) = cli("search", "c.lsa", "e4711", "--corpus", "c.txt").table
    assert hit["excerpt"].isprintable() and "rang the" in hit["excerpt"] and "<" not in hit["excerpt"]


@pytest.fixture
def text_read(monkeypatch):
    """Makes small files worth seeking in, and counts the documents that are read."""
    monkeypatch.setattr(seeking, "STRETCH_BYTES", 512)
    monkeypatch.setattr(texts, "_SEEKING_COSTS", 512)
    documents, read = reader.documents, []

    def counted(*arguments):
        for document in documents(*arguments):
            read.append(document)
            yield document

    monkeypatch.setattr(reader, "documents", counted)
    return read


@pytest.mark.parametrize(
    ("name", "content", "options", "seeks"),
    [
        ("c.txt", "\n".join(TEXTS), [], True),
        ("c.txt", "\ufeff" + "\r\n\r\n".join(TEXTS), [], True),
        ("c.txt", "\n".join(TEXTS[:500] * 3), [], True),
        ("c.txt", "\n".join(TEXTS), ["--split-every", 20], True),
        ("c.txt", "\n".join(TEXTS), ["--no-index"], False),
        ("c.txt.gz", gzip.compress("\n".join(TEXTS).encode()), [], False),
        ("c.csv", "\n".join(["text", *TEXTS]), [], False),
        (
            "c.jsonl",
            "\n".join(json.dumps({"key": f"c:{at}", "text": text}) for at, text in enumerate(TEXTS, 1)),
            ["--text-field", "text", "--id-field", "key"],
            True,
        ),
    ],
    ids=["lines", "windows", "repeats", "parts", "unindexed", "compressed", "table", "records"],
)
def test_each_hit_gets_its_own_text(cli, text_read, name, content, options, seeks):
    cli("train-lsa", write(name, content), "--dim", 5, *options, "-o", "m")
    finished = cli("search", "m", "t1w30 t2w20", "--corpus", name, "--top", 5)
    assert not finished.err and (not seeks or len(text_read) < 400)
    lines = content.split("\n") if isinstance(content, str) and not name.endswith("jsonl") else TEXTS
    for hit in finished.table:
        assert hit["excerpt"] and hit["excerpt"] in lines[int(hit["doc_id"].split(":")[1].split("#")[0]) - 1]


def test_a_renamed_file_is_taken_and_a_changed_document_is_not(cli, text_read):
    cli("train-lsa", write("c.txt", "\n".join(TEXTS)), "--dim", 5)
    table = cli("search", "c.lsa", "t1w30", "--corpus", "c.txt").table
    changed = "\n".join(TEXTS).replace(table[0]["excerpt"], table[0]["excerpt"].replace("t1w30", "t4w0"))
    finished = cli("search", "c.lsa", "t1w30", "--corpus", write("renamed.txt", changed))
    assert [row["excerpt"] for row in finished.table] == ["", *(row["excerpt"] for row in table[1:])]
    assert "have changed" in finished.err
    other = write("c.txt", planted_text(1500, length=30, seed=1))
    assert "other text" in cli("search", "c.lsa", "t1w30", "--corpus", other, status=1).err


def test_only_the_files_of_hits_are_read(cli, text_read):
    for at, text in enumerate(TEXTS[:50]):
        write(f"docs/{at}.txt", text)
    cli("train-lda", "docs", "--topics", 5, "--iterations", 5)
    table = cli("search", "docs.lda", "--like", "7.txt", "--corpus", "docs", "--top", 3).table
    assert len(text_read) == 3
    assert [row["excerpt"] for row in table] == [TEXTS[int(row["doc_id"].removesuffix(".txt"))] for row in table]
