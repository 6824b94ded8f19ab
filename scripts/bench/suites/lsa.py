"""LSA against ARPACK and scikit-learn's randomised SVD. The peers are handed the matrix already weighted."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from scipy.sparse import save_npz

from .. import corpus
from ..folders import read_lines
from ..harness import Bench
from ..process import Run
from ..table import Figures, Row, Table

EXACT = "ARPACK"


def run(bench: Bench) -> Iterator[Table]:
    """A table for each number of dimensions."""
    text = corpus.content_words(bench)
    counts = corpus.counted(bench, text)
    for dim in bench.options.dims:
        peers = [
            bench.peer(solver, f"lsa {dim}", "sklearn", partial(peer, bench, solver, text, dim))
            for solver in (EXACT, "TruncatedSVD")
        ]
        yield Table(f"LSA, {dim} dimensions", bench.ours(partial(ours, bench, counts, dim)) + peers)


@cache
def weighted(text: Path) -> Path:
    """The sublinear tf-idf matrix, saved for the peers."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer=str.split, sublinear_tf=True, dtype=np.float32)
    path = text.with_suffix(".npz")
    save_npz(path, vectorizer.fit_transform(read_lines(text)), compressed=False)
    return path


def result(bench: Bench, solver: str, dim: int) -> Path:
    return bench.path(f"{solver}-{dim}.npz")


def error(bench: Bench, values: np.ndarray, dim: int) -> Figures:
    """The worst singular value's relative distance from ARPACK's."""
    exact = result(bench, EXACT, dim)
    return {"error": float(np.abs(values / np.load(exact)["values"] - 1).max())} if exact.exists() else {}


def peer(bench: Bench, solver: str, text: Path, dim: int) -> tuple[Run, Figures]:
    saved = result(bench, solver, dim)
    timed = bench.timed_python("run_svd", solver, weighted(text), dim, saved)
    return timed, error(bench, np.load(saved)["values"], dim)


def ours(bench: Bench, counts: Path, dim: int) -> Row:
    model = bench.path("tfidf.lsa")
    timed = bench.timed("train-lsa", counts, "--dim", dim, "--weighting", "tfidf", *corpus.NO_FILTERS, output=model)
    return Row.of("embedtool", timed, error(bench, np.load(model / "singular_values.npy"), dim))
