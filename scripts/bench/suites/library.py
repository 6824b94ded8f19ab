"""The Python functions against the commands, at default settings, and a small warm LSA against scikit-learn."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..folders import same_arrays
from ..harness import Bench, python_peer
from ..process import Run, measure, steadied
from ..table import Row, Table, verdict

COMMANDS = ("count", "train-lsa", "train-plsa", "train-lda", "train-glove")


def run(bench: Bench) -> Iterator[Table]:
    """Python's time is that of a process's first call, from the list to the saved folder. It includes loading Numba."""
    text, threads = bench.options.corpus, bench.options.threads
    for command in COMMANDS:
        theirs, ours, function = bench.path(command), bench.path(f"{command}-python"), command.replace("-", "_")
        rows = [Row.of(f"embedtool {command}", bench.timed(command, text, output=theirs), reference=True)]
        timed = steadied(partial(first_call, bench, function, ours))
        rows.append(Row.of(f"embedtool.{function}", timed, {"same arrays": verdict(same_arrays(theirs, ours))}))
        yield Table(f"{command}, from a file and from a list of strings", rows)

    def warm(tool: str) -> Row:
        seconds = measure(python_peer("run_library", tool, text, threads), threads).answer()
        return Row(tool, seconds, reference=tool != "embedtool")

    yield Table(
        "LSA of 1,000 documents, in a process that has done it before", [warm("embedtool"), warm("scikit-learn")]
    )


def first_call(bench: Bench, function: str, output: Path) -> Run:
    shutil.rmtree(output, ignore_errors=True)
    threads = bench.options.threads
    finished = measure(python_peer("run_library", function, bench.options.corpus, threads, output), threads)
    return replace(finished, seconds=finished.answer())
