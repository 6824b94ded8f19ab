"""--help: options under headings, and commands in the order in which they are used."""

from collections.abc import Callable
from typing import Any

import click

from embedtool.settings.base import Settings

OWN = "Options"


class SectionedOption(click.Option):
    """An option that is listed under a heading which several commands share."""

    def __init__(self, *arguments: Any, section: str, group: type[Settings] | None = None, **details: Any) -> None:
        super().__init__(*arguments, **details)
        self.section, self.group = section, group


class Command(click.Command):
    def sections(self, context: click.Context) -> dict[str, list[tuple[str, str]]]:
        """(spelling, description) of the options under each heading."""
        sections: dict[str, list[tuple[str, str]]] = {OWN: []}
        for option in self.params:
            if isinstance(option, click.Option) and not option.hidden:
                sections.setdefault(getattr(option, "section", OWN), []).append(_entry(option, context))
        return sections

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, entries in self.sections(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(entries, col_max=26)


class Program(click.Group):
    """`sections` gives the commands under their headings. It is asked anew each time, since models can be added."""

    def __init__(self, *arguments: Any, sections: Callable[[], dict[str, list[click.Command]]], **details: Any) -> None:
        super().__init__(*arguments, **details)
        self.sections = sections

    @property
    def commands(self) -> dict[str, click.Command]:
        return {str(command.name): command for commands in self.sections().values() for command in commands}

    @commands.setter
    def commands(self, _: object) -> None:
        """Click starts a group by assigning to this."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in self.sections().items():
            with formatter.section(heading):
                formatter.write_dl([(f"{command.name:11}", command.get_short_help_str(80)) for command in commands])


def _entry(option: click.Option, context: click.Context) -> tuple[str, str]:
    """Unlike Click's own, this leaves out a number's range, which an error gives, and a switch's opposite."""
    spelling, description = ", ".join(option.opts), option.help or ""
    if not option.is_flag:
        spelling += " " + option.make_metavar(context).strip("[]")
    if option.show_default and (default := option.default) is not None:
        description += f"  [default: {f'{default:g}' if isinstance(default, float) else default}]"
    return spelling, description + "  [required]" * option.required
