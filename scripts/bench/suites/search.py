"""Speed beside bm25s, stemmed: indexing, queries from Python, and `add`. Also at `--scale` times the corpus."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import embedtool
from embedtool.settings.search import LATENT_WEIGHT

from .. import queries
from ..corpus import derived
from ..enlarge import enlarged
from ..folders import read_lines
from ..harness import Bench, python_peer
from ..process import Command, Run, measure
from ..table import Figures, Row, Table

ADDED_SHARE = 100  # one new document for so many old ones


def run(bench: Bench) -> Iterator[Table]:
    yield from tables(bench, bench.options.corpus)
    if bench.options.scale > 1:
        yield from tables(bench, enlarged(bench))


def tables(bench: Bench, corpus: Path) -> Iterator[Table]:
    model, folder, threads = bench.path("search.lsa"), bench.path("bm25s"), bench.options.threads
    texts = derived(bench, f"queries-{corpus.name}", partial(queries.cut_from, corpus))

    def indexing() -> tuple[Run, Figures]:
        return bench.timed_python("run_search", "index", corpus, folder), {}

    def ours(name: str, weight: float) -> Row:
        command = sys.executable, "-m", queries.__name__, model, texts, threads, weight
        return Row.of(f"embedtool, {name}", *query_times(command, threads))

    trained = bench.ours(
        lambda: Row.of("embedtool train-lsa", bench.timed("train-lsa", corpus, "--stem", "english", output=model))
    )
    yield Table(f"Indexing {corpus.name}", [*trained, bench.peer("bm25s", f"index {corpus.name}", "bm25s", indexing)])

    rows = bench.ours(partial(ours, "words alone", 0), partial(ours, "default", LATENT_WEIGHT))
    peer = partial(query_times, python_peer("run_search", "times", folder, texts, threads), threads)
    rows.append(bench.peer("bm25s", f"queries {corpus.name}", "bm25s", peer))
    yield Table(f"A batch of {queries.QUERIES:,} queries of {queries.QUERY_WORDS} words on {corpus.name}", rows)

    if trained:
        yield Table("Hits that a scan of all documents also gives", [Row("embedtool", figures=recall(model, texts))])
        new = derived(bench, f"new-{corpus.name}", lambda: read_lines(corpus)[::ADDED_SHARE])
        added = Row.of("embedtool add", bench.timed("add", model, new, output=bench.path("added.lsa")))
        yield Table(f"Adding 1% to {corpus.name}", [added, replace(trained[0], reference=True)])


def recall(model: Path, texts: Path) -> Figures:
    """Any weight above the default is ranked by a full scan."""
    search = partial(embedtool.load(model).search_many, read_lines(texts))
    quick, full = (
        {(query, hit.doc_id) for query, hits in enumerate(search(latent_weight=weight)) for hit in hits}
        for weight in (LATENT_WEIGHT, LATENT_WEIGHT + 1e-6)
    )
    return {"share": len(quick & full) / len(quick)}


def query_times(command: Command, threads: int) -> tuple[Run, Figures]:
    """The batch's time, in place of the whole process's."""
    finished = measure(command, threads)
    seconds = json.loads(finished.lines[-1][1])
    return replace(finished, seconds=seconds["batch"] * queries.QUERIES), {"One alone, ms": 1000 * seconds["single"]}
