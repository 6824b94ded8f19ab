"""embedtool train-glove, train-lsa, train-plsa and train-lda."""

from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.settings.base import Settings
from embedtool.settings.models import Glove, Lda, Lsa, Plsa
from embedtool.settings.running import Checkpoints
from embedtool.settings.tokens import Filters

_SOURCE = "SOURCE is a counts folder, or text as `embedtool count` takes it."
_no_index = options.switch("--no-index", "Leave out the word-document matrix that search mixes in.")


def _trainer(kind: str, summary: str, example: str, *groups: type[Settings]) -> click.Command:
    @options.command(f"train-{kind}", help=f"{summary}\n\n{_SOURCE}\n\n\b\nembedtool train-{kind} {example}")
    @click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
    @options.output(f"The folder to write.  [default: NAME.{kind}]")
    @options.settings(*groups)
    @options.stacked(*[_no_index] * (Filters in groups))
    @options.settings(*options.TEXT)
    @options.run_anywhere
    def command(sources: tuple[str, ...], output: Path | None, **values: Any) -> None:
        from embedtool.jobs.train import train

        print_path(train(kind, *chaining.resolve(sources), output, options.given(values)))

    return command


glove = _trainer("glove", "Train GloVe word vectors.", "corpus.txt --dim 300", Glove, Checkpoints)
lsa = _trainer("lsa", "Train LSA, an exact truncated SVD.", "corpus.txt --stem english", Lsa, Filters)
plsa = _trainer("plsa", "Train pLSA topics by tempered EM.", "corpus.counts --topics 50", Plsa, Filters, Checkpoints)
lda = _trainer("lda", "Train LDA topics by Gibbs sampling.", "corpus.counts --topics 50", Lda, Filters, Checkpoints)
