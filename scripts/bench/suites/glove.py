"""GloVe against Stanford's programs, with their demo's settings."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .. import corpus, word_scores
from ..cooccurrence import COUNT_OPTIONS, X_MAX, Cells, Parameters
from ..harness import Bench
from ..peers.stanford import Stanford
from ..process import Command
from ..speed import per_iteration, thread_scaling
from ..table import Row, Table

DIM = 50
EPOCHS = 15
TIMED_EPOCHS = 14
PAPER = ("--weight-decay", 0, "--empty-cells", 0, "--no-spelling")
VARIANTS = (
    (),
    PAPER,
    (*PAPER, "--every-count"),
)  # our objective; the paper's; and with as many steps as Stanford takes


def run(bench: Bench) -> Iterator[Table]:
    """Text to vectors, then single epochs at more dimensions, then threads."""
    stanford, counts = Stanford(bench), bench.path("glove.counts")
    if not bench.options.only_peers:
        bench.embedtool("count", corpus.tokens(bench), *COUNT_OPTIONS, "--matrix", "cooccurrence", output=counts)
    ours = bench.ours(*(partial(from_text, bench, counts, *options) for options in VARIANTS))
    yield Table(f"GloVe: text to vectors, {DIM} dimensions, {EPOCHS} epochs", [*ours, stanford.train(DIM, EPOCHS)])
    for dim in bench.options.dims:
        ours = bench.ours(partial(epoch, bench, counts, dim))
        yield Table(f"GloVe: an epoch, {dim} dimensions", [*ours, stanford.epoch(dim)])
    yield from thread_scaling(bench, f"GloVe, {DIM} dimensions", train(counts, DIM), TIMED_EPOCHS)


def train(source: Path, dim: int) -> Command:
    return ("train-glove", source, "--dim", dim, "--x-max", X_MAX)


def from_text(bench: Bench, counts: Path, *options: object) -> Row:
    model = bench.path("stanford-settings.glove")
    timed = bench.timed(
        *train(corpus.tokens(bench), DIM), *COUNT_OPTIONS, "--iterations", EPOCHS, *options, output=model
    )
    figures = word_scores.of_model(bench, model) | {"cost": Parameters.load(model).cost(Cells.load(counts))}
    return Row.of(" ".join(map(str, ("embedtool", *options))), timed, figures)


def epoch(bench: Bench, counts: Path, dim: int) -> Row:
    """With a step for every count, as in Stanford's epoch."""
    return Row.of(
        "embedtool", per_iteration(bench, (*train(counts, dim), *VARIANTS[-1]), TIMED_EPOCHS, bench.path("epoch.glove"))
    )
