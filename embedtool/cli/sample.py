"""embedtool sample."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.settings.study import Sampling


@options.command()
@click.argument("counts")
@options.output("The folder to write.", required=True)
@options.settings(Sampling)
@options.run_here
def sample(counts: str, output: Path, **values: Any) -> None:
    """Keep a random share of the documents in counts.

    Topics that come back in models of different samples are in the corpus, and not an accident of some documents.

    \b
    embedtool sample news.counts --seed 1 -o 1.counts | embedtool train-lda - -o 1.lda
    """
    from embedtool.jobs.sample import sample

    print_path(sample(chaining.folder(counts), output, options.parsed(values)).path)
