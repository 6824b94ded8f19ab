"""embedtool compare."""

from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_table
from embedtool.settings.study import Comparing, Naming


@options.command()
@click.argument("models", metavar="MODEL MODEL...", nargs=-1, required=True)
@options.settings(Comparing, Naming)
@options.as_json
@options.run_here
def compare(models: tuple[str, ...], as_json: bool, **values: Any) -> None:
    """Show which topics recur in other models, or which words changed their use.

    Each topic of the first model is paired with one of each other model, and its stability is their mean cosine. For
    two models of words, the most changed words come first.

    \b
    embedtool compare seed1.lda seed2.lda seed3.lda
    embedtool compare sweep/*.lda --by-size
    embedtool compare 1990s.glove 2020s.glove --top 50
    """
    from embedtool.jobs.compare import compare

    rows = compare([chaining.folder(model) for model in models], options.parsed(values))
    for row in rows:
        if "matches" in row and not as_json:
            row["matches"] = ["-" if partner is None else partner for partner in row["matches"]]
    print_table(list(rows[0]), (list(row.values()) for row in rows), as_json=as_json)
