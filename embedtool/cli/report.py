"""embedtool report."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.settings.reading import Reading


@options.command()
@click.argument("model")
@options.output("The HTML file to write.  [default: MODEL.html]")
@click.option(
    "--corpus",
    metavar="INPUT",
    multiple=True,
    help="The training text, to show excerpts. It is read as in training, unless options say otherwise. Repeatable.",
)
@options.settings(Reading)
@options.run_here
def report(model: str, output: Path | None, corpus: tuple[str, ...], **values: Any) -> None:
    """Write one HTML file that shows a model, and works offline.

    It holds words and document ids, but no running text unless you give --corpus.

    \b
    embedtool report news.lda --corpus news.txt -o news.html
    """
    from embedtool.jobs.report import report

    print_path(report(chaining.folder(model), chaining.resolve(corpus), output, options.parsed(values)))
