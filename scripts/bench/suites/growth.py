"""--init-from after a tenth more documents, for a third of the iterations, against a fresh run."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from .. import corpus, topic_scores, word_scores
from ..folders import read_lines
from ..harness import Bench
from ..speed import iterations_of
from ..table import Figures, Row, Table

NEW_EVERY = 11


def run(bench: Bench) -> Iterator[Table]:
    """A table for each iterative model; there are no peers."""
    if bench.options.only_peers:
        return
    yield compared(bench, "glove", corpus.tokens(bench), ())
    for kind in ("plsa", "lda"):
        yield compared(bench, kind, corpus.training(bench), ("--topics", bench.options.topics[0], *corpus.NO_FILTERS))


def compared(bench: Bench, kind: str, text: Path, options: tuple[object, ...]) -> Table:
    before = corpus.derived(
        bench, f"earlier-{text.name}", lambda: (line for at, line in enumerate(read_lines(text)) if at % NEW_EVERY)
    )
    old, fresh, warm = (bench.path(f"{kind}-{name}") for name in ("old", "fresh", "warm"))
    train = partial(bench.embedtool, f"train-{kind}", "--tokenizer", "whitespace", *options)
    train(before, output=old)
    fresh_run = train(text, "--seed", 1, output=fresh)
    warm_run = train(text, "--seed", 1, "--init-from", old, "--iterations", iterations_of(fresh) // 3, output=warm)
    rows = [Row.of("afresh", fresh_run, figures(bench, kind, old, fresh), reference=True)]
    return Table(
        f"train-{kind} on a grown corpus", [*rows, Row.of("--init-from", warm_run, figures(bench, kind, old, warm))]
    )


def figures(bench: Bench, kind: str, old: Path, new: Path) -> Figures:
    _, old_rows, new_rows = np.intersect1d(
        *(read_lines(model / "vocab.txt") for model in (old, new)), return_indices=True
    )
    if kind == "glove":
        before, after = (
            unit(np.load(old / "word_vectors.npy")[old_rows]),
            unit(np.load(new / "word_vectors.npy")[new_rows]),
        )
        scores = word_scores.of_model(bench, new) | {
            "cosine with the old vector": float((before * after).sum(1).mean())
        }
    else:
        before, after = (
            unit(np.load(old / "topic_words.npy")[:, old_rows]),
            unit(np.load(new / "topic_words.npy")[:, new_rows]),
        )
        kept = np.equal(*linear_sum_assignment(before @ after.T, maximize=True)).mean()
        scores = topic_scores.on_held_out(new, corpus.held_out(bench)) | {"topics that kept their number": float(kept)}
    return {
        "iterations": iterations_of(new),
        "objective": float(read_lines(new / "history.tsv")[-1].split()[1]),
        **scores,
    }


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-30)
