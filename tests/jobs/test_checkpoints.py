import errno
import json
import resource
import shutil
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

import embedtool
from embedtool.errors import Interrupted
from embedtool.jobs.checkpoints import Checkpointer
from embedtool.jobs.run import Run
from embedtool.models import tiling
from embedtool.models.iterative import Iterative
from embedtool.runtime.engine import Engine
from embedtool.store.draft import Draft
from embedtool.store.hashing import digest
from tests.jobs.processes import ITERATIVE, background, everything, limited, names, once
from tests.support import arrays, manifest, planted_text, write

CHECKPOINT = Path("out.checkpoint")


@pytest.fixture
def stopped(cli, monkeypatch):
    """Runs a command until it has written some checkpoints, and returns where the last one stands."""

    def run(*command, after=3):
        written, write_one = iter(range(1, after + 1)), Checkpointer._write

        def write_then_stop(*arguments):
            write_one(*arguments)
            if next(written) == after:
                raise Interrupted(signal.SIGTERM)

        with monkeypatch.context() as patch:
            patch.setattr(Checkpointer, "_write", write_then_stop)
            cli(*command, "-o", "out", "--checkpoint-every", 0, status=143)
        return manifest(CHECKPOINT)["summary"]

    return run


@pytest.fixture
def small(planted):
    return ["train-lda", planted / "planted.counts", "--topics", 5, "--iterations", 6]


@pytest.mark.parametrize("model", [*ITERATIVE.values(), ["train-lda", "--topics", 400]], ids=[*ITERATIVE, "lda-sparse"])
def test_resuming_in_mid_epoch_gives_the_same_bytes(cli, stopped, large, monkeypatch, model):
    command = [*model, large, "--iterations", 5, "--resume"]
    cli(*command, "-o", "whole", "--threads", 1)
    monkeypatch.setattr(Engine, "step_seconds", 1e-4)
    assert stopped(*command, "--threads", 4)["diagonals"]
    stopped(*command, "--threads", 2, "--memory", "260M", after=5)
    assert "resuming after" in cli(*command, "-o", "out", "--threads", 3).err
    assert manifest("out") == manifest("whole")
    assert names(Path()) == ["out", "whole"]


@pytest.mark.parametrize(
    ("kind", "number", "iterations"),
    [
        ("glove", signal.SIGKILL, 40),
        ("plsa", signal.SIGINT, 100),
        ("lda", signal.SIGTERM, 100),
        ("lda", signal.SIGHUP, 100),
    ],
)
def test_a_real_signal_loses_neither_the_old_model_nor_the_progress(cli, large, kind, number, iterations):
    command = [*ITERATIVE[kind], large, "--iterations", iterations, "--resume"]
    cli(*command, "-o", "whole")
    cli(*command, "-o", "out", "--iterations", 1)
    before = everything(Path("out")), Path("out").stat().st_mtime_ns
    with background(*command, "-o", "out", "--checkpoint-every", 0, "--threads", 2) as process:
        once(process, CHECKPOINT.exists)
        for _ in range(3):
            process.send_signal(number)
        printed, said = process.communicate()
    if number != signal.SIGKILL:
        assert (process.returncode, printed) == (128 + number, "")
        assert said.endswith(f"carry on with --resume\nerror: stopped by {number.name}\n")
        assert names(Path()) == ["out", "out.checkpoint", "whole"]
    assert (everything(Path("out")), Path("out").stat().st_mtime_ns) == before
    assert "resuming after" in cli(*command, "-o", "out", "--threads", 1).err
    assert arrays("out") == arrays("whole")
    assert names(Path()) == ["out", "whole"]


@pytest.mark.parametrize("model", ITERATIVE.values(), ids=ITERATIVE)
def test_a_signal_while_publishing_keeps_the_finished_training(cli, planted, monkeypatch, model):
    def interrupt(*_):
        raise Interrupted(signal.SIGINT)

    command = [*model, planted / "planted.counts", "--iterations", 6, "--resume"]
    cli(*command, "-o", "whole")
    with monkeypatch.context() as patch:
        patch.setattr(Run, "publish", interrupt)
        cli(*command, "-o", "out", status=130)
    assert "resuming after 6 of 6" in cli(*command, "-o", "out").err
    assert manifest("out") == manifest("whole")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--resume", "--seed", 1], "differs in seed"),
        (["--resume", "--iterations", 7], "differs in iterations"),
        (["--resume", "--stopwords", "stop.txt"], "differs in word filters"),
        ([], "not asked for with --resume"),
    ],
)
def test_another_runs_checkpoint_is_set_aside(cli, stopped, small, change, cause):
    write("stop.txt", "t0w0\n")
    stopped(*small)
    saved = arrays(CHECKPOINT)
    warning = cli(*small, *change, "-o", "out", "--quiet").err
    assert cause in warning and "starts afresh" in warning
    assert arrays("out.checkpoint.1") == saved
    cli(*small, *change, "-o", "fresh")
    assert arrays("out") == arrays("fresh")


def test_a_changed_corpus_starts_afresh_and_no_checkpoint_is_overwritten(cli, stopped):
    command = ["train-glove", "in.txt", "--dim", 8, "--iterations", 6, "--resume"]
    for seed in (0, 1):
        write("in.txt", planted_text(50, seed=seed))
        stopped(*command)
    write("in.txt", planted_text(50, seed=2))
    assert "differs in corpus" in cli(*command, "-o", "out").err
    assert names(Path()) == ["in.txt", "out", "out.checkpoint.1", "out.checkpoint.2"]


def test_only_the_two_latest_checkpoints_are_set_aside_and_nothing_else_is_deleted(cli, stopped, small):
    write("out.checkpoint.1/notes.txt", "mine")
    for seed in range(5):
        stopped(*small, "--seed", seed, after=1)
    assert [manifest(place)["settings"]["seed"] for place in ("out.checkpoint.2", "out.checkpoint.3")] == [2, 3]
    assert names(Path()) == ["out.checkpoint", *(f"out.checkpoint.{number}" for number in (1, 2, 3))]


@pytest.mark.parametrize("change", ["blocks", "array", "position"])
def test_a_checkpoint_that_does_not_fit_the_layout_is_set_aside(cli, stopped, small, monkeypatch, change):
    stopped(*small)
    about = manifest(CHECKPOINT)
    if change == "blocks":
        monkeypatch.setattr(tiling, "block_count", lambda *_: 16)
    elif change == "position":
        about["summary"]["diagonals"] = 999
    else:
        np.save(file := max(CHECKPOINT.glob("*.npy"), key=lambda path: path.stat().st_size), np.zeros((1, 1), "u2"))
        about["files"][file.name] |= {"bytes": file.stat().st_size, "xxh3_128": digest(np.fromfile(file, "u1"))}
    write(CHECKPOINT / "manifest.json", json.dumps(about))
    assert "does not fit this run's layout" in cli(*small, "--resume", "-o", "out").err


def test_a_checkpoint_is_as_private_as_its_input(cli, stopped):
    write("in.txt", planted_text(50)).chmod(0o600)
    stopped("train-glove", "in.txt", "--dim", 8)
    assert not CHECKPOINT.stat().st_mode & 0o077


def test_in_python_an_interrupt_saves_a_checkpoint_without_a_handler(cli, planted, monkeypatch):
    settings = {"topics": 5, "iterations": 300, "resume": True}
    steps, handlers = Iterative.steps, []

    def interrupted_steps(model):
        for done in steps(model):
            if done == 2:
                handlers.append(signal.getsignal(signal.SIGINT))
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            yield done

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Iterative, "steps", interrupted_steps)
        embedtool.train_lda(planted / "planted.counts", output="out", **settings)
    assert (names(Path()), handlers) == (["out.checkpoint"], [signal.default_int_handler])
    for output in ("out", "whole"):
        embedtool.train_lda(planted / "planted.counts", output=output, **settings)
    assert arrays("out") == arrays("whole")


@pytest.mark.parametrize("keep_size", [False, True])
def test_a_damaged_checkpoint_is_set_aside(cli, stopped, small, keep_size):
    stopped(*small)
    file = max(CHECKPOINT.glob("*.npy"), key=lambda path: path.stat().st_size)
    write(file, b"\xff" * file.stat().st_size * keep_size)
    assert "is damaged; it is set aside" in cli(*small, "--resume", "-o", "out").err


def test_a_full_disk_costs_neither_the_last_checkpoint_nor_the_run(cli, stopped, small, monkeypatch):
    cli(*small, "-o", "whole")
    stopped(*small)
    saved, seal = everything(CHECKPOINT), Draft.seal

    def seal_unless_checkpoint(draft, about, **options):
        assert everything(CHECKPOINT) == saved
        assert len(list(draft.path.parent.glob("draft-*"))) == 1
        if about.kind == "checkpoint":
            raise OSError(errno.ENOSPC, "No space left on device")
        seal(draft, about, **options)

    monkeypatch.setattr(Draft, "seal", seal_unless_checkpoint)
    warnings = cli(*small, "--resume", "--checkpoint-every", 0, "-o", "out").err
    assert "cannot save progress in out.checkpoint: No space left" in warnings
    assert arrays("out") == arrays("whole")


def test_a_signal_on_a_full_disk_does_not_claim_that_progress_is_saved(cli, small):
    options = "--iterations", 10**7, "--checkpoint-every", 0, "-o", "out"
    with background(*small, *options, **limited(resource.RLIMIT_FSIZE, 2000)) as process:
        assert any("cannot save progress" in line for line in process.stderr)
        process.terminate()
        said = process.stderr.read()
        assert process.wait() == 143
    assert "progress is saved" not in said and said.endswith("stopped by SIGTERM\n")
    assert names(Path()) == []


@pytest.mark.parametrize("kind", ["plsa", "lda"])
def test_a_model_can_replace_the_one_it_starts_from_and_resume(cli, stopped, planted, kind):
    shutil.copytree(planted / f"planted.{kind}", "out")
    old = np.load("out/topic_words.npy")
    command = [f"train-{kind}", planted / "planted.counts", "--init-from", "out", "--iterations", 8, "--seed", 5]
    cli(*command, "-o", "whole")
    stopped(*command, after=2)
    assert "resuming" in cli(*command, "--resume", "-o", "out").err
    assert arrays("out") == arrays("whole")
    assert (np.load("out/topic_words.npy") @ old.T).argmax(1).tolist() == [0, 1, 2, 3, 4]
