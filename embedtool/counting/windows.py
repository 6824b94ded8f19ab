"""The word-word matrix, built a range of rows at a time from the windows around each word's positions.

Each stretch of the token stream first sorts its positions by range, so a range's task reads only its own. The ranges
come from the counts alone, and so neither the work nor the sums depend on the number of threads.
"""

import math
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from embedtool.counting.matrices import RowBuffers, accumulator
from embedtool.kernels import counting as kernels
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, Output, spans, spans_by_load
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Stash, Workspace
from embedtool.store.draft import Rows

_TASKS = 384  # six for each of 64 threads
_LEAST_LOAD = 2**22  # additions: about 5 ms
_CELL_LOAD = 2  # emitting a cell, in additions
_STRETCHES, _LEAST_STRETCH = 128, 2**18  # tokens
_MOST_STRETCH = 2**31  # a position within a stretch takes 32 bits
_CELL_BYTES = 8
_EXACT_WINDOW = 16


class WordRange(NamedTuple):
    """The words from `first` on that have these `counts`, in a stream of `words` words.

    Each row of `stretches` is (a, b, c): the words occur at c + positions[a:b].
    """

    space: Workspace
    stream: np.ndarray
    words: int
    first: int
    counts: np.ndarray
    positions: np.ndarray
    stretches: np.ndarray

    def sorted_positions(self) -> tuple[np.ndarray, np.ndarray]:
        """The positions by word, and where each word's start."""
        starts = np.append(0, self.counts.cumsum())
        positions = self.space.buffer(int(starts[-1]), np.int64)
        kernels.sort_positions(self.stream, self.positions, self.stretches, self.first, starts[:-1].copy(), positions)
        return positions, starts


def cooccurrence_rows(engine: Engine, stream: np.ndarray, counts: np.ndarray, window: int) -> Iterator[Rows]:
    """The rows of X, where X_ij sums 1 / distance over the times that j is within `window` of i."""
    # In units that every short distance divides, the sums are exact, and so X is exactly symmetric.
    unit = float(math.lcm(*range(1, _EXACT_WINDOW + 1)))
    weights = unit / np.arange(1, window + 1)
    ranges, load = word_ranges(engine, stream, counts, 2 * window)
    # A word such as "the" is a twentieth of the work, so its one row is first summed in pieces.
    pieces = [_pieces(words, load / (2 * window)) for words in ranges]
    sums = iter(engine.run(_sum_piece, [(piece, weights) for piece in chain.from_iterable(pieces)]))
    stashes = [[next(sums) for _ in own] for own in pieces]
    results = engine.map(_rows, [(words, weights, unit, *own) for words, own in zip(ranges, stashes, strict=True)])
    for rows, own in zip(progress.track("co-occurrences", results, len(ranges)), stashes, strict=True):
        while own:
            own.pop().discard()
        yield from rows


def word_ranges(
    engine: Engine, stream: np.ndarray, counts: np.ndarray, neighbours: int
) -> tuple[list[WordRange], float]:
    """Ranges of words with about the same load, and that load. A word that exceeds it is a range by itself."""
    loads = np.append(0, neighbours * counts.cumsum()) + _CELL_LOAD * _most_cells(counts, neighbours, len(counts))
    load = max(loads[-1] / _TASKS, _LEAST_LOAD)
    heavy = np.flatnonzero(np.diff(loads) > load).tolist()
    edges = sorted({0, *heavy, *(span.stop for span in spans_by_load(loads, load))})
    # END is -1, so it takes the last entry, and with it a range of its own.
    range_of = engine.space.share(np.repeat(np.arange(len(edges), dtype=np.int32), [*np.diff(edges), 1]))

    positions = engine.space.array(stream.shape, np.uint32)
    stretches = spans(len(stream), min(max(-(-len(stream) // _STRETCHES), _LEAST_STRETCH), _MOST_STRETCH))
    cuts = engine.run(_deal, [(Output(positions[at]), stream[at], range_of, len(edges)) for at in stretches])
    bases = np.array([at.start for at in stretches])
    return [
        WordRange(
            engine.space, stream, len(counts), first, counts[first:stop], positions, np.column_stack([*at, bases])
        )
        for (first, stop), at in zip(pairwise(edges), pairwise(np.array(cuts).T + bases), strict=False)
    ], load


def _deal(positions: np.ndarray, tokens: np.ndarray, range_of: np.ndarray, ranges: int) -> np.ndarray:
    """List a stretch's positions by range, and return where each range's start."""
    cursors = np.zeros(ranges + 1, np.int64)
    kernels.deal_positions(tokens, range_of, cursors, positions)
    return np.append(0, cursors[:-1])


def _most_cells(counts: np.ndarray, neighbours: int, words: int) -> np.ndarray:
    """A running bound, from 0, on the cells in these words' rows."""
    return np.append(0, np.minimum(counts * neighbours, words).cumsum())


def _pieces(words: WordRange, most_positions: float) -> list[WordRange]:
    """A range of one word that has too many positions, cut up by stretches. Any other range has no pieces."""
    if len(words.counts) > 1 or words.counts[0] <= most_positions:
        return []
    starts = np.append(0, np.cumsum(words.stretches[:, 1] - words.stretches[:, 0]))
    return [
        words._replace(counts=np.diff(starts[[span.start, span.stop]]), stretches=words.stretches[span])
        for span in spans_by_load(starts, most_positions)
    ]


def _sum_piece(piece: WordRange, weights: np.ndarray) -> Stash:
    cells = accumulator(piece.words)
    kernels.add_windows(*cells, piece.stream, piece.sorted_positions()[0], weights, weights)
    return piece.space.stash(cells[0])


def _rows(words: WordRange, weights: np.ndarray, unit: float, *pieces: Stash) -> list[Rows]:
    if pieces:
        sums = np.zeros(words.words)
        for piece in pieces:
            sums += piece.read()[0]
        indices = np.flatnonzero(sums)
        entries = words.space.hand_over(indices.astype(np.int32), (sums[indices] / unit).astype(np.float32))
        return [Rows(np.array([len(indices)]), entries)]
    parts = []
    for first, matrix in count_windows(words, weights, weights, unit):
        is_last = first + matrix.rows == words.first + len(words.counts)
        keep = words.space.hand_over if is_last else words.space.stash
        parts.append(Rows(np.diff(matrix.indptr), keep(matrix.indices, matrix.data)))
    return parts


def count_windows(words: WordRange, before: np.ndarray, after: np.ndarray, unit: float) -> Iterator[tuple[int, Matrix]]:
    """(first row, rows) of a word-word matrix, in parts that fit a task's memory."""
    positions, starts = words.sorted_positions()
    sums, cells = accumulator(words.words), _most_cells(words.counts, len(before) + len(after), words.words)
    for rows in spans_by_load(cells, words.space.task_bytes // _CELL_BYTES):
        buffers = RowBuffers.of(rows.stop - rows.start, cells[rows.stop] - cells[rows.start])
        kernels.window_rows(*sums, *buffers, words.stream, positions, starts[rows.start :], before, after, unit)
        yield words.first + rows.start, buffers.matrix(words.words)
