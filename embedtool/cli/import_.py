"""embedtool import."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import options
from embedtool.cli.output import print_path
from embedtool.formats import IMPORT_FORMATS
from embedtool.settings.exchange import Importing
from embedtool.settings.tokens import Tokens


@options.command("import")
@click.argument("file")
@click.option("--format", "format_name", type=click.Choice(IMPORT_FORMATS), required=True, help="The file's format.")
@options.output("The folder to write.  [default: NAME.vectors or NAME.counts]")
@options.settings(Importing, Tokens)
@options.run_here
def import_(file: str, format_name: str, output: Path | None, **values: Any) -> None:
    """Read another tool's word vectors or matrix.

    Vectors serve similar, infer, evaluate and --init-from; a matrix serves the trainers. FILE may be compressed, or -
    for standard input. The tokenizer's options say how later queries are read; without them it suits the words.

    \b
    embedtool import glove.6B.100d.txt --format glove
    embedtool import docword.kos.txt.gz --format uci --vocab vocab.kos.txt -o kos.counts
    """
    from embedtool.jobs.import_ import import_file

    print_path(import_file(file, format_name, output, options.parsed(values)))
