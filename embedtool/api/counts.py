"""Counts as Python programs hold them: what `count` returns."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from embedtool.errors import EmbedtoolError
from embedtool.settings.base import Record
from embedtool.store.folder import Folder

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Counts:
    """A counted corpus, which serves any number of trainings."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.settings: Record = folder.manifest.settings
        self.summary: Record = folder.manifest.summary

    def __repr__(self) -> str:
        return f"<embedtool counts: {self.summary['documents']:,} documents, {len(self.words):,} words>"

    @property
    def words(self) -> list[str]:
        """The vocabulary, in column order."""
        return self.folder.words

    @property
    def doc_ids(self) -> list[str]:
        """The documents' ids, in row order."""
        return self.folder.lines("doc_ids.txt")

    @property
    def documents(self) -> "csr_array":
        """Documents x words, read-only."""
        return self._matrix("documents")

    @property
    def cooccurrence(self) -> "csr_array":
        """Words x words, read-only."""
        return self._matrix("cooccurrence")

    def _matrix(self, name: str) -> "csr_array":
        if not self.folder.has(name):
            raise EmbedtoolError(f'these counts have no {name} matrix; count again with matrix="{name}"')
        return self.folder.matrix(name, len(self.words)).to_scipy()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the folder that `embedtool count` would have written."""
        from embedtool.jobs.save import save

        save(self.folder, Path(path))
