"""The word-document and word-word matrices, built a range of rows at a time."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from embedtool.counting.corpus import Corpus, Part
from embedtool.kernels import counting as kernels
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, spans_by_load
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Workspace
from embedtool.store.draft import Rows

_TASK_BYTES = 2**26  # small enough that one task's buffers serve the next while they are still warm
_MOST_SCANS = 64  # each task scans the whole stream, so on a large corpus tasks grow in size and not in number
_EXACT_WINDOW = 16


def _accumulator(words: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    groups = -(-words // kernels.GROUP**2) * kernels.GROUP
    return np.zeros(words), np.zeros(groups * kernels.GROUP, np.uint8), np.zeros(groups, np.uint8)


def _buffers(rows: int, cells: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.empty(rows, np.int64), np.empty(cells, np.int32), np.empty(cells, np.float32)


def _filled(lengths: np.ndarray, indices: np.ndarray, data: np.ndarray, words: int) -> Matrix:
    indptr = np.append(0, lengths.cumsum())
    return Matrix(indptr, indices[: indptr[-1]], data[: indptr[-1]], words)


def count_documents(streams: Iterable[np.ndarray], documents: int, tokens: int, words: int) -> Matrix:
    """The word-document matrix of consecutive token streams, the last of which ends a document."""
    accumulator, (lengths, indices, data) = _accumulator(words), _buffers(documents, min(tokens, documents * words))
    row = entry = 0
    for stream in streams:
        rows = kernels.document_rows(*accumulator, lengths[row:], indices[entry:], data[entry:], stream)
        row, entry = row + rows, entry + lengths[row : row + rows].sum()
    return _filled(lengths, indices, data, words)


def document_rows(corpus: Corpus, kept: np.ndarray) -> Iterator[Rows]:
    """The rows of the word-document matrix over the census ids `kept`."""
    groups: list[list[Part]] = [[]]
    for part in corpus.parts:
        groups[-1].append(part)
        if part.closed:
            groups.append([])
    numbers = corpus.numbers(kept)
    calls = [(corpus.engine.space, group, numbers, len(kept)) for group in groups if group]
    return progress.track("documents", corpus.engine.map(_document_task, calls), len(calls))


def _document_task(space: Workspace, parts: list[Part], numbers: np.ndarray, words: int) -> Rows:
    documents, tokens = sum(part.documents for part in parts), sum(part.size for part in parts)
    matrix = count_documents((part.renumbered(numbers) for part in parts), documents, tokens, words)
    return Rows(np.diff(matrix.indptr), space.hand_over(matrix.indices, matrix.data))


class WordRange(NamedTuple):
    """The words from `first` on that have these `counts`, in a stream of `words` words."""

    space: Workspace
    stream: np.ndarray
    words: int
    first: int
    counts: np.ndarray


def cooccurrence_rows(engine: Engine, stream: np.ndarray, counts: np.ndarray, window: int) -> Iterator[Rows]:
    """The rows of X, where X_ij sums 1 / distance over the times that j is within `window` of i."""
    # In units that every short distance divides, the sums are exact, and so X is exactly symmetric.
    unit = float(math.lcm(*range(1, _EXACT_WINDOW + 1)))
    weights = unit / np.arange(1, window + 1)
    calls = [(words, weights, unit) for words in word_ranges(engine, stream, counts, 2 * window)]
    return chain.from_iterable(progress.track("co-occurrences", engine.map(_cooccurrence_task, calls), len(calls)))


def _cooccurrence_task(words: WordRange, weights: np.ndarray, unit: float) -> list[Rows]:
    parts = []
    for first, matrix in count_windows(words, weights, weights, unit):
        is_last = first + matrix.rows == words.first + len(words.counts)
        keep = words.space.hand_over if is_last else words.space.stash
        parts.append(Rows(np.diff(matrix.indptr), keep(matrix.indices, matrix.data)))
    return parts


def _most_cells(counts: np.ndarray, neighbours: int, words: int) -> np.ndarray:
    """A running bound, from 0, on the cells in these words' rows."""
    return np.append(0, np.minimum(counts * neighbours, words).cumsum())


def word_ranges(engine: Engine, stream: np.ndarray, counts: np.ndarray, neighbours: int) -> list[WordRange]:
    """Ranges of words with about the same number of positions and cells."""
    cost = 8 * (np.append(0, counts.cumsum()) + _most_cells(counts, neighbours, len(counts)))
    fewest = 4 * engine.workers
    size = max(min(_TASK_BYTES, cost[-1] / fewest), cost[-1] / max(_MOST_SCANS, fewest), 2**20)
    return [
        WordRange(engine.space, stream, len(counts), span.start, counts[span]) for span in spans_by_load(cost, size)
    ]


def count_windows(words: WordRange, before: np.ndarray, after: np.ndarray, unit: float) -> Iterator[tuple[int, Matrix]]:
    """(first row, rows) of a word-word matrix, in parts that fit a task's memory, from one scan of the stream."""
    starts = np.append(0, words.counts.cumsum())
    positions = words.space.buffer(int(starts[-1]), np.int64)
    kernels.find_positions(words.stream, words.first, starts[:-1].copy(), positions)
    accumulator, cells = _accumulator(words.words), _most_cells(words.counts, len(before) + len(after), words.words)
    for rows in spans_by_load(cells, words.space.task_bytes // 8):
        buffers = _buffers(rows.stop - rows.start, cells[rows.stop] - cells[rows.start])
        kernels.window_rows(*accumulator, *buffers, words.stream, positions, starts[rows.start :], before, after, unit)
        yield words.first + rows.start, _filled(*buffers, words.words)
