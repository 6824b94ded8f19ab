"""Growth: the time per token or matrix entry on an enlarged corpus, under a memory budget."""

from collections.abc import Iterator

from .. import corpus
from ..enlarge import enlarged
from ..folders import read_lines
from ..harness import Bench
from ..pipeline import STEPS, Pipeline
from ..table import Row, Table, verdict

BUDGET_GIB = 2


def run(bench: Bench) -> Iterator[Table]:
    """A table for each step; there are no peers."""
    if bench.options.only_peers:
        return
    budget = ("--memory", f"{BUDGET_GIB}G")
    usual, large = (
        Pipeline(bench, "usual", corpus.tokens(bench), budget),
        Pipeline(bench, "large", enlarged(bench), budget),
    )
    for step in STEPS:
        before, after = measured(usual, step), measured(large, step)
        after.figures["growth of time each"] = float(after.figures["ns each"]) / float(before.figures["ns each"])
        yield Table(f"{step} under {BUDGET_GIB} GiB, on {bench.options.scale} times the text", [before, after])


def measured(pipeline: Pipeline, step: str) -> Row:
    row = Row.of(f"embedtool, {pipeline.name}", timed := pipeline.time(step))
    row.figures = {
        "within budget": verdict(timed.memory <= BUDGET_GIB * 2**30),
        "words": len(read_lines(pipeline.output("count") / "vocab.txt")),
        "tokens or entries": pipeline.size(step),
        "ns each": timed.seconds / pipeline.size(step) * 1e9,
    }
    return row
