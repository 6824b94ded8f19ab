"""Search on judged collections, stemmed and otherwise with default settings. Times cover training and all queries."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..folders import read_lines
from ..harness import Bench
from ..process import BenchError, Run, in_sequence
from ..table import Figures, Row, Table

PEERS = {"scikit-learn tf-idf cosine": 0, "scikit-learn LSA 100": 100, "scikit-learn LSA 200": 200}


def run(bench: Bench) -> Iterator[Table]:
    """A table for each collection."""
    if not bench.options.collection:
        raise BenchError("name at least one --collection")
    for collection in bench.options.collection:
        rows = bench.ours(*(partial(ours, bench, command, collection) for command in ("train-lsa", "train-plsa")))
        for tool, dim in PEERS.items():
            rows.append(bench.peer(tool, f"search {collection.name}", "sklearn", partial(peer, bench, collection, dim)))
        yield Table(f"Retrieval on {collection.name}", rows)


def ours(bench: Bench, command: str, collection: Path) -> Row:
    model, ranking, documents = bench.path(f"{command}-search"), bench.path("ranking.tsv"), collection / "docs.txt"
    queries = ("--queries", collection / "queries.txt", "--top", len(read_lines(documents)))
    timed = in_sequence(
        bench.timed(command, documents, "--stem", "english", output=model),
        bench.timed("search", model, *queries, stdout=ranking),
    )
    return Row.of(f"embedtool {command}", timed, bench.score("retrieval", model, ranking, collection / "qrels.tsv"))


def peer(bench: Bench, collection: Path, dim: int) -> tuple[Run, Figures]:
    model, ranking = bench.path("scikit-learn-search"), bench.path("ranking.tsv")
    timed = bench.timed_python("run_search", collection, dim, model, ranking)
    return timed, bench.score("retrieval", model, ranking, collection / "qrels.tsv")
