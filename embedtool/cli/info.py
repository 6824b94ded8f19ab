"""embedtool info."""

from dataclasses import asdict

import click

from embedtool.cli import chaining, options
from embedtool.cli.output import print_json, print_table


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
    facts = {"kind": about.kind, "format_version": about.format_version, "inputs": about.inputs}
    facts["verified"] = verify or None  # False would read as a failure
    files = {
        name: " x ".join(map(str, file.get("shape", [f"{file['bytes']} bytes"]))) for name, file in about.files.items()
    }
    sections = {"folder": facts, "summary": about.summary, "settings": about.settings, "files": files}
    rows = [
        (section, *item) for section, items in sections.items() for item in items.items() if item[1] not in (None, {})
    ]
    print_table(["section", "name", "value"], rows, as_json=False)
