"""embedtool add."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.settings.reading import Reading


@options.command()
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@options.output("The folder to write. It may be MODEL itself, even while that is being searched.", required=True)
@options.settings(Reading)
@options.run_anywhere
def add(model: str, inputs: tuple[str, ...], output: Path, **values: Any) -> None:
    """Write a model that also holds new documents, without training again.

    They are read as the model's own were, and can then be searched. One that repeats an id replaces that document.

    \b
    embedtool add news.lsa today.jsonl -o news.lsa
    """
    from embedtool.jobs.add import add

    print_path(add(chaining.folder(model), chaining.resolve(inputs), output, options.parsed(values)).path)
