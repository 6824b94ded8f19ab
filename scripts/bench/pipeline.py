"""A count, a few iterations of each trainer, `infer` and `add`: the work that `scale` and `cluster` time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .folders import read_values
from .harness import Bench
from .process import Run

STEPS = {
    "count": (),
    "train-glove": ("--dim", 100, "--iterations", 2),
    "train-lsa": ("--dim", 100),
    "train-plsa": ("--topics", 100, "--iterations", 5, "--tolerance", 0),
    "train-lda": ("--topics", 100, "--iterations", 5),
    "infer": (),
    "add": (),
}


@dataclass(frozen=True)
class Pipeline:
    """The steps on one text, with the same run options. Each needs the outputs of those it reads."""

    bench: Bench
    name: str
    text: Path
    options: tuple[object, ...] = ()

    def output(self, step: str) -> Path:
        """The folder that a step writes."""
        return self.bench.path(f"{self.name}/{step}")

    def time(self, step: str) -> Run:
        """Time one of `STEPS`. `infer` takes the same text again, and `add` the corpus as it was given."""
        sources = {
            "count": [self.text],
            "infer": [self.output("train-plsa"), self.text],
            "add": [self.output("train-lsa"), self.bench.options.corpus],
        }.get(step, [self.output("count")])
        return self.bench.timed(step, *sources, *STEPS[step], *self.options, output=self.output(step))

    def size(self, step: str) -> int:
        """The tokens or matrix entries that a step's time should grow with."""
        counts = self.output("count")
        if step in ("count", "train-lda", "infer"):
            return int(np.load(counts / "word_counts.npy").sum())
        return len(read_values(counts / ("cooccurrence" if step == "train-glove" else "documents")))
