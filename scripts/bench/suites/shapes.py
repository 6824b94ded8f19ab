"""Every command, and every method of a loaded model, on the same text in several shapes. There are no peers."""

import textwrap
import timeit
from collections.abc import Iterator
from pathlib import Path

import embedtool

from .. import corpus
from ..folders import read_lines, write_lines
from ..harness import Bench
from ..process import BenchError
from ..table import Figures, Row, Table

SHORT_LINE = 100  # characters
BOOKS = 12
QUERIES = 1000
COMMANDS = [  # in an order in which each finds its inputs
    "count {text} -o {}.counts",
    "train-glove {}.counts --iterations 2 -o {}.glove",
    "train-lsa {}.counts -o {}.lsa",
    "train-plsa {}.counts -o {}.plsa",
    "train-lda {}.counts -o {}.lda",
    "infer {}.lda {text} -o {}.inferred",
    "add {}.lsa {}.queries -o {}.added",
    "similar {}.glove {word}",
    "search {}.lsa {word}",
    "search {}.lsa {word} --corpus {text}",
    "search {}.lsa --queries {}.queries",
    "topics {}.lda",
    "evaluate {}.lda",
    "compare {}.lda {}.plsa",
    "prevalence {}.lda --metadata {}.groups.tsv --id-field id --by group",
    "report {}.lda -o {}.html",
    "export {}.lda --format csv -o {}.csv",
    "info {}.lda --verify",
]


def run(bench: Bench) -> Iterator[Table]:
    """Seconds for single runs, after a round on the smallest shape has filled the compile cache."""
    texts = shapes(bench)
    list(commands(bench, texts["ten lines"]))
    for title, measure in (("Seconds for each command", commands), ("Milliseconds for each method", methods)):
        rows: dict[str, Figures] = {}
        for shape, text in texts.items():
            for name, time in measure(bench, text):
                rows.setdefault(name, {})[shape] = time
        yield Table(title, [Row(f"`{name}`", figures=figures) for name, figures in rows.items()])


def shapes(bench: Bench) -> dict[str, Path]:
    lines = read_lines(bench.options.corpus)
    makers = {
        "ten lines": lambda: lines[:: len(lines) // 10][:10],
        "as it is": lambda: lines,
        "short lines": lambda: (part for line in lines for part in textwrap.wrap(line, SHORT_LINE)),
        "twelve books": lambda: (
            " ".join(lines[book * len(lines) // BOOKS :][: len(lines) // BOOKS]) for book in range(BOOKS)
        ),
    }
    return {shape: corpus.derived(bench, shape.replace(" ", "-") + ".txt", make) for shape, make in makers.items()}


def commands(bench: Bench, text: Path) -> Iterator[tuple[str, float | str]]:
    lines, stem = read_lines(text), str(text.with_suffix(""))
    write_lines(Path(f"{stem}.queries"), (line[:SHORT_LINE] for line in lines[:QUERIES]))
    groups = (f"{text.name}:{row + 1}\t{row % 3}" for row in range(len(lines)))
    write_lines(Path(f"{stem}.groups.tsv"), ["id\tgroup", *groups])
    for command in COMMANDS:
        word = common_word(text) if "{word}" in command else ""
        arguments = [part.format(stem, text=text, word=word) for part in command.split()]
        name = " ".join(part for part in command.split(" -o ")[0].split() if "{" not in part).split(" --metadata")[0]
        try:
            yield name, round(bench.embedtool(*arguments, stdout=Path(f"{stem}.out")).seconds, 1)
        except BenchError as error:
            yield name, str(error).splitlines()[-1]


def methods(_bench: Bench, text: Path) -> Iterator[tuple[str, float]]:
    glove, lsa, lda = (embedtool.load(text.with_suffix(f".{kind}")) for kind in ("glove", "lsa", "lda"))
    word, queries = common_word(text), read_lines(text.with_suffix(".queries"))
    calls = {
        "similar": lambda: glove.similar(word),
        "vectors, of an unseen word": lambda: glove.vectors([word + "ish"]),
        "infer, of a line": lambda: lda.infer(queries[0]),
        "search": lambda: lsa.search(word),
        "search_many, of up to 1,000": lambda: lsa.search_many(queries),
        "topics": lda.topics,
    }
    for name, call in calls.items():
        yield name, float(f"{1000 * min(timeit.repeat(call, number=1, repeat=4)):.2g}")


def common_word(text: Path) -> str:
    return read_lines(text.with_suffix(".lsa") / "vocab.txt")[0]
