import gzip
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("distributed")

from embedtool.errors import EmbedtoolError
from embedtool.jobs.run import open_engine
from embedtool.runtime import cluster as cluster_module
from embedtool.runtime.mapped import Region
from embedtool.settings.running import Resources
from tests.jobs.processes import ITERATIVE, background, everything, large_text, names, once
from tests.runtime import clusters
from tests.support import arrays, manifest, write

TRAINERS = {name: [*command, "--iterations", 3] for name, command in ITERATIVE.items()} | {
    "lsa": ["train-lsa", "--dim", 6],
    "lsa-words": ["train-lsa", "--dim", 4, "--matrix", "cooccurrence"],
    "lda-sparse": ["train-lda", "--topics", 400, "--iterations", 2],
}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    started = clusters.LoopbackCluster(tmp_path_factory.mktemp("dask"))
    try:
        started.connect()
        yield started
    finally:
        started.close()


@pytest.fixture
def cluster(running):
    running.staff(2)
    running.client.run(clusters.restore)
    return running


@pytest.fixture
def engine(cluster, tmp_path):
    with open_engine(Resources(scheduler=cluster.address), tmp_path) as opened:
        yield opened


@pytest.fixture
def compare(cli, cluster):
    """Runs a command here and on the cluster, and checks that every file is the same."""
    write("large.txt", large_text())

    def run(*command):
        here = cli(*command, "-o", "here")
        there = cli(*command, "-o", "there", "--scheduler", cluster.address)
        assert arrays("there") == arrays("here")
        assert manifest("there") == manifest("here")
        said = [[line for line in side.err.splitlines() if "compiling" not in line] for side in (here, there)]
        assert said[0] == said[1]
        assert not list(Path().glob(".*"))

    return run


def csv_text():
    return "id,body\n" + "".join(f'd{at},"{line}\nmore"\n' for at, line in enumerate(large_text().split("\n")))


INPUTS = {
    "plain": ("in.txt", large_text, []),
    "crlf": ("in.txt", lambda: "\ufeff" + large_text().replace("\n", "\r\n").rstrip(), []),
    "gzip": ("in.txt.gz", lambda: gzip.compress(large_text().encode(), 1), []),
    "csv": ("in.csv", csv_text, ["--text-field", "body", "--id-field", "id"]),
    "phrases": ("in.txt", large_text, ["--phrases"]),
}


@pytest.mark.parametrize(("name", "content", "options"), INPUTS.values(), ids=INPUTS)
def test_count_gives_the_local_bytes(compare, name, content, options):
    compare("count", write(name, content()), "--window", 3, *options)


@pytest.mark.parametrize("command", TRAINERS.values(), ids=TRAINERS)
def test_training_gives_the_local_bytes_and_leaves_the_counts_alone(cli, compare, command):
    cli("count", "large.txt", "--window", 3)
    before = everything(Path("large.counts"))
    compare(*command, "large.counts")
    assert manifest("there")["summary"].get("blocks", 2) > 1
    assert everything(Path("large.counts")) == before


@pytest.mark.parametrize("kind", ["glove", "lsa", "plsa", "lda"])
def test_infer_gives_the_local_bytes(compare, planted, kind):
    compare("infer", planted / f"planted.{kind}", planted / "planted.txt")


@pytest.mark.parametrize("kind", ["plsa", "lda"])
def test_init_from_gives_the_local_bytes(compare, planted, kind):
    earlier = planted / f"planted.{kind}"
    compare(f"train-{kind}", planted / "planted.counts", "--init-from", earlier, "--iterations", 2)


@pytest.mark.parametrize(("kind", "text"), [("lsa", "t0w1 zebra\nt2w2\n"), ("lda", "zebra\n")])
def test_add_gives_the_local_bytes(compare, planted, kind, text):
    compare("add", planted / f"planted.{kind}", write("new.txt", text))


def test_running_every_task_twice_does_no_harm(compare, cluster):
    cluster.client.run(clusters.run_twice)
    compare(*TRAINERS["lda"], "large.txt", "--phrases")


@pytest.mark.parametrize(
    ("command", "task", "skipped"),
    [(["count"], "read_and_do", 1), (["count"], "_write_entries", 2), (TRAINERS["glove"], "_visit_square", 1)],
)
def test_a_killed_worker_changes_no_byte(compare, cluster, tmp_path, command, task, skipped):
    cluster.client.run(clusters.die_in, task=task, skipped=skipped, marker=tmp_path / "died")
    compare(*command, "large.txt", "--window", 3)
    assert sorted(str(worker.poll()) for worker in cluster.workers) == ["-9", "None"]


def test_a_checkpoint_passes_between_cluster_and_threads(cli, cluster):
    command = [*ITERATIVE["lda"], write("large.txt", large_text()), "--iterations", 8, "--resume"]
    there = ["-o", "there", "--scheduler", cluster.address]
    cli(*command, "-o", "here")
    with background(*command, *there, "--checkpoint-every", 0) as process:
        once(process, Path("there.checkpoint").exists)
        process.terminate()
        assert process.wait() == 143
        assert process.stderr.read().endswith("carry on with --resume\nerror: stopped by SIGTERM\n")
    Path("copy").mkdir()
    subprocess.run(["cp", "-r", "there.checkpoint", "copy"], check=True)
    assert "resuming" in cli(*command, *there).err
    assert "resuming" in cli(*command, "-o", "copy/there").err
    assert arrays("there") == arrays("copy/there") == arrays("here")


def test_an_update_leaves_its_inputs_as_they_were_even_in_a_small_budget(engine):
    engine.space.task_bytes = 16
    old = engine.space.share(np.arange(100.0))
    (new,) = engine.update(clusters.add_one, [old], [([slice(0, 2)], ()), ([slice(2, 100)], ())])
    assert (old.tolist(), new.tolist()) == (list(range(100)), list(range(1, 101)))


def test_tasks_are_sized_for_the_workers_memory(cluster, tmp_path):
    with open_engine(Resources(scheduler=cluster.address, memory=2**40, threads=1), tmp_path) as engine:
        assert engine.space.task_bytes <= 2**31 / 4


def test_mapped_files_do_not_count_against_a_workers_memory(cluster, engine):
    values = engine.space.share(np.ones(2**25, np.uint8))
    cluster.client.run(clusters.limit_memory, share=0.55)
    try:
        assert engine.run(clusters.pages_are_released, [(values,)]) == [True]
    finally:
        cluster.client.run(clusters.limit_memory, share=0)


def test_bad_text_is_reported_with_its_line_in_the_whole_file(cli, cluster):
    write("in.txt", large_text().encode() + b"caf\xe9 au lait\n")
    error = cli("count", "in.txt", "--scheduler", cluster.address, status=1).err
    assert error == cli("count", "in.txt", status=1).err
    assert names(Path()) == ["in.txt"]


def test_standard_input_is_refused(cli, cluster):
    assert "--scheduler" in cli("count", "-", "--scheduler", cluster.address, stdin=b"a b\n", status=2).err


@pytest.mark.parametrize(("version", "found"), [("0.0.1", "embedtool 0.0.1"), (None, "no embedtool")])
def test_a_worker_with_another_version_is_named(cli, cluster, planted, version, found):
    odd = next(iter(cluster.client.nthreads()))
    cluster.client.run(clusters.claim_version, version=version, workers=[odd])
    error = cli("count", planted / "planted.txt", "--scheduler", cluster.address, status=1).err
    assert f"worker {odd} has {found}" in error


def test_a_worker_that_joins_with_another_version_does_no_work(cluster, engine):
    cluster.client.run(clusters.claim_version, version="0.0.1")
    with pytest.raises(EmbedtoolError, match=r"has embedtool 0\.0\.1"):
        engine.run(abs, [(1,)])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_a_worker_without_the_files_is_named(cli, cluster):
    private = Path("/proc/self/cwd")  # each process sees another folder here
    write("in.txt", "a b c\n")
    Path("temp").mkdir()
    error = cli("count", private / "in.txt", "--scheduler", cluster.address, status=1).err
    assert "worker" in error and "in.txt" in error and "share" in error
    error = cli("count", "in.txt", "--temp-dir", private / "temp", "--scheduler", cluster.address, status=1).err
    assert "cannot write to" in error and "--temp-dir" in error


def test_a_file_that_is_replaced_during_the_run_is_not_read(engine, tmp_path):
    path = write(tmp_path / "values", bytes(8))
    values = Region(path, 0, (8,), np.uint8, path.stat().st_mtime_ns).read()
    os.utime(write(tmp_path / "new", bytes(range(8))).replace(path), (1, 1))
    with pytest.raises(EmbedtoolError, match="was replaced during the run"):
        engine.run(np.sum, [(values,)])


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler_is_one_line(cli, planted, monkeypatch, listens):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listens:
            mute.listen()
        address = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        (line,) = cli("count", planted / "planted.txt", "--scheduler", address, status=1).err.splitlines()
    assert f"cannot reach a Dask scheduler at {address}" in line
    assert names(Path()) == []


def test_losing_all_workers_and_then_the_scheduler_are_errors(cli, planted, tmp_path_factory, monkeypatch):
    own = clusters.LoopbackCluster(tmp_path_factory.mktemp("doomed"))
    try:
        own.connect()
        for name in ("_CONNECT_SECONDS", "_ROLL_CALL_SECONDS", "_WORKERLESS_SECONDS"):
            monkeypatch.setattr(cluster_module, name, 1.0 if name == "_CONNECT_SECONDS" else 0.1)
        assert "has no workers" in cli("count", planted / "planted.txt", "--scheduler", own.address, status=1).err
        own.staff(1)
        with open_engine(Resources(scheduler=own.address), Path()) as engine:
            own.staff(0)
            with pytest.raises(EmbedtoolError, match="lost all its workers"):
                engine.run(abs, [(1,)])
            own.client.close()
            pending = engine.submit(abs, (1,))
            own.scheduler.kill()
            own.scheduler.wait()
            for attempt in (lambda: engine.wait(pending), lambda: engine.run(abs, [(1,)])):
                with pytest.raises(EmbedtoolError, match="lost the Dask scheduler"):
                    attempt()
    finally:
        own.close()


def test_dask_is_needed_only_with_the_flag(planted, tmp_path):
    program = "import sys; sys.modules['dask'] = sys.modules['distributed'] = None; import embedtool.__main__"
    command = [sys.executable, "-c", program, "train-lsa", planted / "planted.txt", "-q"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    refused = subprocess.run([*command, "--scheduler", "127.0.0.1:0"], cwd=tmp_path, capture_output=True, text=True)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "cluster extra" in refused.stderr
