"""bm25s with its Numba back end, its English stop words and Snowball's stemmer, as its own examples run it.

Arguments: `index CORPUS FOLDER`, `quality FOLDER COLLECTION`, or `times FOLDER QUERIES THREADS`.
"""

import json
import sys
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from ..folders import read_lines, write_lines
from ..queries import TOP, files_of, print_times

STEMMER = Stemmer.Stemmer("english")


def tokenized(texts: list[str]) -> object:
    return bm25s.tokenize(texts, stopwords="en", stemmer=STEMMER, show_progress=False)


def index(corpus: Path, folder: Path) -> None:
    """A document is a line, or in BEIR's JSON Lines a title and a text."""
    texts = read_lines(corpus)
    ids = [str(line + 1) for line in range(len(texts))]
    if corpus.suffix == ".jsonl":
        records = list(map(json.loads, texts))
        ids, texts = (
            [record["_id"] for record in records],
            [f"{record['title']} {record['text']}" for record in records],
        )
    retriever = bm25s.BM25(backend="numba")
    retriever.index(tokenized(texts), show_progress=False)
    retriever.save(folder)
    write_lines(folder / "doc_ids.txt", ids)


def search(retriever: bm25s.BM25, queries: list[str], threads: int) -> np.ndarray:
    tokens = tokenized(queries)
    if len(queries) == 1 and not any(getattr(tokens, "ids", tokens)):  # it refuses a lone query of stop words
        return np.zeros((1, TOP), int)
    return np.asarray(retriever.retrieve(tokens, k=TOP, n_threads=threads, show_progress=False)[0])


def quality(folder: Path, place: Path) -> None:
    """Print nDCG@10, as `embedtool evaluate` computes it."""
    from embedtool.evaluation.judgements import read_collection
    from embedtool.evaluation.retrieval import Relevant, first_page_scores

    collection, ids = read_collection(*files_of(place)[1:], "utf-8"), np.array(read_lines(folder / "doc_ids.txt"))
    pages, scores = search(bm25s.BM25.load(folder), list(collection.queries.values()), 1), []
    for query, page in zip(collection.queries, pages, strict=True):
        own = [(judged.document, judged.grade) for judged in collection.relevant if judged.query == query]
        scores.append(first_page_scores(ids[page], Relevant(*map(np.array, zip(*own, strict=True))))[1])
    print(np.mean(scores))


if __name__ == "__main__":
    job, first, second, *rest = sys.argv[1:]
    if job == "times":
        loaded = bm25s.BM25.load(first)
        print_times(lambda one: search(loaded, [one], 1), lambda many: search(loaded, many, int(rest[0])), Path(second))
    else:
        {"index": index, "quality": quality}[job](Path(first), Path(second))
