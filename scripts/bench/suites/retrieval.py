"""Search on judged collections beside bm25s, stemmed and otherwise with default settings. Times are for indexing."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..harness import Bench, python_peer
from ..process import BenchError, Run, measure
from ..queries import files_of
from ..table import Figures, Row, Table

BEIR_FIELDS = "--text-field", "title", "--text-field", "text", "--id-field", "_id"
LATENT_WEIGHTS = {"train-lsa": (None, 0, 0.9), "train-plsa": (None, 0.6), "train-lda": (None,)}


def run(bench: Bench) -> Iterator[Table]:
    """A table for each collection."""
    if not bench.options.collection:
        raise BenchError("name at least one --collection")
    for collection in bench.options.collection:
        rows = [bench.peer("bm25s", f"search {collection.name}", "bm25s", partial(peer, bench, collection))]
        for command in () if bench.options.only_peers else LATENT_WEIGHTS:
            rows += ours(bench, command, collection)
        yield Table(f"Retrieval on {collection.name}", rows)


def ours(bench: Bench, command: str, collection: Path) -> Iterator[Row]:
    (documents, queries, qrels), model, scores = files_of(collection), bench.path(command), bench.path("scores.json")
    fields = BEIR_FIELDS if documents.suffix == ".jsonl" else ()
    trained = bench.timed(command, documents, *fields, "--stem", "english", output=model)
    for weight in LATENT_WEIGHTS[command]:
        chosen = () if weight is None else ("--latent-weight", str(weight))
        bench.embedtool("evaluate", model, "--queries", queries, "--qrels", qrels, *chosen, "--json", stdout=scores)
        (row,) = json.loads(scores.read_bytes())
        figures: Figures = {"nDCG@10": 100 * row["ndcg_at_10"], "Nine-point precision": 100 * row["average_precision"]}
        yield Row.of(" ".join(["embedtool", command, *chosen]), trained, figures)


def peer(bench: Bench, collection: Path) -> tuple[Run, Figures]:
    folder = bench.path("bm25s")
    indexed = bench.timed_python("run_search", "index", files_of(collection)[0], folder)
    scored = measure(python_peer("run_search", "quality", folder, collection), bench.options.threads)
    return indexed, {"nDCG@10": 100 * scored.answer()}
