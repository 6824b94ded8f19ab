"""The word-document and word-word matrices, built a range of rows at a time."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from embedtool.counting.corpus import Corpus, Part
from embedtool.kernels import counting as kernels
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, spans_by_load
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Workspace
from embedtool.store.draft import Rows

_TASK_BYTES = 2**26  # small enough that one task's buffers serve the next while they are still warm
_MOST_SCANS = 64  # each task scans the whole stream, so on a large corpus tasks grow instead, as far as memory allows
_EXACT_WINDOW = 16


def _accumulator(words: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    groups = -(-words // kernels.GROUP**2) * kernels.GROUP
    return np.zeros(words), np.zeros(groups * kernels.GROUP, np.uint8), np.zeros(groups, np.uint8)


def _buffers(rows: int, cells: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.empty(rows, np.int64), np.empty(cells, np.int32), np.empty(cells, np.float32)


def _filled(lengths: np.ndarray, indices: np.ndarray, data: np.ndarray, words: int) -> Matrix:
    indptr = np.append(0, lengths.cumsum())
    return Matrix(indptr, indices[: indptr[-1]], data[: indptr[-1]], words)


def _handed_over(space: Workspace, matrix: Matrix) -> Rows:
    return Rows(np.diff(matrix.indptr), space.hand_over(matrix.indices, matrix.data))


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
    return _handed_over(space, count_documents((part.renumbered(numbers) for part in parts), documents, tokens, words))


def cooccurrence_rows(engine: Engine, stream: np.ndarray, counts: np.ndarray, window: int) -> Iterator[Rows]:
    """The rows of X, where X_ij sums 1 / distance over the times that j is within `window` of i."""
    # In units that every short distance divides, the sums are exact, and so X is exactly symmetric.
    unit = float(math.lcm(*range(1, _EXACT_WINDOW + 1)))
    weights = unit / np.arange(1, window + 1)
    calls = [(*call, weights, weights, unit) for call in word_ranges(engine, stream, counts, 2 * window)]
    return progress.track("co-occurrences", engine.map(_cooccurrence_task, calls), len(calls))


def _cooccurrence_task(space: Workspace, *arguments: Any) -> Rows:
    return _handed_over(space, count_windows(space, *arguments))


def word_ranges(engine: Engine, stream: np.ndarray, counts: np.ndarray, neighbours: int) -> list[tuple[Any, ...]]:
    """The first arguments of `count_windows`, for ranges of words whose positions and cells fit a task."""
    cost = np.append(0, 8 * (counts + np.minimum(counts * neighbours, len(counts))).cumsum())
    size = max(
        min(_TASK_BYTES, cost[-1] / (4 * engine.workers)), cost[-1] / max(_MOST_SCANS, 4 * engine.workers), 2**20
    )
    ranges = spans_by_load(cost, min(size, engine.space.task_bytes))
    return [(engine.space, stream, len(counts), words.start, counts[words]) for words in ranges]


def count_windows(
    space: Workspace, stream: np.ndarray, words: int, first: int, counts: np.ndarray,
    before: np.ndarray, after: np.ndarray, unit: float,
) -> Matrix:  # fmt: skip
    """Rows `first` onwards of a word-word matrix, for the words that have these `counts`."""
    starts = np.append(0, counts.cumsum())
    positions = space.buffer(int(starts[-1]), np.int64)
    kernels.find_positions(stream, first, starts[:-1].copy(), positions)
    buffers = _buffers(len(counts), np.minimum(counts * (len(before) + len(after)), words).sum())
    kernels.window_rows(*_accumulator(words), *buffers, stream, positions, starts, before, after, unit)
    return _filled(*buffers, words)
