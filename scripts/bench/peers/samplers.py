"""The LDA peers. tomotopy sets the target; MALLET and WarpLDA run until they print a log-likelihood that reaches it."""

import json
import re
from pathlib import Path

from .. import corpus
from ..harness import Bench
from ..process import Command, Run, measure
from ..table import Figures, Row, verdict

ALPHA_SUM = 10
BETA = 0.01
SWEEPS = 200
UNTIL_STOPPED = 100_000
LIKELIHOOD = "log-likelihood"
# The launcher's own flags turn assertions on and allow 1 GB; this variable overrides them.
JAVA = ("env", "_JAVA_OPTIONS=-da -Xmx8g")


def tomotopy(bench: Bench, topics: int, *, optimize_every: int = 0, seed: int = 1) -> Row:
    """A fixed number of sweeps, with held-out scores."""

    def train() -> tuple[Run, Figures]:
        model = bench.path("tomotopy")
        priors = {"alpha": ALPHA_SUM / topics, "eta": BETA, "optimize_every": optimize_every}
        settings = {"k": topics, "sweeps": SWEEPS, "threads": bench.options.threads, "seed": seed} | priors
        run = bench.timed_python("run_tomotopy", corpus.training(bench), model, json.dumps(settings))
        return run, {"sweeps": SWEEPS, LIKELIHOOD: run.answer()} | bench.score("topics", model, corpus.held_out(bench))

    return bench.peer("tomotopy", f"lda {topics} optimize {optimize_every} seed {seed}", "tomotopy", train)


def mallet(bench: Bench, topics: int, target: float, limit: float) -> Row:
    """MALLET's time to the target, from its own imported file."""
    program, instances = bench.options.mallet, bench.path("training.mallet")

    def train() -> tuple[Run, Figures]:
        source = ("--input", corpus.training(bench), "--line-regex", "^(.*)$", "--name", 0, "--label", 0, "--data", 1)
        tokens = ("--token-regex", r"\S+", "--keep-sequence", "--preserve-case")
        measure([*JAVA, program, "import-file", *source, *tokens, "--output", instances], bench.options.threads)
        command = (
            *(*JAVA, program, "train-topics", "--input", instances, "--num-topics", topics, "--random-seed", 1),
            *("--alpha", ALPHA_SUM, "--beta", BETA, "--optimize-interval", 0, "--show-topics-interval", 0),
            *("--num-iterations", UNTIL_STOPPED, "--num-threads", bench.options.threads),
        )
        return race(bench, command, r"<(\d+)> LL/token: (\S+)", target, limit)

    return bench.peer("MALLET", f"lda {topics}", program, train)


def warplda(bench: Bench, topics: int, target: float, limit: float) -> Row:
    """WarpLDA's time to the target, from its own formatted file."""
    program, prefix = bench.options.warplda, bench.path("warplda")

    def train() -> tuple[Run, Figures]:
        formatter = Path(str(program)).with_name("format")
        measure([formatter, "-input", corpus.training(bench), "-skip", 0, "-prefix", prefix], bench.options.threads)
        command = (
            program,
            "-prefix",
            prefix,
            "-k",
            topics,
            "-alpha",
            ALPHA_SUM,
            "-beta",
            BETA,
            "-niter",
            UNTIL_STOPPED,
        )
        return race(bench, command, r"Iteration (\d+),.*\(per token\) (\S+)", target, limit)

    return bench.peer("WarpLDA", f"lda {topics}", program, train)


def race(bench: Bench, command: Command, progress: str, target: float, limit: float) -> tuple[Run, Figures]:
    """Stop a sampler at the target, or after `limit` seconds, when it can no longer be the fastest peer.

    `progress` matches a sweep's number and its log-likelihood per token. The time leaves out saving a model.
    """
    figures: Figures = {}

    def stop(seconds: float, line: str) -> bool:
        if not (match := re.search(progress, line)):
            return False
        likelihood = float(match[2].replace(",", "."))
        figures.update({"sweeps": int(match[1]), LIKELIHOOD: likelihood, "reached": verdict(likelihood >= target)})
        return likelihood >= target or seconds > limit

    return measure(command, bench.options.threads, stop=stop), figures
