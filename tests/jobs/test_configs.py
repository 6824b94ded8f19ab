import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.jobs.processes import names
from tests.support import PROGRAM, Finished, lines, manifest, planted_text, write

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "configs"
STEPS = ["count", "train-glove", "train-lda", "train-lsa", "train-plsa"]
needs_make = pytest.mark.skipif(not shutil.which("make"), reason="needs make")


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.name)
def test_each_config_runs_as_its_first_line_says_and_its_comments_are_valid(cli, config):
    write("corpus.txt", planted_text(60))
    content = write(config.name, config.read_text()).read_text()
    command = content.split("\n")[0].removeprefix("# embedtool ").split()
    assert manifest(cli(*command).out.strip())["files"]
    write(config.name, content.replace("\n  # ", "\n  "))
    Path("corpus.txt").unlink()
    assert "corpus.txt does not exist" in cli(*command, status=1).err


def make(*arguments, status=0):
    """The steps that make runs."""
    command = ["make", "CORPUS=texts", f"EMBEDTOOL={shlex.join(PROGRAM)}", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"MAKEFLAGS": ""})
    assert done.returncode == status, done.stderr
    return sorted(re.findall(r"-m embedtool (\S+)", done.stdout))


def age_everything():
    for path in Path().rglob("*"):
        earlier = path.stat().st_mtime_ns - 10**10
        os.utime(path, ns=(earlier, earlier))


@needs_make
def test_the_pipeline_rebuilds_only_what_is_out_of_date(cli):
    shutil.copytree(CONFIGS, ".", dirs_exist_ok=True)
    text = write("texts/inner/a b.txt", planted_text(60))
    write("count.yaml", "count:\n  document: line\n")
    assert make("-j", "4") == STEPS
    assert names(Path("models")) == [f"corpus.{kind}" for kind in ("checksum", "counts", "glove", "lda", "lsa", "plsa")]
    assert make() == []

    age_everything()
    Path("lda.yaml").touch()
    assert make("OPTIONS=--memory=1M", status=2) == ["train-lda"]
    assert make("WARM=1") == ["train-lda"]
    assert manifest("models/corpus.lda")["settings"]["init_from"] == "corpus.lda"
    assert make() == []

    age_everything()
    text.touch()
    assert make("--dry-run") == STEPS
    assert make("counts") == ["count"]
    assert make("--dry-run") == STEPS[1:]

    os.utime(write("older.txt", planted_text(50)), (0, 0))
    assert make("counts", "--dry-run", "CORPUS=older.txt") == ["count"]
    assert make("counts", "--dry-run") == []
    os.utime(write(text, planted_text(60, seed=1)), (0, 0))
    assert make("counts", "--dry-run") == ["count"]


@needs_make
def test_the_sweep_ends_in_one_table_that_shows_the_true_size(cli):
    shutil.copytree(CONFIGS, ".", dirs_exist_ok=True)
    write("texts", planted_text(200, topics=4))
    sweep = "sweep", "SIZES=4 12", "SEEDS=1 2"
    command = ["make", "-s", "-j2", "CORPUS=texts", f"EMBEDTOOL={shlex.join(PROGRAM)}", *sweep]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"MAKEFLAGS": ""})
    true, too_many = Finished(done.returncode, done.stdout, done.stderr).table
    assert (true["topics"], true["models"], true["stable_topics"], too_many["topics"]) == ("4", "2", "4", "12")
    assert float(true["stability"]) > 0.95 > float(too_many["stability"])
    assert lines("models/corpus.sweep/4-1.lda/doc_ids.txt") != lines("models/corpus.sweep/4-2.lda/doc_ids.txt")
    assert make(*sweep) == ["compare"]


@needs_make
def test_the_crontab_lines_of_the_manual_run(cli, tmp_path):
    shutil.copytree(CONFIGS, ".", dirs_exist_ok=True)
    write("news.txt", planted_text(60))
    write("venv/bin/embedtool", f'#!/bin/sh\nexec {shlex.join(PROGRAM)} "$@"\n').chmod(0o755)
    jobs = re.findall(r"^\d+ \d+ \* \* \* (.*)", (ROOT / "docs/unattended.md").read_text(), re.MULTILINE)
    for job in jobs:
        done = subprocess.run(job.replace("/srv/news", str(tmp_path)), shell=True, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert manifest("news.lda")["kind"] == manifest("models/corpus.lda")["kind"] == "lda"
