"""The topics that default settings give, against tomotopy with its prior optimisation, on held-out documents."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean

from .. import corpus
from ..harness import Bench
from ..peers import samplers
from ..table import Row, Table

SEEDS = (1, 2, 3)
OPTIMIZE_EVERY = 10


def run(bench: Bench) -> Iterator[Table]:
    """A table for each number of topics."""
    counts = corpus.counted(bench, corpus.training(bench))
    for topics in bench.options.topics:
        ours = bench.ours(
            *(partial(defaults, bench, command, counts, topics) for command in ("train-lda", "train-plsa"))
        )
        peer = averaged([samplers.tomotopy(bench, topics, optimize_every=OPTIMIZE_EVERY, seed=seed) for seed in SEEDS])
        yield Table(f"Default settings, {topics} topics: mean of {len(SEEDS)} seeds", [*ours, peer])


def defaults(bench: Bench, command: str, counts: Path, topics: int) -> Row:
    model = bench.path(f"{command}-defaults")
    arguments = (command, counts, "--topics", topics, *corpus.NO_FILTERS)
    bench.embedtool(*arguments, "--iterations", 1, output=model)
    rows = []
    for seed in SEEDS:
        timed = bench.embedtool(*arguments, "--seed", seed, output=model)
        rows.append(Row.of(f"embedtool {command}", timed, bench.score("topics", model, corpus.held_out(bench))))
    return averaged(rows)


def averaged(rows: list[Row]) -> Row:
    """The mean time and figures of several runs, or the one that was skipped."""
    if skipped := [row for row in rows if not row.seconds]:
        return skipped[0]
    figures = {name: mean(float(row.figures[name]) for row in rows) for name in rows[0].figures}
    return replace(rows[0], seconds=mean(row.seconds or 0 for row in rows), figures=dict(figures))
