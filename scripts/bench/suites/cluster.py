"""One-thread Dask workers on this machine against as many local threads, on the enlarged corpus."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

from ..enlarge import enlarged
from ..folders import same_arrays
from ..harness import Bench
from ..pipeline import STEPS, Pipeline
from ..process import BenchError, started
from ..table import Row, Table, verdict

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
START_SECONDS = 30


def run(bench: Bench) -> Iterator[Table]:
    """A table for each step; there are no peers."""
    if bench.options.only_peers:
        return
    if not find_spec("distributed"):
        yield Table("Dask", [Row("embedtool", note="skipped: the cluster extra is not installed")])
        return
    text, threads = enlarged(bench), bench.options.threads
    with loopback_cluster(bench) as address:
        local, remote = Pipeline(bench, "local", text), Pipeline(bench, "cluster", text, ("--scheduler", address))
        for step in STEPS:
            here = Row.of(f"embedtool, {threads} threads", local.time(step), reference=True)
            there = Row(f"embedtool, {threads} workers", remote.time(step).seconds)
            there.figures["same bytes"] = verdict(same_arrays(local.output(step), remote.output(step)))
            yield Table(f"{step} on {bench.options.scale} times the text", [here, there])


@contextmanager
def loopback_cluster(bench: Bench) -> Iterator[str]:
    """A scheduler's address, once it has a worker for each thread."""
    contact = bench.path("dask/scheduler.json")
    contact.unlink(missing_ok=True)
    scheduler = ("scheduler", "--port", 0)
    worker = ("worker", "--nthreads", 1, "--no-nanny", "--memory-limit", 0, "--local-directory", contact.parent)
    with ExitStack() as stack:
        log = stack.enter_context(contact.with_name("log.txt").open("wb"))
        for role in (scheduler, *[worker] * bench.options.threads):
            command = [sys.executable, "-m", "dask", *role, *LOOPBACK, "--scheduler-file", contact]
            stack.enter_context(started(command, 1, stdout=log, stderr=subprocess.STDOUT))
        yield address_when_ready(contact, bench.options.threads)


def address_when_ready(contact: Path, workers: int) -> str:
    from distributed import Client

    deadline = time.monotonic() + START_SECONDS
    while not contact.exists():
        if time.monotonic() > deadline:
            raise BenchError(f"the scheduler did not start; see the log in {contact.parent}")
        time.sleep(0.1)
    with Client(scheduler_file=str(contact)) as client:
        client.wait_for_workers(workers, timeout=START_SECONDS)
        return str(client.scheduler.address)
