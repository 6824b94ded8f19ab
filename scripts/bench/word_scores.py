"""Score any tool's word vectors with `embedtool evaluate`, on the files of --similarity and --analogies."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from .folders import read_lines
from .harness import Bench
from .table import Figures

ANALOGY_CANDIDATES = 30_000
SYNTACTIC = "gram"  # how word2vec's analogies begin the names of their sections about grammar
COMMON_WORDS, NEIGHBOURS, PREFIX = 5000, 10, 4


def of_model(bench: Bench, model: Path, vocabulary: int | None = None) -> Figures:
    """The scores of one of our folders. A correlation over less than the whole file says over how much."""
    options, figures = bench.options, Figures()
    if options.analogies:
        candidates = min(vocabulary or ANALOGY_CANDIDATES, ANALOGY_CANDIDATES)
        scores = _evaluate(bench, model, "--analogies", options.analogies, "--analogy-words", candidates)
        figures["analogies"] = scores["analogies"]
        semantic = [row for row in scores["analogies_sections"] if row["known"] and SYNTACTIC not in row["section"]]
        if semantic:
            figures["semantic"] = np.average(
                [row["accuracy"] for row in semantic], weights=[row["known"] for row in semantic]
            )
    for pairs in options.similarity:
        scores = _evaluate(bench, model, "--similarity", pairs)
        value, coverage = scores["similarity"], scores["similarity_coverage"]
        figures[pairs.stem] = f"{value:.3f}" + (f" on {coverage:.0%}" if round(coverage, 2) < 1 else "")
    return figures | {"look-alikes": look_alikes(model, vocabulary)}


def of_peer(bench: Bench, vectors: Path, vocabulary: int | None = None) -> Figures:
    """The scores of a file in word2vec's binary format. Words after the first `vocabulary` were not trained on."""
    model = vectors.with_suffix(".imported")
    bench.embedtool("import", vectors, "--format", "word2vec-binary", output=model)
    return of_model(bench, model, vocabulary)


def look_alikes(model: Path, vocabulary: int | None) -> float:
    """The share of the commonest words' nearest neighbours that begin with the same letters as the word."""
    vectors = np.load(model / "word_vectors.npy")[:vocabulary]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-30)
    prefixes = np.array([word[:PREFIX] for word in read_lines(model / "vocab.txt")])
    alike = []
    for rows in np.array_split(np.arange(min(COMMON_WORDS, len(vectors))), 20):
        cosines = vectors[rows] @ vectors.T
        cosines[np.arange(len(rows)), rows] = -np.inf
        alike.append(prefixes[np.argpartition(cosines, -NEIGHBOURS)[:, -NEIGHBOURS:]] == prefixes[rows, None])
    return float(np.concatenate(alike).mean())


def _evaluate(bench: Bench, model: Path, *options: object) -> dict[str, Any]:
    answer = bench.path("word-scores.json")
    bench.embedtool("evaluate", model, *options, "--json", stdout=answer)
    return dict(json.loads(answer.read_text())[0])
