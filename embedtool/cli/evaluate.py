"""embedtool evaluate."""

import shutil
import sys
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_json, print_table
from embedtool.errors import UsageError
from embedtool.settings.reading import Reading


def _files(name: str, description: str) -> options.Decorator:
    return click.option(name, type=options.PATH, metavar="FILE", multiple=True, help=f"{description} Repeatable.")


@options.command()
@click.argument("models", metavar="MODEL...", nargs=-1, required=True)
@_files("--similarity", "Word pairs with people's ratings, such as WordSim-353.")
@_files("--analogies", "Analogies, four words a line, such as questions-words.txt.")
@click.option(
    "--analogy-words",
    type=click.IntRange(min=4),
    metavar="N",
    default=30_000,
    show_default=True,
    help="Ask and answer analogies within the vocabulary's first N words.",
)
@click.option(
    "--held-out", metavar="INPUT", multiple=True, help="Text not trained on, for perplexity and coherence. Repeatable."
)
@click.option(
    "--top",
    type=click.IntRange(2, 100),
    metavar="N",
    default=10,
    show_default=True,
    help="Words of each topic that count in coherence and diversity.",
)
@options.switch("--per-topic", "Print a row for each topic.")
@click.option("--queries", type=options.PATH, metavar="FILE", help="Queries, one a line, for retrieval precision.")
@click.option("--qrels", type=options.PATH, metavar="FILE", help="Query, document and grade on each line.")
@click.option("--latent-weight", type=options.Finite(0, 1), metavar="X", help="As in `embedtool search`.")
@options.settings(Reading)
@options.as_json
@options.run_here
def evaluate(models: tuple[str, ...], held_out: tuple[str, ...], per_topic: bool, as_json: bool, **values: Any) -> None:
    """Score models, a row for each.

    With no test file, a topic model gets its coherence and diversity.

    \b
    embedtool evaluate corpus.glove --similarity wordsim353.tsv --analogies questions-words.txt
    embedtool evaluate 20.lda 50.lda 100.lda --held-out test.txt
    """
    from embedtool.jobs.evaluate import Tests, evaluate

    if [*models, *held_out].count("-") > 1:
        raise UsageError("standard input can be read only once, and - is given twice")
    chosen = ("similarity", "analogies", "analogy_words", "top", "queries", "qrels", "latent_weight")
    texts, head = chaining.resolve(held_out)
    tests = Tests(held_out=texts, head=head, **{name: values.pop(name) for name in chosen})
    rows = evaluate([chaining.folder(model) for model in models], tests, options.given(values))
    if per_topic:
        rows = [{"model": row["model"], **topic} for row in rows for topic in row.get("topics") or []]
        if not rows:
            raise UsageError("--per-topic needs pLSA or LDA models; drop it, or leave out the other models")
    if as_json:
        print_json(rows)
    else:
        _print(rows, per_topic=per_topic)


def _print(rows: list[dict[str, Any]], *, per_topic: bool) -> None:
    details = set() if per_topic else {name for row in rows for name in row if isinstance(row[name], list)}
    names = [name for name in max(rows, key=len) if name not in details]
    table: list[list[Any]] = [names, *([row.get(name) for name in names] for row in rows)]
    width = len("  ".join(names)) + max(len(row["model"]) for row in rows)
    if sys.stdout.isatty() and width > shutil.get_terminal_size().columns and len(rows) < len(names) and not per_topic:
        table = [list(column) for column in zip(*table, strict=True)]
    print_table(table[0], table[1:], as_json=False)
