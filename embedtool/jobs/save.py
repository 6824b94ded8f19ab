"""Writing an open folder to a place of the user's choosing."""

from dataclasses import replace
from pathlib import Path

from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.settings.base import Options
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder


def save(folder: Folder, output: Path) -> None:
    """The copy has the same bytes, its manifest included."""
    with run.start(folder.kind, Inputs(folder=folder), output, Options()) as job:
        draft = job.draft()
        copy_files(folder, draft)
        job.publish_as(draft, replace(folder.manifest))


def copy_files(folder: Folder, draft: Draft, leave_out: tuple[str, ...] = ()) -> None:
    """Copy all but the files whose names begin with one of `leave_out`."""
    for name, about in folder.manifest.files.items():
        if name.startswith(leave_out):
            continue
        if "shape" in about:
            draft.save(name, folder.array(name))
        else:
            draft.save_content(name, folder.content(name))
