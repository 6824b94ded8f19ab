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
from tests.support import lines, planted_text, spawn, write

KINDS = ["glove", "lsa", "plsa", "lda"]


def report(cli, *arguments, **options):
    """The data in the page that the command writes."""
    text = Path(cli("report", *arguments, **options).out.strip()).read_text("utf-8")
    return json.loads(re.search('type="application/json">(.*?)</script>', text)[1])


def shown_documents(content):
    return [document for ends in content["top_documents"].values() for end in ends for document in end]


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
    content = report(cli, model)
    for topic, row, score in zip(content["topics"], listed, scored, strict=True):
        assert topic["number"] == row["topic"]
        assert [word for word, _ in topic["words"]] == row["words"]
        assert [document["id"] for document in content["top_documents"][str(row["topic"])][0]] == row["documents"]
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
    assert "1 documents" in cli("report", model, "--corpus", "planted.txt", "-o", "r.html").err
    assert "something else" not in Path("r.html").read_text("utf-8")


def test_no_file_is_lost_to_a_report(cli, planted):
    model, corpus = planted / "planted.lda", write("planted.txt", planted_text())
    assert "is an input" in cli("report", model, "--corpus", corpus, "-o", corpus, status=1).err
    assert "inside" in cli("report", model, "-o", model / "vocab.txt", status=1).err
    mine = write("planted.lda.html", "mine")
    assert "-o" in cli("report", model, status=1).err
    assert mine.read_text() == "mine"
    assert cli("report", model, "-o", mine).out == "planted.lda.html\n"


def test_a_report_on_standard_output_is_alone_there(planted):
    assert spawn("report", planted / "planted.lda", "-o", "/dev/stdout").out.endswith("</html>\n")


def test_a_report_is_as_private_as_its_metadata(cli, speeches):
    write("side.csv", "id,side\ns1,a\ns2,b\n").chmod(0o600)
    report(cli, speeches / "speeches.lda", "--metadata", "side.csv", "--by", "side")
    assert Path("speeches.lda.html").stat().st_mode & 0o077 == 0


def test_too_little_memory_is_refused_with_an_amount_that_is_enough(cli, planted):
    refusal = cli("report", planted / "planted.lda", "--memory", "200M", status=1).err
    assert report(cli, planted / "planted.lda", "--memory", re.search(r"needs (\d+M)", refusal)[1])


@pytest.mark.parametrize("own_list", [False, True])
def test_no_rare_or_privately_stopped_word_is_named(cli, own_list):
    texts = [f"{text} the of and everywhere" for text in planted_text(1000).splitlines()]
    write("a.txt", "\n".join([*texts, "t0w0 hunter2x " + "onedocument " * 9]))
    stops = ["--stopwords", f"{write('stop.txt', 't1w7')},en"] if own_list else ["--stopwords", "en"]
    cli("train-lda", "a.txt", "--topics", 5, "--iterations", 5, *stops)
    named = [word for each in report(cli, "a.lda")["missing"]["named"] for word in each["words"]]
    assert sorted(named) == (["and", "of", "the"] if own_list else ["and", "everywhere", "of", "the"])
    assert not re.search("hunter2x|onedocument" + "|t1w7" * own_list, Path("a.lda.html").read_text("utf-8"))


def test_shares_are_those_of_prevalence(cli, speeches):
    model, corpus = speeches / "speeches.lda", speeches / "speeches.csv"
    content = report(cli, model, "--corpus", corpus, "--by", "party", "--by", "year", "--baseline", "right")
    assert content["prevalence"][0]["baseline"] == 1
    for row in json.loads(cli("prevalence", model, "--metadata", corpus, "--by", "year", "--json").out):
        field = content["prevalence"][1]
        held = {
            name: values[field["names"].index(row["group"])]
            for name, values in field["topics"][str(row["topic"])].items()
        }
        assert held == pytest.approx({name: row[name] for name in held}, rel=1e-3)
    assert [field["name"] for field in report(cli, model, "--metadata", corpus)["prevalence"]] == ["party", "year"]
    side = "--metadata", write("side.csv", "speech,side\ns1,a\ns2,b\n"), "--id-field", "speech", "--by", "side"
    assert report(cli, model, "--corpus", corpus, *side)["excerpts"]
    assert "--metadata" in cli("report", model, "--by", "party", status=2).err


@pytest.mark.parametrize("kind", KINDS)
def test_the_methods_give_the_version_the_seed_and_a_reference_for_each_citation(cli, planted, kind):
    methods = report(cli, planted / f"planted.{kind}")["methods"]
    assert f"embedtool {embedtool.__version__}" in methods["text"] and "seed = 0" in methods["text"]
    assert sorted(re.findall(r" (\d{4})\)", methods["text"])) == sorted(
        re.findall(r"\((\d{4})\)", str(methods["references"]))
    )
    assert methods["references"] and "None" not in methods["text"]


def test_the_lookup_keeps_to_its_room_and_close_to_the_cosines(planted):
    model = embedtool.load(planted / "planted.glove")
    held = words.lookup(model.fitted, 1000)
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
    assert b"<" not in written
    assert json.loads(written) == [text]
