"""LDA with fixed priors: the time to reach the log-likelihood of tomotopy's 200 sweeps."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .. import corpus
from ..harness import Bench
from ..objectives import joint_log_likelihood
from ..peers import samplers
from ..peers.samplers import ALPHA_SUM, BETA, LIKELIHOOD, SWEEPS
from ..process import Command
from ..speed import fewest_iterations, thread_scaling
from ..table import Row, Table, verdict

FEWEST_SWEEPS = 10
TIMED_SWEEPS = 100


def run(bench: Bench) -> Iterator[Table]:
    """A race and a comparison of threads for each number of topics."""
    counts = corpus.counted(bench, corpus.training(bench))
    for topics in bench.options.topics:
        rows = [samplers.tomotopy(bench, topics)]
        if rows[0].seconds:
            target = float(rows[0].figures[LIKELIHOOD])
            for sampler in (samplers.mallet, samplers.warplda):
                rows.append(sampler(bench, topics, target, min(row.seconds for row in rows if row.seconds)))
            rows = bench.ours(partial(time_to_reach, bench, counts, topics, target)) + rows
        yield Table(f"LDA, {topics} topics: time to tomotopy's log-likelihood per token", rows)
        yield from thread_scaling(bench, f"LDA, {topics} topics", train(counts, topics), TIMED_SWEEPS)


def train(counts: Path, topics: int) -> Command:
    priors = ("--alpha", ALPHA_SUM / topics, "--beta", BETA, "--optimize-every", 0)
    return ("train-lda", counts, "--topics", topics, *priors, *corpus.NO_FILTERS)


def time_to_reach(bench: Bench, counts: Path, topics: int, target: float) -> Row:
    model = bench.path("fixed-priors.lda")
    likelihood = partial(joint_log_likelihood, model, topics, ALPHA_SUM / topics, BETA)

    def reaches(sweeps: int) -> bool:
        bench.embedtool(*train(counts, topics), "--iterations", sweeps, output=model)
        return likelihood() >= target

    sweeps = fewest_iterations(FEWEST_SWEEPS, 2 * SWEEPS, reaches)
    timed = bench.timed(*train(counts, topics), "--iterations", sweeps, output=model)
    row = Row.of(
        "embedtool", timed, {"sweeps": sweeps, LIKELIHOOD: likelihood(), "reached": verdict(likelihood() >= target)}
    )
    row.figures |= bench.score("topics", model, corpus.held_out(bench))
    return row
