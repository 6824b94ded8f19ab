"""Runs the nightly recipe of docs/search.md, as it stands there."""

import gzip
import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import embedtool
from tests.pages import examples, run_example
from tests.support import planted_text, write

TEXTS = [text.replace("t0w0", "heat") for text in planted_text(120).splitlines()]


def write_records(path, documents):
    records = (json.dumps({"id": f"d{number}", "text": text}) + "\n" for number, text in documents)
    write(path, gzip.compress("".join(records).encode()))


@pytest.mark.skipif(not (shutil.which("make") and shutil.which("jq")), reason="needs make and jq")
def test_a_nightly_search_index(tmp_path):
    (_, makefile), (_, crontab), server = examples("search.md", "A nightly search index")
    nightly, monthly = (line.split(maxsplit=5)[5].replace("/srv/search", ".") for line in crontab.splitlines())
    write(tmp_path / "Makefile", makefile)
    (tmp_path / "venv").symlink_to(Path(sys.executable).parents[1])
    write_records(tmp_path / "archive/1.jsonl.gz", enumerate(TEXTS[:100]))
    write(tmp_path / "queries.txt", "t1w0 t1w1 unheard\n")
    write(tmp_path / "qrels.tsv", "".join(f"1\td{at}\t1\n" for at in range(100) if TEXTS[at].count("t1w") > 20))
    kept = ("HOME", "PATH", "PYTHONPATH", "NUMBA_CACHE_DIR", "XDG_CACHE_HOME")  # cron's own, and where the code is
    bare = {name: os.environ[name] for name in kept if name in os.environ}

    def live_after(command, status=0):
        run_example("sh", command, tmp_path, status, bare)
        return embedtool.load(tmp_path / "live.lsa")

    first = live_after(nightly)
    write_records(tmp_path / "archive/2.jsonl.gz", [*enumerate(TEXTS[100:], 100), (3, "zebra " * 5), (4, "zebra")])
    second = live_after(nightly)
    assert (len(first.doc_ids), len(second.doc_ids), second.summary["last_added"]["documents"]) == (100, 120, 22)
    assert second.search("zebra")[0].doc_id == "d3" and "zebra" not in second.words

    third = live_after(monthly)
    assert third.doc_ids == second.doc_ids and "zebra" in third.words
    write(tmp_path / "queries.txt", "t2w0 t2w1\n")
    live_after(monthly, status=2)
    assert (tmp_path / "live.lsa").readlink().name == "b.lsa"
    found = [int(line.split()[0][1:]) for line in run_example(*server, tmp_path).splitlines()]
    assert len(found) == 5 and all("heat" in TEXTS[at] for at in found)
