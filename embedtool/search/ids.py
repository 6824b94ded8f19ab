"""A model's document ids, without a Python string for each."""

import numpy as np

from embedtool.counting.lines import Lines
from embedtool.store.folder import Folder


class DocumentIds:
    def __init__(self, folder: Folder) -> None:
        self._bytes = b"\n" + folder.content("doc_ids.txt").data  # so that a newline stands on both sides of each id
        self._lines = Lines.of(np.frombuffer(self._bytes, np.uint8)[1:])

    def __len__(self) -> int:
        return self._lines.size

    def __getitem__(self, row: int) -> str:
        return self.names(np.array([row % len(self)]))[0]

    def names(self, rows: np.ndarray) -> list[str]:
        return str(self._lines.take(rows).text.data, "utf-8", "replace").split("\n")[:-1]

    def rows(self, name: str) -> list[int]:
        """The rows that have this id."""
        line, found, at = f"\n{name}\n".encode(errors="replace"), [], -1
        while "\n" not in name and (at := self._bytes.find(line, at + 1)) >= 0:
            found.append(at)
        return np.searchsorted(self._lines.starts, found).tolist()
