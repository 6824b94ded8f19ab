"""Measurements that the iterative trainers share."""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator
from pathlib import Path

from .folders import same_arrays
from .harness import Bench
from .process import Command, Run
from .table import Row, Table, verdict


def iterations_of(model: Path) -> int:
    """How many a model was trained for."""
    return int(json.loads((model / "manifest.json").read_text())["summary"]["iterations"])


def per_iteration(bench: Bench, command: Command, iterations: int, model: Path, threads: int | None = None) -> Run:
    """The time of one iteration, from the difference between a short run and one with `iterations` more."""
    short, long = (
        bench.timed(*command, "--iterations", count, output=model, threads=threads) for count in (1, 1 + iterations)
    )
    return Run((long.seconds - short.seconds) / iterations, long.memory, [])


def thread_scaling(bench: Bench, title: str, command: Command, iterations: int) -> Iterator[Table]:
    """An iteration on one thread and on all of them, and whether the arrays are the same."""
    threads = bench.options.threads
    if bench.options.only_peers or threads == 1:
        return
    alone, together = bench.path(f"{command[0]}-one-thread"), bench.path(f"{command[0]}-all-threads")
    one = Row.of("embedtool, 1 thread", per_iteration(bench, command, iterations, alone, 1), reference=True)
    run = per_iteration(bench, command, iterations, together)
    many = Row.of(f"embedtool, {threads} threads", run, {"same bytes": verdict(same_arrays(alone, together))})
    yield Table(f"{title}: an iteration, by threads", [one, many])


def ladder(first: int, last: int) -> Iterator[int]:
    """Iteration counts that grow by about a fifth."""
    while first < last:
        yield first
        first += max(1, first // 5)
    yield last


def fewest_iterations(first: int, last: int, reaches: Callable[[int], bool]) -> int:
    """The lowest rung that `reaches` the target, else the top one. Bisects, taking more iterations to do no worse."""
    rungs = list(ladder(first, last))
    return rungs[bisect_left(rungs, True, hi=len(rungs) - 1, key=reaches)]
