"""Click options made from the groups in `settings`, and those that many commands share."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from embedtool.cli import terminal
from embedtool.cli.config import load_config
from embedtool.cli.help import OWN, Command, SectionedOption
from embedtool.settings.base import Options, Rule, Settings, flag, size_in_bytes
from embedtool.settings.reading import Reading
from embedtool.settings.running import Checkpoints, Resources
from embedtool.settings.text import TEXT as TEXT
from embedtool.settings.tokens import Filters, Tokens, Window, Words

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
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
        try:
            return size_in_bytes(value)
        except ValueError as wanted:
            self.fail(f"{value} is not {wanted}", param, ctx)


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


def _option(group: type[Settings], name: str, rule: Rule, **extra: Any) -> Decorator:
    section = "Cluster" if name == "scheduler" else _HEADINGS.get(group, OWN)
    extra |= {"cls": SectionedOption, "section": section, "group": group}
    if rule.kind is bool:
        return switch(flag(name), rule.help, **extra)
    converter: click.ParamType = click.STRING
    if rule.kind in (int, float):
        in_range: Callable[..., click.ParamType] = click.IntRange if rule.kind is int else Finite
        converter = in_range(rule.min, rule.max, rule.min_open)
    elif isinstance(rule.kind, tuple):
        converter = click.Choice(rule.kind, case_sensitive=False)
    elif rule.kind is bytes:
        converter = _Size()
    return click.option(
        flag(name),
        type=converter,
        default=getattr(group, name),
        show_default=not rule.multiple,
        multiple=rule.multiple,
        help=rule.help + " Repeatable." * rule.multiple,
        metavar=rule.metavar or {int: "N", float: "X"}.get(rule.kind),  # type: ignore[arg-type]
        **extra,
    )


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
            _option(group, name, rule, **extra)
            for group in groups
            for name, rule in sorted(group.rules().items(), key=lambda item: item[0] == "seed")  # inherited, so first
            if name not in leave_out
        )
    )


def encoding(description: str) -> Decorator:
    return click.option("--encoding", metavar="NAME", default=Reading.encoding, show_default=True, help=description)


def parsed(values: dict[str, Any]) -> Options:
    """The running command's settings, from those of its values that came from a flag or from --config."""
    context = click.get_current_context()
    groups = [option.group for option in context.command.params if isinstance(option, SectionedOption)]
    given = {name for name in values if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
    return Options(filter(None, dict.fromkeys(groups)), {name: values[name] for name in given})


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
