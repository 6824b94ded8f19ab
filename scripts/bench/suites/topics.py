"""How well default topics agree with the documents' labels, and how little they depend on the sample of documents."""

import json
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from .. import corpus, topic_scores
from ..folders import read_lines
from ..harness import Bench
from ..speed import iterations_of
from ..table import Figures, Row, Table

SAMPLE_SHARE = 0.8


def run(bench: Bench) -> Iterator[Table]:
    """A table for each number of topics, from the raw corpus; there are no peers."""
    for topics in [] if bench.options.only_peers else bench.options.topics:
        rows = [defaults(bench, command, topics) for command in ("train-lda", "train-plsa")]
        yield Table(f"Default settings, {topics} topics", rows)


def defaults(bench: Bench, command: str, topics: int) -> Row:
    """The time is that of seed 1 on the whole corpus."""
    options, model, runs, figures = bench.options, bench.path(f"{command}-defaults"), [], []
    seeds, train = range(1, options.seeds + 1), (command, "--topics", topics, "--no-index")
    for seed in seeds if options.labels else seeds[:1]:
        runs.append((bench.embedtool if runs else bench.timed)(*train, options.corpus, "--seed", seed, output=model))
        agreement: Figures = {"NMI": topic_scores.agreement(model, options.labels)} if options.labels else {}
        figures.append({"iterations": iterations_of(model)} | agreement)
    resampled = [bench.path(f"{command}-sample-{seed}") for seed in seeds]
    for seed, output in zip(seeds, resampled, strict=True):
        bench.embedtool(*train, sample(bench, seed), "--seed", seed, output=output)
    cosines = [stability(bench, *pair) for pair in combinations(resampled, 2)]
    steadiness: Figures = {"stability": float(np.mean(cosines))} if cosines else {}
    return Row.of(f"embedtool {command}", runs[0], topic_scores.means(figures) | steadiness)


def sample(bench: Bench, seed: int) -> Path:
    def lines() -> list[str]:
        documents = read_lines(bench.options.corpus)
        chosen = np.random.default_rng(seed).permutation(len(documents))[: int(SAMPLE_SHARE * len(documents))]
        return [documents[number] for number in np.sort(chosen)]

    return corpus.derived(bench, f"sample-{seed}.txt", lines)


def stability(bench: Bench, one: Path, other: Path) -> float:
    """The mean cosine of topics that are matched one to one."""
    answer = bench.path("comparison.json")
    bench.embedtool("compare", one, other, "--json", stdout=answer)
    return float(np.mean([topic["stability"] for topic in json.loads(answer.read_text())]))
