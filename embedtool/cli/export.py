"""embedtool export."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.cli.prevalence import metadata_options
from embedtool.formats import EXPORT_FORMATS
from embedtool.settings.export import Exporting
from embedtool.settings.study import Naming


@options.command()
@click.argument("directory", metavar="DIR")
@click.option("--format", "format_name", type=click.Choice(EXPORT_FORMATS), required=True, help="The format to write.")
@options.output("The file to write; a folder for projector.", required=True)
@options.settings(Exporting, Naming)
@metadata_options
@options.run_here
def export(directory: str, format_name: str, output: Path, **values: Any) -> None:
    """Write vectors, topics or counts for other tools.

    A matrix gets its words in OUTPUT.vocab and its documents' ids in OUTPUT.ids. A suffix such as .gz compresses.

    \b
    embedtool export corpus.glove --format word2vec -o vectors.txt
    embedtool export corpus.lda --format csv --metadata corpus.csv -o topic-shares.csv
    """
    from embedtool.jobs.export import export

    export(chaining.folder(directory), format_name, output, options.parsed(values))
    print_file_path(output)


def print_file_path(path: Path) -> None:
    """Print the path of a file that was written, unless that is standard output, which then carries the file alone."""
    with suppress(OSError):
        if os.path.samestat(path.stat(), os.fstat(1)):
            return
    print_path(path)
