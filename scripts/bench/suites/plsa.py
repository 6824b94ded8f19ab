"""Plain pLSA: the time to reach the training perplexity of BigARTM's 20 passes."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from .. import corpus
from ..harness import Bench, python_peer
from ..objectives import training_perplexity
from ..process import Command, Run, measure
from ..speed import fewest_iterations, thread_scaling
from ..table import Figures, Row, Table, verdict

PASSES = 20
FEWEST_ITERATIONS = 5
MOST_ITERATIONS = 400
TIMED_ITERATIONS = 150
PERPLEXITY = "training perplexity"


def run(bench: Bench) -> Iterator[Table]:
    """A race and a comparison of threads for each number of topics."""
    counts = corpus.counted(bench, corpus.content_words(bench))
    for topics in bench.options.topics:
        rows = [bench.peer("BigARTM", f"plsa {topics}", "artm", partial(bigartm, bench, topics))]
        if rows[0].seconds:
            rows = bench.ours(partial(time_to_reach, bench, counts, topics, float(rows[0].figures[PERPLEXITY]))) + rows
        yield Table(f"pLSA, {topics} topics: time to BigARTM's training perplexity", rows)
        yield from thread_scaling(bench, f"pLSA, {topics} topics", train(counts, topics), TIMED_ITERATIONS)


def bigartm(bench: Bench, topics: int) -> tuple[Run, Figures]:
    folder, threads = bench.path("bigartm"), bench.options.threads
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    measure(python_peer("run_bigartm", "prepare", folder, corpus.content_words(bench)), threads)
    timed = bench.timed_python("run_bigartm", "train", folder, topics, PASSES, threads)
    return timed, {"iterations": PASSES, PERPLEXITY: timed.answer()}


def train(counts: Path, topics: int) -> Command:
    return ("train-plsa", counts, "--topics", topics, "--tempering", 1, "--tolerance", 0, *corpus.NO_FILTERS)


def time_to_reach(bench: Bench, counts: Path, topics: int, target: float) -> Row:
    model = bench.path("plain.plsa")

    def reaches(iterations: int) -> bool:
        bench.embedtool(*train(counts, topics), "--iterations", iterations, output=model)
        return training_perplexity(model, counts) <= target

    iterations = fewest_iterations(FEWEST_ITERATIONS, MOST_ITERATIONS, reaches)
    timed = bench.timed(*train(counts, topics), "--iterations", iterations, output=model)
    perplexity = training_perplexity(model, counts)
    checks = {"reached": verdict(perplexity <= target), "monotonic": verdict(monotonic(model))}
    return Row.of("embedtool", timed, {"iterations": iterations, PERPLEXITY: perplexity, **checks})


def monotonic(model: Path) -> bool:
    """Whether the recorded objective never turns back."""
    steps = np.diff(np.loadtxt(model / "history.tsv", skiprows=1, usecols=1, ndmin=1))
    return bool((steps >= 0).all() or (steps <= 0).all())
