"""`prevalence`: how often its intervals hold the truth, and its time on a million documents."""

import itertools
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import embedtool
from embedtool.jobs.run import open_engine
from embedtool.runtime.engine import Engine
from embedtool.settings.running import Resources
from embedtool.settings.study import Grouping
from embedtool.study.join import Joined
from embedtool.study.prevalence import Prevalence, prevalences

from .. import corpus
from ..folders import read_lines
from ..harness import Bench
from ..table import Figures, Row, Table

TRIALS = 400
GROUP_SIZES = ((10, 10), (10, 100), (50, 50))
MANY_DOCUMENTS, WORDS_EACH = 1_000_000, 8


def run(bench: Bench) -> Iterator[Table]:
    """A trained model's documents are the population, so a group's true share is known."""
    topics, model = bench.options.topics[0], bench.path("studied.lda")
    bench.embedtool("train-lda", bench.options.corpus, "--topics", topics, "--no-index", output=model)
    loaded = embedtool.load(model)
    population = loaded.doc_vectors[loaded.doc_lengths > 0]
    with open_engine(Resources(threads=1), bench.options.work) as engine:
        rows = [Row(f"{a} and {b}", figures=coverage(engine, population, (a, b))) for a, b in GROUP_SIZES]
    yield Table(f"Intervals for {topics} topics, in groups of these sizes", rows)

    records, model = many_records(bench), bench.path("many.lda")
    fields = "--text-field", "text", "--id-field", "id"
    bench.embedtool("train-lda", records, *fields, "--topics", topics, "--iterations", 1, "--no-index", output=model)
    questions = {"by group": ("party",), "by date": ("date",), "with a control": ("party", "--control", "date")}
    command, answer = ("prevalence", model, "--metadata", records, "--by"), bench.path("prevalence.tsv")
    rows = [Row.of(name, bench.timed(*command, *options, stdout=answer)) for name, options in questions.items()]
    yield Table(f"{MANY_DOCUMENTS:,} documents, {topics} topics", rows)


def coverage(engine: Engine, population: np.ndarray, sizes: tuple[int, int]) -> Figures:
    """Groups are drawn from the corpus's two halves, which differ if it is in any order, and then from all of it."""
    random, halves = np.random.default_rng(0), np.array_split(population, 2)
    truth = np.array([half.mean(0, float) for half in halves])
    shares, differences, false_alarms = [], [], []
    for _ in range(TRIALS):
        found = estimate(engine, [random.choice(half, size) for half, size in zip(halves, sizes, strict=True)])
        shares.append(holds(found.shares, truth)[0])
        differences.append(holds(found.differences, truth - truth[0])[1])
        shuffled = estimate(engine, [random.choice(population, size) for size in sizes])
        false_alarms.append(~holds(shuffled.differences, np.zeros(1))[1])
    outcomes = {"share covered": shares, "difference covered": differences, "shuffled, excludes 0": false_alarms}
    return {name: f"{np.mean(values):.1%}" for name, values in outcomes.items()}


def estimate(engine: Engine, groups: list[np.ndarray]) -> Prevalence:
    names = [name for name, group in zip("ab", groups, strict=True) for _ in group]
    joined, grouping = Joined({"group": names}, np.arange(len(names))), Grouping(by=("group",), baseline="a")
    return prevalences(engine, np.concatenate(groups), np.ones(len(names), np.float32), joined, grouping)[0]


def holds(estimates: tuple[np.ndarray, ...], truth: np.ndarray) -> np.ndarray:
    _, low, high = estimates
    return (low <= truth) & (truth <= high)


def many_records(bench: Bench) -> Path:
    """JSON Lines of the corpus's words, over and over, with five parties and ten years of dates."""

    def lines() -> Iterator[str]:
        words = itertools.cycle(" ".join(read_lines(corpus.tokens(bench))).split())
        dates = np.arange("2010-01-01", "2020-01-01", dtype="datetime64[D]").astype(str).tolist()
        for at, date in zip(range(MANY_DOCUMENTS), itertools.cycle(dates)):
            text = " ".join(itertools.islice(words, WORDS_EACH))
            yield json.dumps({"id": f"d{at}", "party": "abcde"[at % 5], "date": date, "text": text})

    return corpus.derived(bench, "many.jsonl", lines)
