import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import ndcg_score

from embedtool.evaluation.retrieval import Relevant, first_page_scores, precisions
from tests.support import write


@given(st.lists(st.integers(0, 3), min_size=2, max_size=30).filter(any))
def test_ndcg_is_scikit_learns(grades):
    grades = np.array(grades)
    relevant = Relevant(np.flatnonzero(grades), grades[grades > 0])
    expected = np.count_nonzero(grades[:10]) / 10, ndcg_score([grades], [-np.arange(len(grades))], k=10)
    assert first_page_scores(np.arange(len(grades))[:10], relevant) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1).filter(lambda rows: rows[0][1]))
def test_precisions_follow_their_definitions(documents):
    ranked = [relevant for _, relevant in sorted(documents, key=lambda document: -document[0])]
    points = [(sum(ranked[:rank]), sum(ranked[:rank]) / rank) for rank, hit in enumerate(ranked, 1) if hit]
    nine = [max(value for found, value in points if 10 * found >= tenth * len(points)) for tenth in range(1, 10)]
    values, relevant = np.array(documents).T
    expected = np.mean(nine), np.mean([value for _, value in points])
    assert precisions(values.astype(float), np.flatnonzero(relevant)) == pytest.approx(expected)


DOCUMENTS = ["cats purr softly", "dogs bark loudly", "cats chase dogs", "fish swim softly", "fish bark never"]


@pytest.mark.parametrize(
    ("corpus", "options", "name"),
    [
        ("docs.txt", [], "{}"),
        ("docs.txt", [], "docs.txt:{}"),
        ("docs.jsonl", ["--text-field", "text", "--id-field", "id"], "D{}"),
        ("folder", [], "n{}"),
    ],
)
def test_retrieval_takes_each_way_of_naming_a_document(cli, corpus, options, name):
    write("docs.txt", "\n".join(DOCUMENTS))
    write("docs.jsonl", "\n".join(json.dumps({"id": f"D{at}", "text": text}) for at, text in enumerate(DOCUMENTS, 1)))
    for at, text in enumerate(DOCUMENTS, 1):
        write(f"folder/n{at}.txt", text)
    cli("train-lsa", corpus, *options, "--dim", 2, "--min-count", 1, "-o", "model")
    write("queries.txt", "purr\nswim fish\nzebra\n")
    write("qrels.txt", "".join(f"{query} 0 {name.format(at)} 1\n" for query, at in [(1, 1), (2, 5), (3, 2)]))
    test = "model", "--queries", "queries.txt", "--qrels", "qrels.txt", "--latent-weight", 0
    [row] = json.loads(cli("evaluate", *test, "--json").out)
    assert (row["average_precision"], row["query_coverage"]) == pytest.approx(((1 + 1 / 2 + 0) / 3, 2 / 3))
    assert row["missing_documents"] == 0

    write("qrels.txt", f"1 0 {name.format(1)} 1\n1 0 {name.format(0)} 1\n")
    finished = cli("evaluate", *test, "--json")
    [row] = json.loads(finished.out)
    assert "qrels.txt, line 2" in finished.err
    assert (row["missing_documents"], row["map"], row["ndcg_at_10"]) == (
        1,
        0.5,
        pytest.approx(1 / (1 + 1 / np.log2(3))),
    )


def test_numbers_are_refused_for_records_whose_lines_are_not_their_places(cli):
    write("docs.csv", "\n".join(["text", *DOCUMENTS]))
    cli("train-lsa", "docs.csv", "--dim", 2)
    files = "--queries", write("queries.txt", "cats\n"), "--qrels", write("qrels.txt", "1 3 1\n")
    assert "docs.csv:2" in cli("evaluate", "docs.lsa", *files, status=1).err


def test_a_judged_document_in_parts_is_not_taken_for_missing(cli):
    cli("train-lsa", write("docs.txt", "\n".join([*DOCUMENTS, "cats"])), "--dim", 2, "--split-every", 2)
    files = (
        "--queries",
        write("queries.txt", "cats\n"),
        "--qrels",
        write("qrels.txt", "1 docs.txt:6 1\n1 docs.txt:1 1\n"),
    )
    assert "docs.txt:1 in parts" in cli("evaluate", "docs.lsa", *files, status=1).err
