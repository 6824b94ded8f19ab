"""--config: a YAML file with a section for each command, and keys named as the options."""

from pathlib import Path
from typing import Any

import click

from embedtool.errors import UsageError, suggestion


def load_config(context: click.Context, _parameter: click.Parameter, path: Path | None) -> None:
    """Check the whole file, and make this command's section its defaults."""
    if path is None:
        return
    commands = context.find_root().command.commands  # type: ignore[attr-defined]
    for name, section in _mapping(_parse(path), f"{path}", "commands").items():
        if name not in commands:
            raise UsageError(f"{path}: there is no command {name}{suggestion(str(name), commands)}")
        defaults = _defaults(commands[name], _mapping(section, f"{path}: {name}", "options"), f"{path}: {name}")
        if name == context.command.name:
            context.default_map = defaults


def _parse(path: Path) -> Any:
    import yaml

    try:
        # Every value stays a string for Click to convert, so that `no` or `1e-4` means what it does as a flag.
        return yaml.load(path.read_bytes(), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise UsageError(f"{place} is not YAML: {getattr(error, 'problem', None) or 'it cannot be read'}") from None


def _mapping(value: Any, place: str, keys: str) -> dict[str, Any]:
    if value and not isinstance(value, dict):
        raise UsageError(f"{place} must map {keys} to their values")
    return value or {}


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
        if value not in ("", "null", "~"):
            defaults[str(option.name)] = values if option.multiple else value
    return defaults
