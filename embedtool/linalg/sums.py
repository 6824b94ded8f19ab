"""Adding up the long arrays that tasks return."""

import itertools
from collections.abc import Iterable

import numpy as np

from embedtool.runtime.engine import BYTES_PER_SECOND, Engine


def add_up(engine: Engine, total: np.ndarray, parts: Iterable[np.ndarray]) -> np.ndarray:
    """Add the parts to `total`, a few at a time. Each thread takes a range of rows, so every sum keeps their order."""
    remaining, threads = iter(parts), engine.local
    while batch := list(itertools.islice(remaining, threads.workers)):
        ranges = threads.even_spans(len(total), len(batch) * total.nbytes / BYTES_PER_SECOND)
        if len(ranges) == 1:
            _add(total, batch, ranges[0])
        else:
            threads.run(_add, [(total, batch, rows) for rows in ranges])
    return total


def _add(total: np.ndarray, parts: list[np.ndarray], rows: slice) -> None:
    for part in parts:
        total[rows] += part[rows]
