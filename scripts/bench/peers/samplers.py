"""The LDA peers: each trains for a fixed number of sweeps, with its priors optimised, from the same text file."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .. import corpus, topic_scores
from ..folders import read_lines, write_model
from ..harness import Bench, python_peer
from ..process import Run, in_sequence, measure
from ..table import Figures, Row
from .run_lda import REPORT_EVERY

# The launcher's own flags turn assertions on and allow 1 GB; this variable overrides them.
JAVA = ("env", "_JAVA_OPTIONS=-da -Xmx8g")
MALLET_BETA = 0.01  # until it is optimised
TELLING_REPORTS, MARGIN = 6, 1.1  # a sampler's first sweeps are its slowest, and its pace varies


class Peer(NamedTuple):
    tool: str
    sweeps: int


class Pace:
    """Follows the reports of `run_lda`. `total` is the time that all the sweeps would take at the latest pace."""

    def __init__(self, sweeps: int, limit: float) -> None:
        self._sweeps, self._limit, self._times, self.total = sweeps, limit, [], 0.0

    def is_too_slow(self, seconds: float, line: str) -> bool:
        if line != "sweeping":
            return False
        self._times.append(seconds)
        if len(self._times) > 1:
            reports_left = max(self._sweeps / REPORT_EVERY - len(self._times), 0)
            self.total = seconds + reports_left * (seconds - self._times[-2])
        return seconds > self._limit or (len(self._times) >= TELLING_REPORTS and self.total > MARGIN * self._limit)


def row(bench: Bench, peer: Peer, topics: int, limit: float) -> Row:
    """The time of seed 1, which is stopped after `limit` seconds, and the mean quality of all the seeds that are known.

    Further seeds are trained only under --only-peers, and only once: their quality is stored.
    """
    job = f"lda {topics} topics {peer.sweeps} sweeps"
    needs = bench.options.mallet if peer.tool == "MALLET" else peer.tool
    found = bench.peer(peer.tool, job, needs, lambda: train(bench, peer, topics, 1, limit))
    found = replace(found, tool=f"{peer.tool}, {peer.sweeps} sweeps")
    if not found.seconds:
        return found
    if "perplexity" not in found.figures:
        course = "".join(f", on course for {seconds:.0f} s" for seconds in found.figures.values())
        return Row(found.tool, memory=found.memory, note=f"stopped after {found.seconds:.0f} s{course}")
    seeds = [found.figures]
    for seed in range(2, bench.options.seeds + 1):
        stored = bench.path(f"peers/{peer.tool} {job} seed {seed}.json".replace(" ", "-"))
        if bench.options.only_peers and not stored.exists():
            stored.write_text(json.dumps(train(bench, peer, topics, seed, np.inf)[1]))
        if stored.exists():
            seeds.append(json.loads(stored.read_text()))
    return replace(found, figures={"sweeps": peer.sweeps} | topic_scores.means(seeds))


def train(bench: Bench, peer: Peer, topics: int, seed: int, limit: float) -> tuple[Run, Figures]:
    """A run that was stopped has no quality."""
    model, threads = bench.path("peer.lda"), bench.options.threads
    if peer.tool == "MALLET":
        run = mallet(bench, model, topics, peer.sweeps, seed, limit)
        finished = run.seconds <= limit
    else:
        command = python_peer("run_lda", peer.tool, corpus.training(bench), model, topics, peer.sweeps, threads, seed)
        pace = Pace(peer.sweeps, limit)
        run = measure(command, threads, stop=pace.is_too_slow)
        finished = run.lines[-1][1] == "done"
        if pace.total and not finished:
            return run, {"on course for, s": pace.total}
    return run, topic_scores.on_held_out(model, corpus.held_out(bench)) if finished else {}


def mallet(bench: Bench, model: Path, topics: int, sweeps: int, seed: int, limit: float) -> Run:
    """Import the text and train on it. Converting its counts into `model` is not part of the time."""
    program, threads = bench.options.mallet, bench.options.threads
    instances, counts = bench.path("training.mallet"), bench.path("mallet-counts.txt")
    source = ("--input", corpus.training(bench), "--line-regex", "^(.*)$", "--name", 0, "--label", 0, "--data", 1)
    tokens = ("--token-regex", r"\S+", "--keep-sequence", "--preserve-case")
    imported = measure([*JAVA, program, "import-file", *source, *tokens, "--output", instances], threads)
    command = (
        *(*JAVA, program, "train-topics", "--input", instances, "--num-topics", topics, "--random-seed", seed),
        *("--optimize-interval", 10, "--show-topics-interval", 0, "--word-topic-counts-file", counts),
        *("--num-iterations", sweeps, "--num-threads", threads),
    )
    trained = measure(command, threads, stop=lambda seconds, _: imported.seconds + seconds > limit)
    if (run := in_sequence(imported, trained)).seconds <= limit:
        betas = re.findall(r"\[beta: (\S+)\]", " ".join(line for _, line in trained.lines))
        convert_counts(counts, model, topics, float(betas[-1].replace(",", ".")) if betas else MALLET_BETA)
    return run


def convert_counts(counts: Path, model: Path, topics: int, beta: float) -> None:
    """Each of MALLET's lines is a number, a word, and its topic:count pairs."""
    lines = [line.split() for line in read_lines(counts)]
    weights = np.full((topics, len(lines)), beta, np.float32)
    for word, (_, _, *pairs) in enumerate(lines):
        for topic, count in (pair.split(":") for pair in pairs):
            weights[int(topic), word] += int(count)
    write_model(model, (line[1] for line in lines), topic_words=weights / weights.sum(1, keepdims=True, dtype=float))
