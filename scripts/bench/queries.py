"""Timing queries from Python, the same way for every tool. As a program: MODEL QUERIES THREADS LATENT_WEIGHT."""

import gc
import json
import random
import statistics
import sys
import timeit
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from .folders import read_lines

TOP, QUERIES, QUERY_WORDS = 10, 1000, 8
SINGLY, REPEATS = 200, 5


def files_of(collection: Path) -> tuple[Path, Path, Path]:
    """The documents, queries and judgements of a folder that has them a line each, or as BEIR has."""
    is_beir = (collection / "corpus.jsonl").exists()
    documents, queries = ("corpus.jsonl", "queries.jsonl") if is_beir else ("docs.txt", "queries.txt")
    return collection / documents, collection / queries, collection / "qrels.tsv"


def cut_from(corpus: Path) -> list[str]:
    """Runs of words from random documents."""
    choice, documents = random.Random(0), read_lines(corpus)
    queries: list[str] = []
    while len(queries) < QUERIES:
        words = choice.choice(documents).split()
        start = choice.randint(0, max(len(words) - QUERY_WORDS, 0))
        queries += [" ".join(words[start : start + QUERY_WORDS])] * bool(words)
    return queries


def print_times(one: Callable[[str], object], many: Callable[[list[str]], object], path: Path) -> None:
    """Print the seconds for a query, from its text to its hits, once compiling and loading are over."""
    queries = read_lines(path)

    def median(work: Callable[[], object]) -> float:
        return statistics.median(
            timeit.repeat(work, "gc.enable()", number=1, repeat=1 + REPEATS, globals={"gc": gc})[1:]
        )

    batch, single = median(lambda: many(queries)), median(lambda: list(map(one, queries[:SINGLY])))
    print(json.dumps({"batch": batch / len(queries), "single": single / SINGLY}))


if __name__ == "__main__":
    import embedtool

    model, threads, weight = embedtool.load(sys.argv[1]), int(sys.argv[3]), float(sys.argv[4])

    def search(query: str) -> None:
        with suppress(embedtool.EmbedtoolError):  # it may have no word
            model.search(query, top=TOP, latent_weight=weight)

    print_times(search, partial(model.search_many, top=TOP, latent_weight=weight, threads=threads), Path(sys.argv[2]))
