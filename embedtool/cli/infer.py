"""embedtool infer."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.settings.reading import Reading


@options.command()
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@options.output("The folder to write.  [default: NAME.inferred]")
@options.settings(Reading)
@options.run_anywhere
def infer(model: str, inputs: tuple[str, ...], output: Path | None, **values: Any) -> None:
    """Write vectors for new documents.

    The text goes through the model's own tokenizer, vocabulary and weighting. CSV and JSON Lines files are read with
    the model's --text-field and --id-field, unless you give --text-field.

    \b
    embedtool infer news.lsa today.jsonl --text-field body -o today.inferred
    """
    from embedtool.jobs.infer import infer
    from embedtool.models.fitted import open_model

    opened = open_model(chaining.folder(model))
    print_path(infer(opened, chaining.resolve(inputs), output, options.parsed(values)).path)
