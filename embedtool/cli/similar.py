"""embedtool similar."""

import click

import embedtool
from embedtool.cli import chaining, options
from embedtool.cli.output import print_table


@options.command()
@click.argument("model")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option("--minus", metavar="WORD", multiple=True, help="Subtract this word, for an analogy. Repeatable.")
@options.top(10, "Neighbours to show.")
@options.as_json
@options.run_lightly
def similar(model: str, words: tuple[str, ...], minus: tuple[str, ...], top: int, as_json: bool) -> None:
    """Show the words nearest to a word, or to a sum of words.

    \b
    embedtool similar corpus.glove king woman --minus man
    """
    neighbours = embedtool.load(chaining.folder(model)).similar(words, minus=minus, top=top)
    print_table(["word", "score"], neighbours, as_json=as_json)
