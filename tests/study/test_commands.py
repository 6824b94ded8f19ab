import json
from pathlib import Path

import numpy as np
import pandas
import pytest

import embedtool
from tests.support import arrays, lines, manifest, planted_text, sparse, write


def test_prevalence_is_the_mean_over_whole_speeches_of_what_export_writes(cli, speeches):
    model, metadata = speeches / "speeches.lda", ("--metadata", speeches / "speeches.csv")
    found = cli("prevalence", model, *metadata, "--by", "party", "--baseline", "right", "--json")
    table = pandas.DataFrame(json.loads(found.out)).set_index(["topic", "group"])
    assert " ".join(table) == "label documents share low high difference difference_low difference_high"
    assert (table.documents == 60).all() and "1 documents have no word" in found.err

    parts = pandas.read_csv(cli("export", model, "--format", "csv", *metadata, "-o", "a.csv").out.strip())
    assert list(parts) == ["doc_id", "party", "year", "balance", "topic_0", "topic_1", "topic_2"]
    assert parts.balance.min() == -59.5
    means = parts.dropna().groupby("party").mean(numeric_only=True).filter(like="topic")
    assert table.share.tolist() == pytest.approx(means.T.values.ravel())
    of_left = next(row["topic"] for row in embedtool.load(model).topics() if row["words"][0].startswith("t0"))
    assert table.difference_low[of_left, "left"] > 0.2


def test_years_are_taken_in_steps_whatever_the_threads(cli, speeches):
    command = "prevalence", speeches / "speeches.lda", "--metadata", speeches / "speeches.csv", "--by", "year"
    table = cli(*command, "--threads", 1).table
    assert [row["group"] for row in table[:3]] == ["1900", "1910", "1920"]
    assert cli(*command, "--threads", 3).table == table
    coarse = cli(*command, "--step", 50, "--baseline", 1975, "--control", "party").table[:3]
    assert [(row["documents"], row["difference"] == "0") for row in coarse] == [("50", 0), ("50", 1), ("20", 0)]


def test_a_side_table_is_joined_by_id_and_what_does_not_match_is_counted(cli, speeches):
    rows = "".join(f"s{at};{'ab'[at % 2]}\r\n" for at in [*range(110, 10, -1), 50, 999])
    command = "prevalence", speeches / "speeches.lda", "--by", "side", "--id-field", "speech", "--metadata"
    found = cli(*command, write("side.csv", "\ufeffspeech;side\r\n" + rows))
    assert {row["documents"] for row in found.table} == {"50"}
    assert "21 documents have no record in side.csv, such as s0" in found.err and "1 ids" in found.err
    assert "s50 twice" in cli(*command, write("two.csv", f"speech;side\n{rows}s50;b\n"), status=1).err
    assert "like 7, and the documents' are like s0" in cli(*command, write("c.csv", "speech,side\n7,a\n"), status=1).err


@pytest.mark.parametrize(
    "options, status, message",
    [
        ("--by prty", 1, "party"),
        ("--by party --baseline lft", 1, "did you mean left"),
        ("--by party --by year", 2, "one --by"),
        ("--by party --step 5", 2, "holds categories"),
    ],
)
def test_prevalence_refuses(cli, speeches, options, status, message):
    metadata = "--metadata", speeches / "speeches.csv"
    assert message in cli("prevalence", speeches / "speeches.lda", *metadata, *options.split(), status=status).err


def test_labels_name_topics_everywhere_and_stay_text_in_csv(cli, speeches):
    model, labels = speeches / "speeches.lda", ("--labels", write("names", '0 =1+1, "so"\n2 party\n'))
    metadata = "--metadata", write("m.csv", "id,party,@x\ns1,=cmd(),-2+3\n")
    expected = ['=1+1, "so"', "", "party"]
    assert "label" not in cli("topics", model).table[0]
    for command in ["topics"], ["compare", model], ["prevalence", *metadata, "--by", "party"]:
        assert [row["label"] for row in cli(*command, model, *labels).table] == expected
    cli("export", model, "--format", "csv", *labels, *metadata, "-o", "a.csv")
    assert lines("a.csv")[0] == 'doc_id,party,\'@x,"\'=1+1, ""so""",topic_1,party_2'
    assert lines("a.csv")[1].startswith("s0#1,,,0.") and lines("a.csv")[4].startswith("s1#1,'=cmd(),'-2+3,")


def test_the_text_is_no_metadata_even_if_its_field_was_never_named(cli):
    corpus = write("a.csv", "id,body\na,cat dog\nb,dog eel\n")
    cli("train-lda", corpus, "--id-field", "id", "--topics", 2)
    cli("export", "a.lda", "--format", "csv", "--metadata", corpus, "-o", "shares.csv")
    assert lines("shares.csv")[0] == "doc_id,topic_0,topic_1"


@pytest.mark.parametrize("kind", ["plsa", "lda"])
def test_an_empty_document_is_never_exported_as_a_topic(cli, kind):
    text = write("a.txt", "cat dog cat\n\ncat dog eel\neel\n")
    model = cli(f"train-{kind}", text, "--topics", 2).out.strip()
    for folder in model, cli("infer", model, text).out.strip():
        cli("export", folder, "--format", "csv", "-o", f"{folder}.csv")
        assert pandas.read_csv(f"{folder}.csv").topic_0.isna().tolist() == [False, True, False, False]
        cli("export", folder, "--format", "projector", "--rows", "documents", "-o", "p")
        assert lines("p/metadata.tsv") == ["a.txt:1", "a.txt:3", "a.txt:4"] and len(lines("p/vectors.tsv")) == 3
    cli("export", model, "--format", "ldavis", "-o", "v.json")
    assert json.loads(Path("v.json").read_text())["doc_lengths"] == [3, 3, 1]


def test_topics_are_matched_one_to_one_across_sizes_and_vocabularies(cli, planted):
    other = write("other.txt", planted_text(topics=4, words=30, seed=1).replace("t3", "new"))
    first, second = embedtool.load(planted / "planted.lda"), embedtool.train_lda(other, topics=4)
    second.save("other.lda")
    rows = json.loads(cli("compare", planted / "planted.lda", "other.lda", planted / "planted.lda", "--json").out)
    words = pandas.concat([pandas.DataFrame(each.topic_words, columns=each.words) for each in (first, second)])
    unit = words.fillna(0).values / np.linalg.norm(words.fillna(0).values, axis=1, keepdims=True)
    for row in rows:
        partner, itself = row["matches"]
        cosine = 0 if partner is None else unit[row["topic"]] @ unit[5 + partner]
        assert (row["stability"], itself) == (pytest.approx((cosine + 1) / 2, abs=1e-5), row["topic"])
        assert (cosine > 0.9) == (row["words"][0][:2] in ("t0", "t1", "t2"))
    assert sorted(row["matches"].split()[0] for row in cli("compare", planted / "planted.lda", "other.lda").table) == [
        *"-0123"
    ]


def test_compare_takes_two_models_of_words_but_no_mixture(cli, planted):
    glove, lsa, lda = (planted / f"planted.{kind}" for kind in ("glove", "lsa", "lda"))
    assert len(cli("compare", glove, lsa, "--top", 3).table) == 3
    assert "two at a time" in cli("compare", glove, lsa, glove, status=2).err
    assert "needs plsa or lda" in cli("compare", lda, glove, status=1).err
    assert "two models or more" in cli("compare", lda, status=2).err


def test_a_sample_holds_its_documents_unchanged_and_follows_its_seed(cli, planted):
    counts = planted / "planted.counts"
    for name, options in {"a": "--threads 1", "b": "--threads 3 --memory 200M", "c": "--seed 1"}.items():
        cli("sample", counts, "-o", name, *options.split())
    rows = [lines(counts / "doc_ids.txt").index(name) for name in lines("a/doc_ids.txt")]
    assert len(rows) == manifest("a")["summary"]["documents"] == 240
    assert (sparse("a/documents") != sparse(counts / "documents")[rows]).nnz == 0
    assert (np.load("a/word_counts.npy") == sparse("a/documents").sum(0)).all()
    assert arrays("a") == arrays("b") != arrays("c")
