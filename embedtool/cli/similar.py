"""embedtool similar."""

import logging

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_table

log = logging.getLogger(__name__)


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
    embedtool similar corpus.glove "ice cream"
    """
    from embedtool.models.fitted import open_model

    fitted = open_model(chaining.folder(model))
    space = fitted.word_space
    neighbours = space.nearest(words, minus, top)
    for token in dict.fromkeys(token for word in (*words, *minus) for token in space.tokens(word)):
        if token not in space.rows:
            log.warning(
                "%s is not in the vocabulary, so its vector is from spelling alone%s", token, space.suggestion(token)
            )
    rows = [(word, score, fitted.count_of(word)) for word, score in neighbours]
    print_table(["word", "score", "count"], rows, as_json=as_json)
