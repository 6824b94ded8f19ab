"""embedtool report."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.export import print_file_path
from embedtool.settings.reading import Reading
from embedtool.settings.study import Grouping, Joining, Naming


@options.command()
@click.argument("model")
@options.output("The HTML file to write.  [default: MODEL.html]")
@click.option(
    "--corpus",
    metavar="INPUT",
    multiple=True,
    help="The training text, to show excerpts. It is read as in training, unless options say otherwise. Repeatable.",
)
@options.settings(Naming, Joining, Grouping, Reading)
@options.run_here
def report(model: str, output: Path | None, corpus: tuple[str, ...], **values: Any) -> None:
    """Write one HTML file that shows a model, and works offline.

    It holds words and document ids, but no running text unless you give --corpus. Each --by adds the topics' shares
    by that field of --metadata, or of the corpus.

    \b
    embedtool report news.lda --corpus news.txt -o news.html
    embedtool report news.lda --labels names.txt --metadata news.csv --by party --by year
    """
    from embedtool.jobs.report import report

    print_file_path(report(chaining.folder(model), chaining.resolve(corpus), output, options.parsed(values)))
