import os
import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import embedtool
from embedtool.runtime.workspace import Workspace
from tests.jobs.processes import ITERATIVE, background, everything, limited, names, once
from tests.support import lines, manifest, sparse, spawn, write

TRAINERS = {kind: [*command, "--iterations", 3] for kind, command in ITERATIVE.items()}
TRAINERS["lsa"] = ["train-lsa", "--dim", 4]
each_trainer = pytest.mark.parametrize("trainer", TRAINERS.values(), ids=TRAINERS)


def test_a_second_writer_fails_at_once_and_a_dead_one_blocks_nobody(cli, planted):
    Path("temp").mkdir()
    with background("count", "-", "-o", "out", "--temp-dir", "temp") as first:
        first.stdin.write("a b\n" * 2000)
        first.stdin.flush()
        once(first, lambda: list(Path(".out.work").glob("draft-*")))
        assert "another run is writing out" in cli("count", planted / "planted.txt", "-o", "out", status=1).err
    assert names(Path("temp"))
    cli("count", planted / "planted.txt", "-o", "out", "--temp-dir", "temp")
    assert (names(Path()), names(Path("temp"))) == (["out", "temp"], [])


def test_ctrl_c_leaves_the_earlier_counts_whole(cli, planted):
    before = everything(Path(shutil.copytree(planted / "planted.counts", "out")))
    with background("count", "-", "-o", "out") as process:
        process.stdin.write("a b\n" * 2000)
        process.stdin.flush()
        once(process, lambda: list(Path(".out.work").glob("draft-*")))
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "error: stopped by SIGINT\n")
    assert (everything(Path("out")), names(Path())) == (before, ["out"])


def test_running_out_of_disk_leaves_the_old_model_and_its_readers_unharmed(cli, planted):
    model = Path(shutil.copytree(planted / "planted.lsa", "out"))
    before, reader = (everything(model), model.stat().st_mtime_ns), embedtool.load(model)
    failed = spawn("train-lsa", planted / "planted.counts", "-o", model, "-q", **limited(resource.RLIMIT_FSIZE, 9000))
    assert (failed.status, failed.out, failed.err.count("\n")) == (1, "", 1)
    assert "cannot finish out" in failed.err
    assert (everything(model), model.stat().st_mtime_ns) == before
    assert names(Path()) == ["out"]
    cli("train-lsa", planted / "planted.counts", "-o", model, "--dim", 3)
    assert np.array_equal(reader.word_vectors, np.load(planted / "planted.lsa/word_vectors.npy"))


def test_twenty_thousand_files_need_few_descriptors(cli):
    Path("texts").mkdir()
    for number in range(20_000):
        Path(f"texts/{number}.txt").write_text(f"w{number % 7} w{number % 11}")
    finished = spawn(*TRAINERS["lda"], "texts", "--threads", 8, **limited(resource.RLIMIT_NOFILE, 64))
    assert finished.status == 0, finished.err
    assert len(lines("texts.lda/doc_ids.txt")) == 20_000


def test_open_folders_need_no_descriptors_and_a_run_no_home_or_terminal(cli, planted):
    from embedtool.runtime.kernel_cache import _root

    command = "train-lda", planted / "planted.counts", "--init-from", planted / "planted.lda", "--iterations", 2
    bare = {"NUMBA_CACHE_DIR": str(_root().parent), "PYTHONDONTWRITEBYTECODE": "1"}
    finished = spawn(*command, env=bare, start_new_session=True, **limited(resource.RLIMIT_NOFILE, 20))
    assert (finished.status, finished.out) == (0, "planted.lda\n"), finished.err
    assert "\r" not in finished.err


@each_trainer
def test_read_only_counts_work_and_stay_unchanged(cli, planted, trainer):
    counts = Path(shutil.copytree(planted / "planted.counts", "disk/c.counts"))
    entries = [counts.parent, *counts.parent.rglob("*")]
    before = everything(counts), [entry.stat().st_mtime_ns for entry in entries]
    subprocess.run(["chmod", "-R", "a-w", "disk"], check=True)
    try:
        cli(*trainer, counts)
    finally:
        subprocess.run(["chmod", "-R", "u+w", "disk"], check=True)
    assert (everything(counts), [entry.stat().st_mtime_ns for entry in entries]) == before


@pytest.mark.parametrize(("kind", "option"), [("glove", "dim"), ("lsa", "dim"), ("plsa", "topics"), ("lda", "topics")])
def test_a_model_larger_than_memory_is_refused_with_what_it_needs(cli, large, kind, option):
    size = 1500 if kind == "lsa" else 10_000
    error = cli(f"train-{kind}", large, f"--{option}", size, "--memory", "200M", "-q", status=1).err
    assert f"--{option} {size} needs" in error and "--memory allows 200M" in error
    assert names(Path()) == []


@pytest.mark.parametrize("command", [["count", "--phrases"], *TRAINERS.values()], ids=["count", *TRAINERS])
def test_a_small_budget_and_working_from_disk_change_no_byte(cli, large, monkeypatch, command):
    text = large.with_suffix(".txt")
    cli(*command, text, "-o", "roomy", "--threads", 1)
    monkeypatch.setattr(Workspace, "_fits", lambda *_: False)
    cli(*command, text, "-o", "tight", "--memory", "200M", "--threads", 64)
    assert manifest("tight") == manifest("roomy")


@pytest.mark.parametrize("kind", TRAINERS)
def test_more_than_65536_words_do_not_wrap_around(cli, kind):
    words = np.array([f"w{number:05}" for number in range(70_000)]).reshape(-1, 100)
    text = "".join((" ".join(row) + "\n") * (1 + 5 * (at == 699)) for at, row in enumerate(words))
    write("in.txt", text)
    write("vocab.txt", "\n".join(words.ravel()) + "\n")
    cli("count", "in.txt", "--vocab", "vocab.txt", "--window", 1)
    assert sparse("in.counts/cooccurrence")[69_999, 69_998] == 6
    options = {"glove": [], "lsa": ["--min-docs", 1, "--dim", 1, "--weighting", "count"]}.get(kind, ["--min-docs", 1])
    cli(*TRAINERS[kind], "in.counts", "-o", "out", *options)
    if kind == "glove":  # only the last hundred words have counts whose logarithm is not zero
        weights = np.load("out/center_biases.npy") + np.load("out/context_biases.npy")
    elif kind == "lsa":
        weights = np.load("out/word_vectors.npy")[:, 0]
    else:
        weights = np.load("out/topic_shares.npy") @ np.load("out/topic_words.npy")
    assert np.median(weights[-100:]) > np.quantile(weights[:-100], 0.99)


def test_a_cell_keeps_growing_past_two_to_the_24(cli):
    cli("count", write("in.txt", b"a " * (2**24 + 1001)), "--window", 1)
    assert sparse("in.counts/documents")[0, 0] == np.float32(2**24 + 1001)
    assert sparse("in.counts/cooccurrence")[0, 0] == 2 * (2**24 + 1000)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_one_thread_holds_for_blas_too(cli, large):
    options = "--threads", 1, "--iterations", 10**6, "--checkpoint-every", 0, "-o", "out"
    with background(*ITERATIVE["plsa"], large, *options, env=os.environ | {"OPENBLAS_NUM_THREADS": "8"}) as process:
        once(process, Path("out.checkpoint").exists)
        assert (
            len(names(Path(f"/proc/{process.pid}/task"))) == 3
        )  # one works, one hands it tasks, one waits for signals


def test_random_kills_damage_nothing(planted):
    script = Path(__file__).parents[2] / "scripts/kill_test.py"
    options = "--kills", "2", "--commands", "count", "lda", "--iterations", "20", "--checkpoint-every", "0"
    done = subprocess.run([sys.executable, script, planted / "planted.txt", *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line.split()[:5] for line in done.stdout.splitlines()[1:]] == [[name, *"1000"] for name in ("count", "lda")]


@pytest.mark.parametrize("command", [["count"], *TRAINERS.values()], ids=["count", *TRAINERS])
def test_the_memory_advised_is_enough_for_every_step(cli, planted, command):
    command = [*command, planted / "planted.txt", "--memory"]
    advised = re.search(r"needs (\d+M) of memory", cli(*command, "10M", status=1).err)[1]
    cli(*command, advised)


def test_windows_gets_one_line_before_anything_of_posix_is_needed():
    program = """
import sys
from embedtool.cli.main import run
assert "embedtool.store" not in sys.modules
sys.platform, sys.modules["fcntl"] = "win32", None
sys.exit(run(["count", "in.txt"]))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "Windows is not supported" in done.stderr
