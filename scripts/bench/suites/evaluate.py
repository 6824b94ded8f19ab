"""`evaluate` against gensim, on the same briefly trained models."""

import json
from collections.abc import Iterator
from pathlib import Path

from .. import corpus
from ..harness import Bench
from ..process import BenchError, Run
from ..table import Figures, Row, Table


def run(bench: Bench) -> Iterator[Table]:
    """Analogies, then coherence.

    Our time on held-out text includes perplexity. gensim's NPMI is timed but not shown: it scores pairs that
    never meet differently, and is infinite when a top word is missing from the text.
    """
    questions = bench.options.analogies
    if not questions:
        raise BenchError("name a file of --analogies")
    model = bench.path("evaluated.glove")
    bench.embedtool("train-glove", bench.options.corpus, "--dim", 100, "--iterations", 3, output=model)
    rows = [
        *bench.ours(lambda: ours(bench, "analogies", model, "--analogies", questions)),
        gensim(bench, "analogies", model, questions),
    ]
    yield Table("Analogies", rows)

    model, text = bench.path("evaluated.lda"), corpus.held_out(bench)
    counts = corpus.counted(bench, corpus.training(bench))
    indexed = [option for option in corpus.NO_FILTERS if option != "--no-index"]
    bench.embedtool("train-lda", counts, "--topics", 100, "--iterations", 30, *indexed, output=model)
    rows = [
        *bench.ours(lambda: ours(bench, "npmi", model, "--held-out", text)),
        gensim(bench, "coherence", model, text),
    ]
    yield Table("NPMI of 100 topics", rows)

    text = corpus.training(bench)
    rows = [*bench.ours(lambda: ours(bench, "npmi", model)), gensim(bench, "coherence", model, text, key="-training")]
    yield Table("NPMI alone, in the training text: ours from index/", rows)


def ours(bench: Bench, name: str, model: Path, *options: object) -> Row:
    answer = bench.path("evaluation.json")
    timed = bench.timed("evaluate", model, *options, "--json", stdout=answer)
    return Row.of("embedtool", timed, {"score": json.loads(answer.read_text())[0][name]})


def gensim(bench: Bench, job: str, *arguments: object, key: str = "") -> Row:
    def measurement() -> tuple[Run, Figures]:
        timed = bench.timed_python("run_gensim", job, *arguments)
        return timed, {"score": timed.answer()} if job == "analogies" else {}

    return bench.peer("gensim", job + key, "gensim", measurement)
