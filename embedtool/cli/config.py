"""--config: a YAML file with a section for each command, and keys named as the options."""

from pathlib import Path
from typing import Any

import click

from embedtool.errors import EmbedtoolError, UsageError, printable, suggestion

_NOTHING = ("", "null", "Null", "NULL", "~")


def load_config(context: click.Context, _parameter: click.Parameter, path: Path | None) -> None:
    """Check the whole file, and make this command's section its defaults."""
    if path is None:
        return
    from embedtool.text.yaml_files import read_yaml  # loads NumPy, which --help does without

    try:
        content = read_yaml(path)
    except EmbedtoolError as error:  # whatever is wrong with a configuration is bad usage
        raise UsageError(str(error)) from None
    commands = context.find_root().command.commands  # type: ignore[attr-defined]
    for name, section in _mapping(content, f"{path}", "commands").items():
        if name not in commands:
            raise UsageError(f"{path}: there is no command {name}{suggestion(str(name), commands)}")
        defaults = _defaults(commands[name], _mapping(section, f"{path}: {name}", "options"), f"{path}: {name}")
        if name == context.command.name:
            context.default_map = defaults


def _mapping(value: Any, place: str, keys: str) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    if value and value not in _NOTHING:
        raise UsageError(f"{place} must map {keys} to their values")
    return {}


def _defaults(command: click.Command, section: dict[str, Any], place: str) -> dict[str, Any]:
    options = {
        spelling.removeprefix("--"): option
        for option in command.params
        for spelling in option.opts
        if spelling.startswith("--") and spelling != "--config"
    }
    defaults = {}
    for key, value in section.items():
        if not (option := options.get(key.replace("_", "-"))):
            raise UsageError(f"{place} has no option {key}{suggestion(key, options)}")
        values = value if isinstance(value, list) and option.multiple else [value]
        if not all(isinstance(item, str) for item in values):
            raise UsageError(f"{place}: {key} takes one value")
        if value not in _NOTHING:
            _check(option, values, f"{place}: {key}")
            defaults[str(option.name)] = values if option.multiple else value
    return defaults


def _check(option: click.Parameter, values: list[str], place: str) -> None:
    """Click would refuse a bad value too, but as if it had been typed."""
    for value in values:
        if printable(value) != value:
            raise UsageError(f"{place} holds a control character; put a value with backslashes in single quotes")
        try:
            if not isinstance(option.type, click.Path):  # another command's file may not have been made yet
                option.type.convert(value, option, None)
        except click.BadParameter as error:
            raise UsageError(f"{place}: {error.message}") from None
