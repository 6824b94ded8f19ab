"""LSA against ARPACK and scikit-learn's randomised SVD. All start from the same file of tokens."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from .. import corpus
from ..harness import Bench
from ..process import Run
from ..table import Figures, Row, Table

EXACT = "ARPACK"


def run(bench: Bench) -> Iterator[Table]:
    """A table for each number of dimensions."""
    text = corpus.content_words(bench)
    for dim in bench.options.dims:
        peers = [
            bench.peer(solver, f"lsa {dim}", "sklearn", partial(peer, bench, solver, text, dim))
            for solver in (EXACT, "TruncatedSVD")
        ]
        yield Table(f"LSA, {dim} dimensions", bench.ours(partial(ours, bench, text, dim)) + peers)


def result(bench: Bench, solver: str, dim: int) -> Path:
    return bench.path(f"{solver}-{dim}.npz")


def error(bench: Bench, values: np.ndarray, dim: int) -> Figures:
    """The worst singular value's relative distance from ARPACK's."""
    exact = result(bench, EXACT, dim)
    return {"error": float(np.abs(values / np.load(exact)["values"] - 1).max())} if exact.exists() else {}


def peer(bench: Bench, solver: str, text: Path, dim: int) -> tuple[Run, Figures]:
    saved = result(bench, solver, dim)
    timed = bench.timed_python("run_svd", solver, text, dim, saved)
    return timed, error(bench, np.load(saved)["values"], dim)


def ours(bench: Bench, text: Path, dim: int) -> Row:
    model = bench.path("tfidf.lsa")
    same_matrix = "--tokenizer", "whitespace", "--min-count", 1, "--weighting", "tfidf", *corpus.NO_FILTERS
    timed = bench.timed("train-lsa", text, "--dim", dim, *same_matrix, output=model)
    return Row.of("embedtool", timed, error(bench, np.load(model / "singular_values.npy"), dim))
