"""Runs the examples of docs/recipes.md, as they stand there, on small corpora with planted topics."""

import csv
import gzip
import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

import embedtool
from tests.pages import examples, run_example
from tests.support import manifest, planted_text, write

TEXTS = planted_text(200).splitlines()
TOPICS = [Counter(word[1] for word in text.split()).most_common(1)[0][0] for text in TEXTS]


def follow(heading, folder):
    return [run_example(language, code, folder) for language, code in examples("recipes.md", heading)]


def test_a_topic_study(tmp_path):
    letters = str.maketrans("0123456789", "abcdefghij")
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        rows = [(f"{at:04}", TOPICS[at], text.translate(letters)) for at, text in enumerate(TEXTS)]
        csv.writer(file).writerows([("id", "group", "text"), *rows])
    _, scores, _, largest = follow("A topic study", tmp_path)
    assert [line.split("\t")[2] for line in scores.splitlines()[-3:]] == ["20", "50", "100"]
    assert manifest(tmp_path / "50.lda")["summary"]["documents"] == 180
    assert rows[0][2].split()[0] in (tmp_path / "topics.html").read_text(encoding="utf-8")
    assert len({word for word in largest.split() if word.startswith("topic_")}) == 5


def write_records(path, numbers):
    records = (json.dumps({"id": f"d{at}", "text": TEXTS[at].replace("t0w0", "heat")}) + "\n" for at in numbers)
    write(path, gzip.compress("".join(records).encode()))


@pytest.mark.skipif(not (shutil.which("make") and shutil.which("jq")), reason="needs make and jq")
def test_a_nightly_search_index(tmp_path):
    (_, makefile), (_, crontab), server = examples("recipes.md", "A nightly search index")
    write(tmp_path / "Makefile", makefile)
    (tmp_path / "venv").symlink_to(Path(sys.executable).parents[1])
    write_records(tmp_path / "archive/1.jsonl.gz", range(100))
    write_records(tmp_path / "today.jsonl.gz", range(190, 200))
    write(tmp_path / "queries.txt", "t1w0 t1w1 unheard\n")
    write(tmp_path / "qrels.tsv", "".join(f"1\td{at}\t1\n" for at in range(100) if TOPICS[at] == "1"))
    kept = ("HOME", "PATH", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")  # cron's own, and where the kernels are
    bare = {name: os.environ[name] for name in kept if name in os.environ}

    def night(status=0):
        run_example("sh", crontab.split(maxsplit=5)[5].replace("/srv/search", "."), tmp_path, status, bare)
        return embedtool.load(tmp_path / "live.lsa")

    first = night()
    assert manifest(tmp_path / "today.inferred")["summary"]["unknown_rate"] < 0.05
    write_records(tmp_path / "archive/2.jsonl.gz", range(100, 120))
    assert len(night().doc_ids) == 120
    write_records(tmp_path / "archive/3.jsonl.gz", range(120, 140))
    write(tmp_path / "queries.txt", "t2w0 t2w1\n")
    assert len(night(status=2).doc_ids) == 120
    assert len(first.doc_ids) == 100 and TOPICS[int(first.search("t1w0")[0].doc_id[1:])] == "1"
    found = [int(line.split()[0][1:]) for line in run_example(*server, tmp_path).splitlines()]
    assert len(found) == 5 and all("t0w0" in TEXTS[at] for at in found)


def test_word_vectors(tmp_path):
    text = "\n".join(TEXTS).replace("t0w0", "king").replace("t1w0", "woman").replace("t0w1 ", "man ")
    write(tmp_path / "wiki.txt", text)
    write(tmp_path / "wordsim353.tsv", "king\tman\t9\nking\twoman\t1\nt2w0\tt2w1\t8\nt2w0\tt3w0\t2\n")
    write(tmp_path / "questions-words.txt", ": planted\nking man woman t1w1\n")
    printed, from_gensim = follow("Word vectors", tmp_path)
    assert "wiki.glove\tglove" in printed and "wiki.lsa\tlsa" in printed
    nearest = printed.split("word\tscore\n")[1].split()[0]
    assert from_gensim.startswith(f"[('{nearest}',")
