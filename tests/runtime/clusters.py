"""A real Dask cluster on loopback, and tasks to run on it."""

import os
import subprocess
import sys
import time
from pathlib import Path

import distributed
import numpy as np

from tests.jobs.processes import until

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_ROOT = Path(__file__).parents[2]


class LoopbackCluster:
    def __init__(self, folder):
        self._folder, self._processes, self.workers = folder, [], []
        contact = folder / "scheduler.json"
        self.scheduler = self._start("dask_scheduler", "--port", 0, "--scheduler-file", contact)

    def connect(self):
        contact = self._folder / "scheduler.json"
        until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.client = distributed.Client(scheduler_file=str(contact), set_as_default=False)
        self.address = self.client.scheduler.address

    def _start(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *_LOOPBACK, *map(str, arguments)]
        with (self._folder / "log.txt").open("ab") as log:
            environment = os.environ | {"PYTHONPATH": str(_ROOT)}
            self._processes.append(subprocess.Popen(command, cwd=self._folder, env=environment, stdout=log, stderr=log))
        return self._processes[-1]

    def staff(self, count):
        """Start or kill one-thread workers until the scheduler has this many."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) > count:
            self.workers.pop().kill()
        while len(self.workers) < count:
            options = "--nthreads", 1, "--no-nanny", "--memory-limit", "2GiB", "--local-directory", self._folder
            self.workers.append(self._start("dask_worker", self.address, *options))
        until(lambda: len(self.client.nthreads()) == count)

    def close(self):
        if hasattr(self, "client"):
            self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()


def die_in(dask_worker, task, skipped, marker):
    """Make the first worker that passes `skipped` calls of a task die in the next, after writing what it writes."""
    from embedtool.runtime import worker

    execute = worker.__dict__.setdefault("sound_execute", worker.execute)
    calls = iter(range(sys.maxsize))

    def fatal(function, *arguments):
        result = execute(function, *arguments)
        if getattr(getattr(function, "func", function), "__name__", None) == task and next(calls) >= skipped:
            try:
                marker.mkdir()
            except FileExistsError:
                return result
            os.kill(os.getpid(), 9)
        return result

    worker.execute = fatal


def run_twice(dask_worker):
    from embedtool.runtime import worker

    execute = worker.__dict__.setdefault("sound_execute", worker.execute)
    worker.execute = lambda *arguments: [execute(*arguments), execute(*arguments)][1]


def claim_version(dask_worker, version):
    import embedtool
    from embedtool.runtime import worker

    embedtool.__version__ = worker.VERSION = version


def restore(dask_worker):
    from embedtool import settings
    from embedtool.runtime import worker

    claim_version(dask_worker, settings.VERSION)
    worker.execute = worker.__dict__.get("sound_execute", worker.execute)


def add_one(values):
    values += 1


def pages_are_released(values):
    """Whether this process's memory falls again after it has read a mapped array, within a tight limit."""
    worker = distributed.get_worker()
    before = worker.monitor.get_process_memory()
    np.sum(values)
    for _ in range(1000):
        if worker.monitor.get_process_memory() < before + values.nbytes / 2:
            return True
        time.sleep(0.01)
    return False


def limit_memory(dask_worker, share):
    """Set the limit so that the worker uses this share of it now; 0 restores the usual one."""
    manager = dask_worker.memory_manager
    manager.memory_limit = int(dask_worker.monitor.get_process_memory() / share) if share else 2**31
