"""embedtool topics."""

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_table
from embedtool.settings.study import Naming


@options.command()
@click.argument("model")
@options.top(10, "Words to show for each topic.")
@click.option(
    "--documents", type=click.IntRange(min=0), metavar="N", default=0, help="Documents to show for each topic."
)
@options.switch("--distinctive", "Favour words that are rare in other topics.")
@options.settings(Naming)
@options.as_json
@options.run_lightly
def topics(model: str, top: int, documents: int, distinctive: bool, labels: str | None, as_json: bool) -> None:
    """Show each topic's share and top words.

    For LSA, it shows both ends of each dimension.

    \b
    embedtool topics corpus.lda --distinctive --documents 3
    """
    from embedtool.jobs.topics import describe
    from embedtool.models.components import ComponentModel
    from embedtool.models.fitted import open_as

    opened = open_as(ComponentModel, chaining.folder(model), "topics")
    rows = describe(opened, top, documents, distinctive=distinctive, labels=labels)
    print_table(list(rows[0]), (list(row.values()) for row in rows), as_json=as_json)
