"""LDA at its default settings against peers that run 400 sweeps: time from the same file, and held-out quality."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf

from .. import corpus, topic_scores
from ..harness import Bench
from ..peers import samplers
from ..peers.samplers import Peer
from ..speed import iterations_of
from ..table import Row, Table

RIVALS = Peer("tomotopy", 400), Peer("MALLET", 400)  # the faster of them is the reference
OTHERS = Peer("tomotopy", 200), Peer("topica", 400)
LARGE_JOB = 3e9  # topics x bytes of text; above this MALLET's sparse sampler is the likelier to win


def run(bench: Bench) -> Iterator[Table]:
    """A table for each number of topics. A peer is stopped once it is clearly slower than the first rival."""
    for topics in bench.options.topics:
        first, second = RIVALS[::-1] if topics * corpus.training(bench).stat().st_size > LARGE_JOB else RIVALS
        rows = [samplers.row(bench, first, topics, inf)]
        limit = rows[0].seconds or inf
        rows.append(samplers.row(bench, second, topics, limit))
        rows += [replace(samplers.row(bench, peer, topics, limit), reference=False) for peer in OTHERS]
        yield Table(f"LDA, {topics} topics", bench.ours(partial(defaults, bench, topics)) + rows)


def defaults(bench: Bench, topics: int) -> Row:
    """The time is that of seed 1."""
    model, runs, figures = bench.path("defaults.lda"), [], []
    for seed in range(1, bench.options.seeds + 1):
        command = "train-lda", corpus.training(bench), "--topics", topics, "--seed", seed, *corpus.AS_PREPARED
        runs.append((bench.embedtool if runs else bench.timed)(*command, output=model))
        figures.append({"sweeps": iterations_of(model)} | topic_scores.on_held_out(model, corpus.held_out(bench)))
    return Row.of("embedtool", runs[0], topic_scores.means(figures))
