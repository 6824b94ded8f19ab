"""Stanford GloVe's four programs, and their files."""

from pathlib import Path

import numpy as np

from .. import corpus, word_scores
from ..cooccurrence import WINDOW, X_MAX, Cells, Parameters
from ..folders import read_lines, write_vectors
from ..harness import Bench
from ..process import Command, Run, in_sequence, measure
from ..table import Figures, Row

RECORD = np.dtype([("row", np.int32), ("column", np.int32), ("value", np.float64)])
MEMORY_GB = 4.0


class Stanford:
    """Runs the steps in order; each method needs the one above it to have run."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.threads = bench.options.threads
        self.vocabulary = bench.path("stanford/vocab.txt")
        self.records = bench.path("stanford/cooccurrence.bin")
        self.shuffled = bench.path("stanford/shuffled.bin")
        self.vectors = bench.path("stanford/vectors.bin")

    def count(self) -> Row:
        """`vocab_count` and `cooccur`."""
        return self.bench.peer("Stanford", "count", self.bench.options.stanford, self._count)

    def train(self, dim: int, epochs: int) -> Row:
        """All four steps, with the scores and the cost of the saved parameters."""
        return self.bench.peer(
            "Stanford", f"glove {dim}", self.bench.options.stanford, lambda: self._train(dim, epochs)
        )

    def epoch(self, dim: int) -> Row:
        """One epoch alone, from the line printed before it to the line printed after it."""
        return self.bench.peer("Stanford", f"epoch {dim}", self.bench.options.stanford, lambda: self._epoch(dim))

    def cells(self) -> Cells:
        """The co-occurrence matrix."""
        records = np.memmap(self.records, RECORD, mode="r")
        return Cells(self._words(), records["row"] - 1, records["column"] - 1, records["value"])

    def _count(self) -> tuple[Run, Figures]:
        text = corpus.tokens(self.bench)
        vocab_count = self._command("vocab_count", "-min-count", corpus.MIN_COUNT)
        cooccur = self._command(
            *("cooccur", "-vocab-file", self.vocabulary, "-window-size", WINDOW),
            *("-memory", MEMORY_GB, "-overflow-file", self.bench.path("stanford/overflow")),
        )
        run = in_sequence(
            measure(vocab_count, self.threads, stdin=text, stdout=self.vocabulary),
            measure(cooccur, self.threads, stdin=text, stdout=self.records),
        )
        return run, {"words": len(self._words()), "cells": self.records.stat().st_size // RECORD.itemsize}

    def _train(self, dim: int, epochs: int) -> tuple[Run, Figures]:
        counting = self.count()
        shuffle = self._command("shuffle", "-memory", MEMORY_GB, "-temp-file", self.bench.path("stanford/shuffle"))
        run = in_sequence(
            Run(counting.seconds or 0, counting.memory or 0, []),
            measure(shuffle, self.threads, stdin=self.records, stdout=self.shuffled),
            measure(self._glove(dim, epochs), self.threads),
        )
        center, context = np.fromfile(self.vectors).reshape(2, -1, dim + 1)
        parameters = Parameters(self._words(), center[:, :-1], context[:, :-1], center[:, -1], context[:, -1])
        sums = self.bench.path("stanford/sums.bin")
        write_vectors(sums, parameters.words, parameters.center + parameters.context)
        return run, word_scores.of_peer(self.bench, sums) | {"cost": parameters.cost(self.cells())}

    def _epoch(self, dim: int) -> tuple[Run, Figures]:
        run = measure(self._glove(dim, 2), self.threads, stop=lambda _, line: "iter: 001" in line)
        return Run(run.seconds - run.time_of("alpha:"), run.memory, []), {}

    def _glove(self, dim: int, epochs: int) -> Command:
        return self._command(
            *("glove", "-input-file", self.shuffled, "-vocab-file", self.vocabulary),
            *("-save-file", self.vectors.with_suffix(""), "-binary", 1, "-threads", self.threads),
            *("-vector-size", dim, "-iter", epochs, "-x-max", X_MAX),
        )

    def _command(self, program: str, *arguments: object) -> Command:
        return [Path(str(self.bench.options.stanford), program), *arguments, "-verbose", 1]

    def _words(self) -> list[str]:
        return [line.split(" ")[0] for line in read_lines(self.vocabulary)]
