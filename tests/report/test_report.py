import gzip
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import embedtool
from embedtool.report import page, words
from embedtool.report.layout import layout
from tests.support import lines, planted_text, write

KINDS = ["glove", "lsa", "plsa", "lda"]


def report(cli, *arguments, **options):
    """The data in the page that the command writes."""
    text = Path(cli("report", *arguments, **options).out.strip()).read_text("utf-8")
    return json.loads(re.search('type="application/json">(.*?)</script>', text)[1])


def shown_documents(content):
    return [document for topic in content["topics"] for document in topic["documents"]]


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_is_repeatable_and_holds_no_text_or_path(cli, planted, kind):
    content = report(cli, planted / f"planted.{kind}", "--threads", 1)
    text = Path(f"planted.{kind}.html").read_text("utf-8")
    assert not re.search(r"t\dw\d+ t\dw\d+", text)
    assert str(planted) not in text
    assert re.findall(r'(?:src|href)="(.*?)"', text) == ["data:,"]
    assert content["lookup"]["words"] == lines(planted / f"planted.{kind}/vocab.txt")
    assert content["curve"]["points"]
    assert bool(content["map"]) == (kind in ("glove", "lsa"))
    assert report(cli, planted / f"planted.{kind}", "--threads", 3) == content


def test_topics_are_as_the_other_commands_give_them(cli, planted):
    model = planted / "planted.lda"
    listed = json.loads(cli("topics", model, "--documents", 5, "--top", 12, "--json").out)
    scored = json.loads(cli("evaluate", model, "--per-topic", "--json").out)
    for topic, row, score in zip(report(cli, model)["topics"], listed, scored, strict=True):
        assert topic["number"] == row["topic"]
        assert [word for word, _ in topic["words"]] == row["words"]
        assert [document["id"] for document in topic["documents"]] == row["documents"]
        assert (topic["share"], topic["npmi"]) == pytest.approx((row["share"], score["npmi"]), 1e-3)


def test_excerpts_open_the_right_documents_even_if_the_file_was_renamed(cli, planted):
    texts = lines(planted / "planted.txt")
    write("moved.txt.gz", gzip.compress((planted / "planted.txt").read_bytes()))
    content = report(cli, planted / "planted.plsa", "--corpus", "moved.txt.gz")
    for document in shown_documents(content):
        excerpt = content["excerpts"][str(document["row"])]
        assert 200 < len(excerpt) <= 281
        assert texts[int(document["id"].split(":")[1]) - 1].startswith(excerpt.removesuffix("…"))


@pytest.mark.parametrize("repeats", [False, True])
def test_records_are_read_as_in_training_and_matched_by_id(cli, repeats):
    texts = [f"unique{at} {text}" for at, text in enumerate(planted_text(60).splitlines())]
    records = [json.dumps({"key": at % 7 if repeats else at, "body": text, "x": ""}) for at, text in enumerate(texts)]
    cli("train-lda", write("a.jsonl", "\n".join(records)), "--text-field", "body", "--id-field", "key", "--topics", 3)
    content = report(cli, "a.lda", "--corpus", write("b.jsonl", "\n".join(records if repeats else records[::-1])))
    for document in shown_documents(content):
        assert content["excerpts"][str(document["row"])].startswith(f"unique{document['row']} ")


def test_other_text_is_never_shown_as_a_document(cli, planted):
    model, texts = planted / "planted.lda", lines(planted / "planted.txt")
    write("planted.txt", planted_text(length=50, seed=4))
    assert "has other text" in cli("report", model, "--corpus", "planted.txt", "-o", "r.html", status=1).err
    assert not Path("r.html").exists()
    changed = shown_documents(report(cli, model))[0]["row"]
    write("planted.txt", "\n".join([*texts[:changed], "something else", *texts[changed + 1 :]]))
    assert "1 top documents" in cli("report", model, "--corpus", "planted.txt", "-o", "r.html").err
    assert "something else" not in Path("r.html").read_text("utf-8")


def test_no_file_is_lost_to_a_report(cli, planted):
    model, corpus = planted / "planted.lda", write("planted.txt", planted_text())
    assert "is an input" in cli("report", model, "--corpus", corpus, "-o", corpus, status=1).err
    assert "inside" in cli("report", model, "-o", model / "vocab.txt", status=1).err
    mine = write("planted.lda.html", "mine")
    assert "-o" in cli("report", model, status=1).err
    assert mine.read_text() == "mine"
    assert cli("report", model, "-o", mine).out == "planted.lda.html\n"


def test_the_lookup_keeps_to_its_room_and_close_to_the_cosines(planted):
    model = embedtool.load(planted / "planted.glove")
    held = words.lookup(model, 1000)
    assert 900 < len(page.as_json(held["words"])) + len(held["vectors"]) <= 1001
    rounded = np.reshape([held["levels"].index(level) - held["zero"] for level in held["vectors"]], (-1, 8))
    rounded, exact = (words.unit_rows(np.float32(each)) for each in (rounded, model.word_vectors[: len(rounded)]))
    assert np.abs(rounded @ rounded.T - exact @ exact.T).max() < 0.03


def test_the_map_keeps_groups_together():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(6), 15)
    points = layout(np.float32(random.normal(size=(6, 20))[groups] + random.normal(0, 0.4, (90, 20))), 10)
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(90)
    assert (groups[distances.argmin(1)] == groups).all()


@given(arrays(np.float32, st.tuples(st.integers(1, 9), st.integers(1, 3)), elements=st.integers(-2, 2)))
def test_any_vectors_get_places_on_the_map(vectors):
    points = layout(vectors, 8)
    assert points.shape == (len(vectors), 2)
    assert ((points >= 0) & (points <= 1)).all()


@given(st.lists(st.sampled_from(["</script>", "<!--", "\\", '"', "\u2028", "\udcff", "$title", "é"])).map("".join))
def test_no_text_can_leave_its_json(text):
    written = page.as_json([text])
    assert b"<" not in written.encode()
    assert json.loads(written) == [text]
