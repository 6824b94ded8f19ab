"""embedtool train-glove, train-lsa, train-plsa and train-lda: a command for each kind of model that has a trainer."""

import functools
from pathlib import Path
from typing import Any

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_path
from embedtool.models.kind import Kind

_SOURCE = "SOURCE is a counts folder, or text as `embedtool count` takes it."


@functools.cache
def command(kind: Kind) -> click.Command:
    name, training = f"train-{kind.name}", kind.training
    assert training

    @options.command(name, help=f"{training.summary}\n\n{_SOURCE}\n\n\b\nembedtool {name} {training.example}")
    @click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
    @options.output(f"The folder to write.  [default: NAME.{kind.name}]")
    @options.settings(training.settings, *training.groups, *options.TEXT)
    @options.run_anywhere
    def train(sources: tuple[str, ...], output: Path | None, **values: Any) -> None:
        from embedtool.jobs.train import train

        print_path(train(kind, chaining.resolve(sources), output, options.parsed(values)).path)

    return train
