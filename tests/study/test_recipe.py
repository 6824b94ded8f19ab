"""Runs the topic recipe of docs/study.md, as it stands there, on messages with planted topics."""

import json
import lzma
import random

from tests.pages import examples, run_example
from tests.support import Finished, planted_text, write

SUBJECTS = {
    "Democratic": "health medicare insurance doctors hospitals nurses",
    "Republican": "immigration immigrants border aliens visas asylum",
    "Whig": "tariff duties imports wool iron customs",
}


def test_a_topic_study(tmp_path):
    passages = planted_text(300, topics=27, words=20, length=200).splitlines()
    messages = []
    for at, party in enumerate([*SUBJECTS] * 20):
        text = " ".join([*passages[5 * at : 5 * at + 5], *random.Random(at).choices(SUBJECTS[party].split(), k=200)])
        messages.append(json.dumps({"id": f"m{at}", "year": 1900 + at, "party": party, "text": text}) + "\n")
    write(tmp_path / "sotu.jsonl.xz", lzma.compress("".join(messages).encode()))

    _, compared, measured = (run_example(*example, tmp_path) for example in examples("study.md", "A topic study"))
    stabilities = Finished(0, compared.split("2.lda\n")[1], "").table
    assert stabilities[1]["label"] == "immigration" and float(stabilities[1]["stability"]) > 0.9
    shares = Finished(0, measured.removesuffix("sotu.html\n"), "").table
    assert len(shares) == 90 and all(row["label"] and row["documents"] == "20" for row in shares)
    assert float(shares[1]["difference_high"]) < 0 < float(shares[4]["difference_low"])
    page = (tmp_path / "sotu.html").read_text("utf-8")
    assert all(text in page for text in ('"label":"health care"', '"name":"party"', '"name":"year"'))
