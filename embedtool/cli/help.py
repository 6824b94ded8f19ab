"""--help: options under headings, and commands in the order in which they are used."""

from typing import Any

import click

OWN = "Options"


class SectionedOption(click.Option):
    """An option that is listed under a heading which several commands share."""

    def __init__(self, *arguments: Any, section: str, **details: Any) -> None:
        super().__init__(*arguments, **details)
        self.section = section


class Command(click.Command):
    def sections(self, context: click.Context) -> dict[str, list[tuple[str, str]]]:
        """(spelling, description) of the options under each heading."""
        sections: dict[str, list[tuple[str, str]]] = {OWN: []}
        for option in self.params:
            if isinstance(option, click.Option) and not option.hidden:
                sections.setdefault(getattr(option, "section", OWN), []).append(_entry(option, context))
        return sections

    @property
    def remark(self) -> str:
        idle = ", ".join(option.opts[0] for option in self.params if getattr(option, "hidden", False))
        return idle and f"Accepted, but without effect here: {idle}."

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, entries in self.sections(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(entries, col_max=26)
        if self.remark:
            formatter.write_paragraph()
            formatter.write_text(self.remark)


class Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def _entry(option: click.Option, context: click.Context) -> tuple[str, str]:
    """Unlike Click's own, this leaves out a number's range, which an error gives, and a switch's opposite."""
    spelling, description = ", ".join(option.opts), option.help or ""
    if not option.is_flag:
        spelling += " " + option.make_metavar(context).strip("[]")
    if option.show_default and (default := option.default) is not None:
        description += f"  [default: {f'{default:g}' if isinstance(default, float) else default}]"
    return spelling, description + "  [required]" * option.required
