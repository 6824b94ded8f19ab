import json
from pathlib import Path

import pytest

from tests.support import arrays, lines, manifest, planted_text, write


@pytest.mark.parametrize(("options", "rates"), [([], [0.2, 0.4]), (["--no-index"], [0.6, 0])])
def test_words_left_out_of_training_are_not_unknown(cli, options, rates):
    cli("train-lsa", write("c.txt", planted_text(100) + "the once\n" + "the t0w0\n" * 9), "--dim", 2, *options)
    told = cli("infer", "c.lsa", write("new.txt", "t0w0 the once\nnever t0w1\n")).err
    summary = manifest("new.inferred")["summary"]
    assert [summary["unknown_rate"], summary["filtered_rate"]] == pytest.approx(rates)
    assert f"{rates[0]:.1%} of 5 tokens are unknown" in told


def test_records_are_read_with_the_fields_of_training(cli):
    texts = planted_text(60).splitlines()
    records = [json.dumps({"key": f"d{at}", "body": text, "title": "t0w0"}) for at, text in enumerate(texts)]
    write("docs/a.jsonl", "\n".join(records))
    cli("train-lda", "docs", "--text-field", "body", "--id-field", "key", "--topics", 3, "--iterations", 5)
    assert "--text-field body --id-field key" in cli("infer", "docs.lda", "docs").err
    assert lines("docs.inferred/doc_ids.txt") == lines("docs.lda/doc_ids.txt")
    cli("infer", "docs.lda", write("plain.txt", "\n".join(texts)))
    assert arrays("plain.inferred") == arrays("docs.inferred")
    cli("infer", "docs.lda", "docs", "--text-field", "title")
    assert lines("docs.inferred/doc_ids.txt")[0] == "a.jsonl:1" and arrays("plain.inferred") != arrays("docs.inferred")
    records_score, plain_score = (cli("evaluate", "docs.lda", "--held-out", text).out for text in ("docs", "plain.txt"))
    assert records_score == plain_score
    cli("report", "docs.lda", "--corpus", "docs")
    assert any(text[:50] in Path("docs.lda.html").read_text(encoding="utf-8") for text in texts)
