"""Where added documents go: each in the row of the document whose id it repeats, and otherwise at the end."""

import re
from typing import NamedTuple

import numpy as np

from embedtool.counting.interner import Interner
from embedtool.counting.lines import Lines
from embedtool.kernels.tokens import UNKNOWN
from embedtool.runtime.engine import Engine
from embedtool.search.merging import ABSENT

_TASK_IDS = 2**16
_PART_NUMBER = re.compile(rb"#[1-9][0-9]*\n")


class Placement(NamedTuple):
    """For each row of the result, the `old` row or the `new` one that it takes; the other is ABSENT.

    `moved` is where each old row goes, or ABSENT if it is replaced. `pairs` has the old and new rows of the same ids.
    """

    old: np.ndarray
    new: np.ndarray
    moved: np.ndarray
    pairs: tuple[np.ndarray, np.ndarray]

    def ids(self, old: Lines, new: Lines) -> np.ndarray:
        """The bytes of the result's doc_ids.txt."""
        both = Lines(np.append(old.text, new.text), np.append(old.starts[:-1], len(old.text) + new.starts))
        return both.take(np.where(self.new == ABSENT, self.old, old.size + self.new)).text


def place(engine: Engine, old: Lines, new: Lines, *, in_parts: bool) -> Placement:
    """Of several new documents with one id, the last counts. One that was cut `in_parts` is replaced as a whole."""
    table = Interner(new.size)
    numbers, latest = table.number(new.text.tobytes()), np.full(new.size - UNKNOWN, ABSENT)
    chunks = [chunk.tobytes() for chunk in np.split(old.text, old.starts[_TASK_IDS::_TASK_IDS])]
    stale, current = np.zeros(old.size, bool), np.arange(new.size)
    if in_parts:
        stale, current = _earlier_versions(engine, chunks, new)
    np.maximum.at(latest, numbers[current], current)

    old_numbers = np.concatenate(engine.local.run(table.find, zip(chunks)))
    successors = latest[old_numbers]  # UNKNOWN is negative, and so falls in the spare places at the end
    repeated = np.flatnonzero(successors != ABSENT)
    replacing, first = np.unique(successors[repeated], return_index=True)
    stale[repeated] = True

    old_rows, new_rows = np.where(stale, ABSENT, np.arange(old.size)), np.full(old.size, ABSENT)
    new_rows[repeated[first]] = replacing
    stays, appended = ~stale | (new_rows != ABSENT), np.setdiff1d(latest[latest != ABSENT], replacing)
    return Placement(
        np.append(old_rows[stays], np.full(len(appended), ABSENT)).astype(np.int32),
        np.append(new_rows[stays], appended).astype(np.int32),
        np.where(stale, ABSENT, stays.cumsum() - 1).astype(np.int32),
        (repeated[first], replacing),
    )


def _earlier_versions(engine: Engine, old: list[bytes], new: Lines) -> tuple[np.ndarray, np.ndarray]:
    """Which old rows are of documents that come again, whole or in parts; and the new rows of their last versions."""
    ids, versions, row = new.text.tobytes().split(b"\n"), dict[bytes, range](), 0
    while row < new.size:
        whole, parts = ids[row].removesuffix(b"#1"), 1
        while whole != ids[row] and ids[row + parts] == b"%b#%d" % (whole, parts + 1):
            parts += 1
        versions[whole if parts > 1 else ids[row]] = range(row, row + parts)
        row += parts
    table = Interner(len(versions))
    table.number(b"\n".join([*versions, b""]))

    def come_again(chunk: bytes) -> np.ndarray:
        return (table.find(chunk) != UNKNOWN) | (table.find(_PART_NUMBER.sub(b"\n", chunk)) != UNKNOWN)

    current = np.array([row for rows in versions.values() for row in rows])
    return np.concatenate(engine.local.run(come_again, zip(old))), current
