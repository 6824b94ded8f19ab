"""Word vectors with default settings, from raw text, against gensim's skip-gram on ready tokens."""

from collections.abc import Iterator
from functools import partial

from .. import corpus
from ..harness import Bench
from ..process import Run
from ..table import Figures, Row, Table

DIM = 100


def run(bench: Bench) -> Iterator[Table]:
    """GloVe, PPMI and skip-gram in one table."""
    rows = bench.ours(
        partial(ours, bench, "train-glove"), partial(ours, bench, "train-lsa", "--matrix", "cooccurrence")
    )
    rows.append(bench.peer("gensim skip-gram", "vectors", "gensim", partial(skip_gram, bench)))
    yield Table(f"Word vectors, {DIM} dimensions", rows)


def ours(bench: Bench, command: str, *options: str) -> Row:
    model = bench.path(f"{command}-vectors")
    timed = bench.timed(command, bench.options.corpus, "--dim", DIM, *options, output=model)
    return Row.of(" ".join(("embedtool", command, *options)), timed, bench.score("words", model))


def skip_gram(bench: Bench) -> tuple[Run, Figures]:
    model = bench.path("skip-gram")
    return bench.timed_python("run_gensim", "skip_gram", corpus.tokens(bench), DIM, model), bench.score("words", model)
