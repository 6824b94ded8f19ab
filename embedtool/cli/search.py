"""embedtool search."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

import embedtool
from embedtool.cli import chaining, options
from embedtool.cli.output import print_table
from embedtool.errors import EmbedtoolError, UsageError

if TYPE_CHECKING:
    from embedtool.api import Model
    from embedtool.search.searcher import Hit

log = logging.getLogger(__name__)


@options.command()
@click.argument("model")
@click.argument("query", metavar="[QUERY]", nargs=-1)
@click.option("--queries", type=options.PATH, metavar="FILE", help="A file of queries, one a line.")
@click.option("--like", metavar="DOC_ID", help="Find the other documents most like this one.")
@options.top(10, "Documents to show for each query.")
@click.option(
    "--latent-weight",
    type=options.Finite(0, 1),
    metavar="X",
    help="The weight of the latent cosine; the rest goes to the plain tf-idf cosine.  "
    "[default: 0.65 for LSA, 0.3 for topics]",
)
@options.encoding("The encoding of --queries.")
@options.as_json
@options.run_lightly
def search(
    model: str, query: tuple[str, ...], queries: Path | None, like: str | None, top: int, latent_weight: float | None,
    encoding: str, as_json: bool,
) -> None:  # fmt: skip
    """Find the training documents that best match a query.

    \b
    embedtool search news.lsa "central bank raises rates"
    """
    if [bool(query), queries is not None, like is not None].count(True) != 1:
        raise UsageError("give exactly one of QUERY, --queries FILE and --like DOC_ID")
    loaded = embedtool.load(chaining.folder(model))
    if queries:
        results = _search_file(loaded, queries, encoding, top, latent_weight)
    else:
        results = iter(
            [loaded.search(" ".join(query) if query else None, like=like, top=top, latent_weight=latent_weight)]
        )
    rows = ((line, rank, *hit) for line, hits in enumerate(results, 1) for rank, hit in enumerate(hits, 1))
    print_table(["query", "rank", "doc_id", "score"], rows, as_json=as_json)


def _search_file(
    model: "Model", path: Path, encoding: str, top: int, latent_weight: float | None
) -> Iterator[list["Hit"]]:
    from embedtool.text.wordlist import read_lines

    queries, answered = read_lines(path, encoding), False
    for line, (query, scores) in enumerate(zip(queries, model.searcher.scores(queries, latent_weight), strict=True), 1):
        if scores is None and query.strip():
            log.warning("%s, line %d has no word that the model knows, and so no results", path, line)
        answered |= scores is not None
        yield [] if scores is None else model.searcher.hits(scores, top)
    if not answered:
        raise EmbedtoolError(f"no query in {path} has a word that the model knows")
