"""Run a program and measure it: wall time, peak own memory, and when each line of its output came."""

import os
import shlex
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.02
SAMPLES_PER_TREE_WALK = 25
SHORT_RUN_SECONDS = 5
BLAS_OVERRIDES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")

Command = Sequence[object]
Stop = Callable[[float, str], bool]


class BenchError(Exception):
    """A failure that ends one suite."""


@dataclass(frozen=True)
class Run:
    """A finished process. `lines` holds its output, each line with the second at which it came."""

    seconds: float
    memory: int
    lines: list[tuple[float, str]]

    def time_of(self, text: str) -> float:
        """When the first line holding `text` came."""
        return next(seconds for seconds, line in self.lines if text in line)

    def answer(self) -> float:
        """The number that the program printed last."""
        return float(self.lines[-1][1])


def environment(threads: int) -> dict[str, str]:
    """This environment, with thread pools limited and OpenBLAS left to detect the processor."""
    inherited = {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES}
    return inherited | dict.fromkeys(THREAD_LIMITS, str(threads))


def family(process: psutil.Process) -> list[psutil.Process]:
    """A process and its descendants, as far as they are alive."""
    with suppress(psutil.NoSuchProcess):
        return [process, *process.children(recursive=True)]
    return []


def own_memory(process: psutil.Process) -> int:
    """Resident bytes that no file backs: Linux's RssAnon."""
    with suppress(psutil.NoSuchProcess):
        memory = process.memory_info()
        return int(memory.rss - getattr(memory, "shared", 0))
    return 0


class MemoryWatch(threading.Thread):
    """Samples a process tree's own memory while the `with` block lasts."""

    def __init__(self, process: psutil.Process) -> None:
        super().__init__(daemon=True)
        self.process = process
        self.peak = 0
        self.finished = threading.Event()

    def run(self) -> None:
        while True:
            members = family(self.process)
            for _ in range(SAMPLES_PER_TREE_WALK):
                self.peak = max(self.peak, sum(map(own_memory, members)))
                if self.finished.wait(SAMPLE_SECONDS):
                    return

    def __enter__(self) -> "MemoryWatch":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.finished.set()
        self.join()


@contextmanager
def started(command: Command, threads: int, **streams: object) -> Iterator[psutil.Popen]:
    """Start a program, and end it with its descendants if it outlives the block."""
    with psutil.Popen([str(part) for part in command], env=environment(threads), **streams) as process:
        try:
            yield process
        finally:
            for member in family(process):
                with suppress(psutil.NoSuchProcess):
                    member.kill()


def measure(
    command: Command, threads: int, *, stdin: Path | None = None, stdout: Path | None = None, stop: Stop | None = None
) -> Run:
    """Run a program to its end, or until `stop` accepts the time and text of one of its lines."""
    with ExitStack() as stack:
        source = stack.enter_context(stdin.open("rb")) if stdin else subprocess.DEVNULL
        sink = stack.enter_context(stdout.open("wb")) if stdout else subprocess.PIPE
        messages = subprocess.PIPE if stdout else subprocess.STDOUT
        start = time.perf_counter()
        process = stack.enter_context(started(command, threads, stdin=source, stdout=sink, stderr=messages))
        watch = stack.enter_context(MemoryWatch(process))
        lines = []
        for line in process.stderr or process.stdout:
            lines.append((time.perf_counter() - start, line.decode(errors="replace").rstrip()))
            if stop and stop(*lines[-1]):
                return Run(lines[-1][0], watch.peak, lines)
        if status := process.wait():
            ending = "\n".join(line for _, line in lines[-10:])
            raise BenchError(f"{shlex.join(map(str, command))} ended with status {status}:\n{ending}")
        return Run(time.perf_counter() - start, watch.peak, lines)


def steadied(attempt: Callable[[], Run], first: Run | None = None) -> Run:
    """One run if it is long, else the median of three."""
    first = first or attempt()
    if first.seconds >= SHORT_RUN_SECONDS:
        return first
    return sorted([first, attempt(), attempt()], key=lambda run: run.seconds)[1]


def in_sequence(*runs: Run) -> Run:
    """The cost of several programs, one after another."""
    return Run(sum(run.seconds for run in runs), max(run.memory for run in runs), [])
