"""embedtool topics."""

from typing import Any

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
    from embedtool.analysis.topics import shares, top_documents, top_words

    loaded = embedtool.load(chaining.folder(model))
    loaded.folder.require_kind("lsa", "plsa", "lda", purpose="topics")

    def named(names: list[str], rankings: list[Any]) -> list[list[str]]:
        return [[names[row] for row in rows] for rows in rankings]

    columns: dict[str, Any] = {
        "topic": range(loaded.dimensions),
        "share": shares(loaded).tolist(),
        "words": named(loaded.words, top_words(loaded, top, distinctive=distinctive)),
    }
    if loaded.kind == "lsa":
        columns["opposite_words"] = named(loaded.words, top_words(loaded, top, sign=-1))
    if documents:
        columns["documents"] = named(loaded.doc_ids, top_documents(loaded, documents))
    print_table(list(columns), zip(*columns.values(), strict=True), as_json=as_json)
