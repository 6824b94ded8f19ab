"""Plain pLSA: the time from a text file to the training perplexity of BigARTM's 20 default passes.

Both sides stop at the fewest iterations that reach it, and BigARTM is tried with fewer inner steps as well.
"""

import shutil
from collections.abc import Iterator
from functools import partial
from math import inf

import numpy as np

from .. import corpus
from ..harness import Bench, python_peer
from ..objectives import training_perplexity
from ..process import Run, measure
from ..speed import fewest_iterations
from ..table import Figures, Row, Table, verdict

PASSES, INNER_STEPS = 20, 10
FEWER_INNER_STEPS = 2, 5, 1
FEWEST_ITERATIONS, MOST_ITERATIONS = 2, 400
PERPLEXITY = "training perplexity"


def run(bench: Bench) -> Iterator[Table]:
    """A race for each number of topics."""
    for topics in bench.options.topics:
        rows = [bigartm(bench, topics, PASSES, INNER_STEPS, 0, inf)]
        if rows[0].seconds:
            target = float(rows[0].figures[PERPLEXITY])
            for steps in FEWER_INNER_STEPS:
                limit = min(row.seconds for row in rows if row.seconds and row.reference)
                rows.append(bigartm(bench, topics, MOST_ITERATIONS, steps, target, limit))
            rows = bench.ours(partial(time_to_reach, bench, topics, target)) + rows
        yield Table(f"pLSA, {topics} topics: time to BigARTM's training perplexity", rows)


def bigartm(bench: Bench, topics: int, passes: int, inner_steps: int, target: float, limit: float) -> Row:
    """It stops at the target, or after `limit` seconds, when it can no longer be BigARTM's best."""
    folder, threads, figures = bench.path("bigartm"), bench.options.threads, Figures()

    def stop(seconds: float, line: str) -> bool:
        if not line.startswith("pass "):
            return False
        done, perplexity = map(float, line.split()[1:])
        figures.update({"iterations": done, PERPLEXITY: perplexity})
        return done == passes or perplexity <= target or seconds > limit

    def train() -> tuple[Run, Figures]:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        command = python_peer("run_bigartm", folder, corpus.content_words(bench), topics, passes, inner_steps, threads)
        return measure(command, threads, stop=stop), figures

    row = bench.peer(f"BigARTM, {inner_steps} inner steps", f"plsa {topics}", "artm", train)
    if target and float(row.figures.get(PERPLEXITY, 0)) > target:
        row.note, row.reference = "stopped short of it", False
    return row


def time_to_reach(bench: Bench, topics: int, target: float) -> Row:
    text, model = corpus.content_words(bench), bench.path("plain.plsa")
    counts = corpus.counted(bench, text)
    train = "train-plsa", text, "--topics", topics, "--tempering", 1, "--tolerance", 0, *corpus.AS_PREPARED

    def reaches(iterations: int) -> bool:
        bench.embedtool(*train, "--iterations", iterations, output=model)
        return training_perplexity(model, counts) <= target

    iterations = fewest_iterations(FEWEST_ITERATIONS, MOST_ITERATIONS, reaches)
    timed = bench.timed(*train, "--iterations", iterations, output=model)
    perplexity, history = training_perplexity(model, counts), np.loadtxt(model / "history.tsv", skiprows=1)[:, 1]
    checks = {"reached": verdict(perplexity <= target), "never falls": verdict(bool((np.diff(history) >= 0).all()))}
    return Row.of("embedtool", timed, {"iterations": iterations, PERPLEXITY: perplexity, **checks})
