"""embedtool count."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.settings.counting import Matrices


@options.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@options.output("The folder to write.  [default: NAME.counts]")
@options.settings(Matrices, *options.TEXT)
@options.run_anywhere
def count(inputs: tuple[str, ...], output: Path | None, **values: Any) -> None:
    """Count text into matrices that all four trainers take.

    INPUT is a text, CSV or JSON Lines file, compressed or not; a folder; or - for standard input.

    \b
    embedtool count news.csv.gz --text-field body --id-field id
    """
    from embedtool.jobs.count import count

    print_path(count(chaining.resolve(inputs), output, options.parsed(values)).path)
