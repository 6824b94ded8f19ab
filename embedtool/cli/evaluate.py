"""embedtool evaluate."""

import shutil
import sys
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_json, print_table
from embedtool.errors import UsageError
from embedtool.settings.base import Record
from embedtool.settings.reading import Reading
from embedtool.settings.scoring import Scoring


@options.command()
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@click.option(
    "--held-out", metavar="INPUT", multiple=True, help="Text not trained on, for perplexity and coherence. Repeatable."
)
@options.switch("--per-topic", "Print a row for each topic.")
@options.settings(Scoring, Reading)
@options.as_json
@options.run_here
def evaluate(models: tuple[str, ...], held_out: tuple[str, ...], per_topic: bool, as_json: bool, **values: Any) -> None:
    """Score models, a row for each.

    With no test file, a topic model gets its coherence and diversity.

    \b
    embedtool evaluate corpus.glove --similarity wordsim353.tsv --analogies questions-words.txt
    embedtool evaluate 20.lda 50.lda 100.lda --held-out test.txt
    """
    from embedtool.jobs.evaluate import evaluate
    from embedtool.models.fitted import open_model

    if [*models, *held_out].count("-") > 1:
        raise UsageError("standard input can be read only once, and - is given twice")
    opened = [open_model(chaining.folder(model)) for model in models]
    rows = evaluate(opened, chaining.resolve(held_out), options.parsed(values))
    if per_topic:
        rows = [{"model": row["model"], **topic} for row in rows for topic in row.get("topics") or []]
        if not rows:
            raise UsageError("--per-topic needs pLSA or LDA models; drop it, or leave out the other models")
    if as_json:
        print_json(rows)
    else:
        _print(rows, per_topic=per_topic)


def _print(rows: list[Record], *, per_topic: bool) -> None:
    details = set() if per_topic else {name for row in rows for name in row if isinstance(row[name], list)}
    names = [name for name in max(rows, key=len) if name not in details]
    table: list[list[Any]] = [names, *([row.get(name) for name in names] for row in rows)]
    width = len("  ".join(names)) + max(len(row["model"]) for row in rows)
    if sys.stdout.isatty() and width > shutil.get_terminal_size().columns and len(rows) < len(names) and not per_topic:
        table = [list(column) for column in zip(*table, strict=True)]
    print_table(table[0], table[1:], as_json=False)
