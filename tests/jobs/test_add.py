import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import embedtool
from embedtool.counting.interner import as_lines
from embedtool.counting.lines import Lines
from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import Workspace
from embedtool.search.placement import place
from tests.support import arrays, lines, manifest, planted_text, sparse, write

TEXTS = planted_text(120).splitlines()
OLD = {f"d{at}": text for at, text in enumerate(TEXTS[:100])} | {"d5": "t1w0 oldsecret", "d6": "t2w0 sharedcode"}
NEW = {"n0": TEXTS[100] + " zebra" * 9, "d5": TEXTS[101], "n1": "sharedcode t3w0", "n2": ""}
FIELDS = "--text-field", "text", "--id-field", "id"


def records(name, documents):
    return write(name, "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in documents.items()))


@pytest.mark.parametrize("kind", ["lsa", "plsa", "lda"])
def test_old_vectors_stay_and_new_ones_are_inferred(cli, kind):
    cli(f"train-{kind}", records("old.jsonl", OLD), *FIELDS, "--dim" if kind == "lsa" else "--topics", 5, "-o", "old")
    cli("add", "old", records("new.jsonl", NEW), "-o", "both")
    old, both = embedtool.load("old"), embedtool.load("both")
    assert both.doc_ids == list(OLD | NEW) and np.array_equal(both.word_vectors, old.word_vectors)
    assert np.array_equal(np.delete(both.doc_vectors[:100], 5, 0), np.delete(old.doc_vectors, 5, 0))
    assert np.array_equal(both.doc_vectors[[100, 5, 101, 102]], old.infer(NEW.values()))
    assert both.doc_lengths[[100, 5, 101, 102]].tolist() == [60, 60, 1, 0]
    assert (both.summary["documents"], both.summary["last_added"]["replaced"]) == (103, 1)
    assert both.search("zebra")[0].doc_id == "n0"
    for command in (["info", "--verify"], ["report"], ["topics", "--documents", 2]):
        cli(command[0], "both", *command[1:])
    if kind == "lda":
        assert sparse("both/doc_topic_counts", 5).sum(1)[[4, 5, 100]].tolist() == [60, 0, 0]


def test_the_words_rank_as_after_a_fresh_training_and_cannot_be_read(cli):
    cli("train-lsa", records("old.jsonl", OLD), *FIELDS, "--dim", 5, "-o", "m")
    cli("train-lsa", records("all.jsonl", OLD | NEW), *FIELDS, "--dim", 5, "-o", "fresh")
    before = embedtool.load("m")
    cli("add", "m", records("new.jsonl", NEW), "-o", "m")
    after, fresh = embedtool.load("m"), embedtool.load("fresh")
    for query in ("zebra t0w1", "sharedcode", "t1w0 t2w3 t4w39"):
        assert dict(after.search(query, top=200, latent_weight=0)) == pytest.approx(
            dict(fresh.search(query, top=200, latent_weight=0))
        )
    assert not any(b"zebra" in path.read_bytes() for path in Path("m").rglob("*") if path.is_file())
    assert before.search("oldsecret")[0].doc_id == "d5"
    assert "does not know: oldsecret" in cli("search", "m", "oldsecret", status=1).err
    table = cli("search", "m", "--like", "n1", "--corpus", "old.jsonl", "--corpus", "new.jsonl", "--top", 200).table
    assert {row["doc_id"]: row["excerpt"] for row in table}["d5"].strip("…") in TEXTS[101]


def test_adding_twice_or_on_other_threads_changes_no_byte(cli):
    cli("train-lsa", records("old.jsonl", OLD), *FIELDS, "--dim", 5, "-o", "m")
    cli("add", "m", records("new.jsonl", NEW), "-o", "once", "--threads", 1)
    cli("add", "once", "new.jsonl", "--text-field", "text", "-o", "twice", "--threads", 7)
    assert arrays("once") == arrays("twice") and manifest("twice")["inputs"] == ["old.jsonl", "new.jsonl"]


def test_a_model_without_an_index_takes_documents_and_one_without_documents_does_not(cli, planted):
    cli("train-lsa", records("old.jsonl", OLD), *FIELDS, "--dim", 5, "--no-index", "-o", "m")
    cli("add", "m", records("new.jsonl", NEW), "-o", "m")
    assert not Path("m/index").exists() and len(embedtool.load("m").search(like="n0")) == 10
    assert "without documents" in cli("add", planted / "planted.glove", "new.jsonl", "-o", "g", status=1).err


def test_a_grown_file_is_taken_but_another_of_its_name_replaces_nothing(cli):
    cli("train-lsa", write("today.txt", "\n".join(TEXTS[:50])), "--dim", 5, "-o", "m")
    cli("add", "m", write("today.txt", "\n".join(["edited", *TEXTS[1:60]])), "-o", "m")
    assert len(lines("m/doc_ids.txt")) == 60
    before = arrays("m")
    assert "--id-field" in cli("add", "m", write("today.txt", "\n".join(TEXTS[60:])), "-o", "m", status=1).err
    assert arrays("m") == before


def test_a_document_in_parts_is_replaced_whole(cli):
    cli("train-lsa", records("old.jsonl", OLD), *FIELDS, "--dim", 5, "--split-every", 20, "-o", "m")
    cli("add", "m", records("new.jsonl", {"d0": "zebra " * 30, "d1": "zebra", "d5": "zebra " * 30}), "-o", "m")
    model = embedtool.load("m")
    parts = [name for name in model.doc_ids if name.split("#")[0] in ("d0", "d1", "d5")]
    assert parts == ["d0#1", "d0#2", "d1", "d5#1", "d5#2"] == sorted(dict(model.search("zebra")))
    assert model.search("sharedcode")[0].doc_id == "d6"


def test_from_python(planted):
    model = embedtool.load(planted / "planted.lsa").add(["t0w0 zebra"], ids=["new"])
    assert model.search("zebra")[0].doc_id == model.doc_ids[-1] == "new"


IDS = st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=12)


@given(IDS, IDS)
def test_the_last_version_takes_the_first_place(old, new):
    with Engine(1, Workspace(Path(), 2**30, 1)) as engine:
        placement = place(engine, Lines.of(as_lines(old)), Lines.of(as_lines(new)), in_parts=False)
    last = {name: row for row, name in enumerate(new)}
    expected = [
        (-1, last[name]) if name in last else (row, -1)
        for row, name in enumerate(old)
        if name not in last or name not in old[:row]
    ]
    expected += sorted((-1, row) for name, row in last.items() if name not in old)
    assert list(zip(placement.old.tolist(), placement.new.tolist(), strict=True)) == expected
    assert placement.moved.tolist() == [
        expected.index((row, -1)) if name not in last else -1 for row, name in enumerate(old)
    ]
