"""Word vectors with default settings, from raw text, against fastText on ready tokens."""

from collections.abc import Iterator
from functools import partial

from .. import corpus, word_scores
from ..harness import Bench
from ..process import Run
from ..table import Figures, Row, Table

DIM = 100


def run(bench: Bench) -> Iterator[Table]:
    """GloVe, PPMI and fastText in one table."""
    rows = bench.ours(
        partial(ours, bench, "train-glove"), partial(ours, bench, "train-lsa", "--matrix", "cooccurrence")
    )
    rows.append(bench.peer("fastText", "vectors", "fasttext", partial(fasttext, bench)))
    yield Table(f"Word vectors, {DIM} dimensions", rows)


def ours(bench: Bench, command: str, *options: str) -> Row:
    model = bench.path(f"{command}-vectors")
    timed = bench.timed(command, bench.options.corpus, "--dim", DIM, *options, output=model)
    return Row.of(" ".join(("embedtool", command, *options)), timed, word_scores.of_model(bench, model))


def fasttext(bench: Bench) -> tuple[Run, Figures]:
    """Its time leaves out saving the model, which takes 800 MB."""
    vectors = bench.path("fasttext.bin")
    whole = bench.timed_python("run_fasttext", corpus.tokens(bench), DIM, vectors, *bench.options.similarity)
    training = Run(whole.time_of("trained"), whole.memory, [])
    return training, word_scores.of_peer(bench, vectors, int(whole.answer()))
