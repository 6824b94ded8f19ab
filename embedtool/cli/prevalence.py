"""embedtool prevalence."""

from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_table
from embedtool.settings.reading import Reading
from embedtool.settings.study import Grouping, Joining, Naming

# Metadata is read as a corpus is, but its text is not.
metadata_options = options.stacked(
    options.settings(Joining),
    options.settings(Reading, leave_out=("document", "split_every", "split_at", "text_field")),
)


@options.command()
@click.argument("model")
@metadata_options
@options.settings(Grouping, Naming)
@options.as_json
@options.run_here
def prevalence(model: str, as_json: bool, **values: Any) -> None:
    """Show each topic's mean share by group, with 95% intervals.

    Each group is also compared with a baseline. The parts of a split document count as one.

    \b
    embedtool prevalence news.lda --metadata news.csv --by party --control year
    embedtool prevalence news.lda --metadata news.csv --by date --step month
    """
    from embedtool.jobs.prevalence import prevalence
    from embedtool.store.folder import Folder

    rows = prevalence(Folder(chaining.folder(model)), options.parsed(values))
    print_table(list(rows[0]), (list(row.values()) for row in rows), as_json=as_json)
