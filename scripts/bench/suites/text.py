"""Reading other containers, joining phrases, and exchanging vectors as text."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from .. import corpus
from ..containers import CONTAINERS
from ..folders import read_lines
from ..harness import Bench
from ..table import Row, Table

WORDS = 75_000
DIM = 100


def run(bench: Bench) -> Iterator[Table]:
    """Containers against plain text; the rest against gensim."""
    if not bench.options.only_peers:
        yield Table("Counting documents, by container", list(containers(bench)))
    yield phrases(bench)
    yield from exchange(bench)


def count(bench: Bench, tool: str, *arguments: object) -> Row:
    return Row.of(tool, bench.timed("count", *arguments, "--matrix", "documents", output=bench.path("text.counts")))


def gensim(bench: Bench, job: str, *arguments: object) -> Row:
    return bench.peer("gensim", job, "gensim", lambda: (bench.timed_python("run_gensim", job, *arguments), {}))


def containers(bench: Bench) -> Iterator[Row]:
    plain = count(bench, "embedtool, plain text", bench.options.corpus)
    plain.reference = True
    yield plain
    documents = read_lines(bench.options.corpus)
    for name, write in CONTAINERS.items():
        yield count(bench, f"embedtool, {name}", *write(documents, bench.path("container")))


def phrases(bench: Bench) -> Table:
    tokens = corpus.tokens(bench)
    ours = bench.ours(partial(count, bench, "embedtool", tokens, "--tokenizer", "whitespace", "--phrases"))
    return Table("Finding and joining phrases", [*ours, gensim(bench, "phrases", tokens, bench.path("phrases.txt"))])


def exchange(bench: Bench) -> Iterator[Table]:
    def ours(command: str, source: Path, output: Path) -> Row:
        return Row.of("embedtool", bench.timed(command, source, "--format", "word2vec", output=output))

    text = corpus.derived(bench, "random-vectors.txt", random_vectors)
    imported, saved, exported = bench.path("imported"), bench.path("imported.gensim"), bench.path("exported.txt")
    rows = [*bench.ours(partial(ours, "import", text, imported)), gensim(bench, "import_text", text, saved)]
    yield Table(f"Importing {WORDS:,} x {DIM} vectors from text", rows)
    rows = [*bench.ours(partial(ours, "export", imported, exported)), gensim(bench, "export_text", saved, exported)]
    yield Table(f"Exporting {WORDS:,} x {DIM} vectors as text", rows)


def random_vectors() -> Iterator[str]:
    """A file in word2vec's text format."""
    yield f"{WORDS} {DIM}"
    for number, vector in enumerate(np.random.default_rng(0).normal(size=(WORDS, DIM))):
        yield f"word{number} " + " ".join(f"{value:.6f}" for value in vector.tolist())
