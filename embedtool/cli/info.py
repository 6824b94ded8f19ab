"""embedtool info."""

from collections.abc import Iterator
from dataclasses import asdict

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_json, print_table
from embedtool.settings.base import Record


@options.command()
@click.argument("directory", metavar="DIR")
@options.switch("--verify", "Check every file against the manifest.")
@options.as_json
@options.run_lightly
def info(directory: str, verify: bool, as_json: bool) -> None:
    """Show what a folder holds and how it was made.

    \b
    embedtool info corpus.counts --verify
    """
    from embedtool.store.folder import Folder

    folder = Folder(chaining.folder(directory))
    about = folder.manifest
    if verify:
        folder.verify(*about.files)
    if as_json:
        print_json(asdict(about) | {"verified": verify})
        return
    facts: Record = {"kind": about.kind, "embedtool": about.embedtool, "format_version": about.format_version}
    facts["inputs"] = about.inputs
    facts["verified"] = verify or None  # False would read as a failure
    files = {
        name: " x ".join(map(str, file.get("shape", [f"{file['bytes']} bytes"]))) for name, file in about.files.items()
    }
    sections = {"folder": facts, "summary": about.summary, "settings": about.settings, "files": files}
    rows = [(section, *item) for section, items in sections.items() for item in _flattened(items)]
    print_table(["section", "name", "value"], rows, as_json=False)


def _flattened(values: Record, prefix: str = "") -> Iterator[tuple[str, object]]:
    """The values that say something, with a row such as words_removed.stopwords for each nested one."""
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif value not in (None, []):
            yield prefix + name, value
