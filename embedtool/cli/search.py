"""embedtool search."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_table
from embedtool.errors import UsageError
from embedtool.settings.reading import Reading
from embedtool.settings.search import LATENT_WEIGHT


@options.command()
@click.argument("model")
@click.argument("query", metavar="[QUERY]", nargs=-1)
@click.option(
    "--queries",
    type=options.PATH,
    metavar="FILE",
    help="A file of queries: one a line, or a table or JSON Lines with ids.",
)
@click.option("--like", metavar="DOC_ID", help="Find the other documents most like this one.")
@options.top(10, "Documents to show for each query.")
@click.option(
    "--latent-weight",
    type=options.Finite(0, 1),
    metavar="X",
    help=f"The model's part in the score: 0 is BM25 alone, and 1 the model alone.  [default: {LATENT_WEIGHT}]",
)
@click.option(
    "--corpus",
    metavar="INPUT",
    multiple=True,
    help="The documents' text, to show each hit's best passage. It is read as in training. Repeatable.",
)
@options.as_json
@options.settings(Reading)
@options.run_here
def search(
    model: str,
    query: tuple[str, ...],
    queries: Path | None,
    like: str | None,
    top: int,
    latent_weight: float | None,
    as_json: bool,
    corpus: tuple[str, ...],
    **values: Any,
) -> None:
    """Find the model's documents that best match a query.

    \b
    embedtool search news.lsa "central bank raises rates" --corpus news.txt
    """
    from embedtool.jobs import search as job

    if [bool(query), queries is not None, like is not None].count(True) != 1:
        raise UsageError("give exactly one of QUERY, --queries FILE and --like DOC_ID")
    request = job.Request(" ".join(query), queries, like, top, latent_weight)
    rows = job.search(chaining.folder(model), request, chaining.resolve(corpus), options.parsed(values))
    print_table(["query", "rank", "doc_id", "score", *["excerpt"] * bool(corpus)], rows, as_json=as_json)
