"""A model's document ids, without a Python string for each."""

import numpy as np

from embedtool.store.folder import Folder


class DocumentIds:
    def __init__(self, folder: Folder) -> None:
        self._lines = b"\n" + folder.content("doc_ids.txt").data  # so that a newline stands on both sides of each id
        self._breaks = np.flatnonzero(np.frombuffer(self._lines, np.uint8) == ord("\n"))

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def __getitem__(self, row: int) -> str:
        return self.names(np.array([row % len(self)]))[0]

    def names(self, rows: np.ndarray) -> list[str]:
        spans = zip(self._breaks[rows].tolist(), self._breaks[rows + 1].tolist(), strict=True)
        return [self._lines[start + 1 : stop].decode(errors="replace") for start, stop in spans]

    def rows(self, name: str) -> list[int]:
        """The rows that have this id."""
        line, found, at = f"\n{name}\n".encode(errors="replace"), [], -1
        while "\n" not in name and (at := self._lines.find(line, at + 1)) >= 0:
            found.append(at)
        return np.searchsorted(self._breaks, found).tolist()
