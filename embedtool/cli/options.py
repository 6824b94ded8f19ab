"""Click options made from the groups in `settings`, and those that many commands share."""

import math
import re
from collections.abc import Callable
from dataclasses import Field, fields
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from embedtool.cli import terminal
from embedtool.cli.config import load_config
from embedtool.cli.help import OWN, Command, SectionedOption
from embedtool.settings.base import Settings, flag
from embedtool.settings.reading import Reading
from embedtool.settings.running import Checkpoints, Resources
from embedtool.settings.tokens import Filters, Tokens, Window, Words

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
TEXT = (Reading, Tokens, Words, Window)
PATH = click.Path(path_type=Path, readable=False)
_HEADINGS: dict[type[Settings], str] = {
    Filters: "Word filters",
    Checkpoints: "Checkpoints",
    Reading: "Reading",
    Tokens: "Tokens",
    Words: "Counting",
    Window: "Counting",
    Resources: "Resources",
}


class _Size(click.ParamType):
    name = "size"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([KMGT])(?:I?B)?", str(value).strip().upper())
        if not match or not float(match[1]):
            self.fail(f"{value} is not a size such as 500M or 2G", param, ctx)
        return math.ceil(float(match[1]) * 1024 ** ("KMGT".index(match[2]) + 1))


class Finite(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


def command(name: str | None = None, **details: Any) -> Callable[[Callable[..., Any]], Command]:
    return click.command(name, Command, **details)


def switch(spelling: str, description: str, *names: str, **details: Any) -> Decorator:
    """A flag, and its opposite for overriding --config."""
    opposite = spelling.replace("--no-", "--") if spelling.startswith("--no-") else spelling.replace("--", "--no-")
    return click.option(f"{spelling}/{opposite}", *names, default=False, help=description, **details)


def _option(entry: Field[Any], section: str, **extra: Any) -> Decorator:
    details = dict(entry.metadata)
    kind, shown = details.pop("kind"), {"help": details.pop("help"), "metavar": details.pop("metavar", None)}
    extra |= {"cls": SectionedOption, "section": "Cluster" if entry.name == "scheduler" else section}
    if kind is bool:
        return switch(flag(entry.name), shown["help"], **extra)
    if kind in (int, float):
        converter: Any = (click.IntRange if kind is int else Finite)(**details)
        shown["metavar"] = shown["metavar"] or ("N" if kind is int else "X")
    elif isinstance(kind, tuple):
        converter = click.Choice(kind, case_sensitive=False)
    else:
        converter = _Size() if kind is bytes else str
    return click.option(flag(entry.name), type=converter, default=entry.default, show_default=True, **shown, **extra)


def stacked(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def settings(*groups: type[Settings], leave_out: tuple[str, ...] = (), **extra: Any) -> Decorator:
    """An option for each setting of the groups. `extra` goes to Click."""
    return stacked(
        *(
            _option(entry, _HEADINGS.get(group, OWN), **extra)
            for group in groups
            for entry in sorted(fields(group), key=lambda entry: entry.name == "seed")  # inherited, so otherwise first
            if entry.metadata and entry.name not in leave_out
        )
    )


def encoding(description: str) -> Decorator:
    return click.option("--encoding", metavar="NAME", default=Reading.encoding, show_default=True, help=description)


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's values that came from a flag or from --config."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in values.items() if source(name) is not ParameterSource.DEFAULT}


def output(description: str, *, required: bool = False) -> Decorator:
    return click.option("-o", "--output", type=PATH, required=required, help=description)


def top(default: int, description: str) -> Decorator:
    return click.option(
        "--top", type=click.IntRange(min=1), metavar="N", default=default, show_default=True, help=description
    )


as_json = switch("--json", "Print JSON.", "as_json")
_general = partial(click.option, cls=SectionedOption, section="General", expose_value=False)
_always = stacked(
    _general(
        "--config",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        callback=load_config,
        is_eager=True,
        help="A YAML file of options, with a section for each command. Flags override it; --no-NAME undoes a switch.",
    ),
    _general(
        "-q",
        "--quiet/--no-quiet",
        callback=lambda _context, _option, quiet: terminal.configure(quiet=quiet),
        help="Show only warnings and errors.",
    ),
)
run_anywhere = stacked(settings(Resources), _always)
run_here = stacked(settings(Resources, leave_out=("scheduler",)), _always)
run_lightly = stacked(settings(Resources, leave_out=("scheduler",), hidden=True, expose_value=False), _always)
