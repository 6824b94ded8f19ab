"""embedtool topics."""

import click

import embedtool
from embedtool.cli import chaining, options
from embedtool.cli.output import print_table


@options.command()
@click.argument("model")
@options.top(10, "Words to show for each topic.")
@click.option(
    "--documents", type=click.IntRange(min=0), metavar="N", default=0, help="Documents to show for each topic."
)
@options.switch("--distinctive", "Favour words that are rare in other topics.")
@options.as_json
@options.run_lightly
def topics(model: str, top: int, documents: int, distinctive: bool, as_json: bool) -> None:
    """Show each topic's share and top words.

    For LSA, it shows both ends of each dimension.

    \b
    embedtool topics corpus.lda --distinctive --documents 3
    """
    rows = embedtool.load(chaining.folder(model)).topics(top=top, documents=documents, distinctive=distinctive)
    print_table(list(rows[0]), (list(row.values()) for row in rows), as_json=as_json)
