"""Print docs/commands.md from the commands' help. Options that several commands share are listed once."""

import inspect
import re
from collections.abc import Iterable, Iterator

import click

from embedtool.cli.help import OWN, Command
from embedtool.cli.main import program

_INTRODUCTION = """\
# Commands

<!-- Written by `make docs` from the commands' help. -->

- A command that writes a folder or file prints its path, and nothing else, on standard output. `-` in place of a folder
  reads such a path, so commands chain. Progress and warnings go to standard error.
- A command that answers a question prints a table: aligned on a terminal, tab-separated in a pipe, JSON with `--json`.
- NAME, in a default output, is the first input's name less its format and compression suffixes. A default output that
  was made from other inputs is replaced only with `-o`.
- A default that does not suit a small corpus is relaxed, and a line says so. A value you give works or is refused.
- Every command accepts `--threads`, `--memory` and `--temp-dir`. They are listed only where they have an effect.
- [Exit statuses](unattended.md#cron) tell bad usage from a failed run."""


def _prose(text: str) -> str:
    return re.sub(r"(?<![\w-])--[a-z][\w-]*", r"`\g<0>`", " ".join(text.split()))


def _table(entries: Iterable[tuple[str, str]]) -> str:
    rows = ["| Option | Meaning | Default |", "|---|---|---|"]
    for spelling, description in entries:
        meaning, _, default = description.replace("[required]", "[default: required]").partition("[default: ")
        cells = f"`{spelling}`", _prose(meaning), _prose(default.removesuffix("]"))
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(rows)


def _command(command: Command, shared: dict[str, list[tuple[str, str]]]) -> Iterator[str]:
    """A command's paragraphs. The sections that it shares are added to `shared`."""
    context = click.Context(command)
    sections = command.sections(context)
    description, _, examples = inspect.cleandoc(command.help or "").partition("\b\n")
    yield f"## {command.name}"
    yield f"`embedtool {command.name} {' '.join(command.collect_usage_pieces(context))}`"
    yield _prose(description)
    yield f"```sh\n{examples}\n```"
    yield _table(sections.pop(OWN))
    links = []
    for heading, entries in sections.items():
        lacking = [entry for entry in shared.setdefault(heading, entries) if entry not in entries]
        assert len(entries) + len(lacking) == len(shared[heading]), f"{command.name} has its own {heading}"
        exceptions = f" (but for {', '.join(spelling.split()[0] for spelling, _ in lacking)})" if lacking else ""
        links.append(f"[{heading.lower()}](#{heading.lower().replace(' ', '-')}){exceptions}")
    yield _prose(f"Shared options: {', '.join(links)}.")


def page() -> str:
    paragraphs, shared = [_INTRODUCTION], dict[str, list[tuple[str, str]]]()
    for command in program.commands.values():
        assert isinstance(command, Command)
        paragraphs += _command(command, shared)
    paragraphs.append("## Shared options")
    for heading, entries in shared.items():
        paragraphs += [f"### {heading}", _table(entries)]
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    print(page(), end="")
