"""The word-document matrix, built a range of rows at a time."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from embedtool.counting.corpus import Corpus, Part
from embedtool.kernels import counting as kernels
from embedtool.runtime import progress
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Workspace
from embedtool.store.draft import Rows


def accumulator(words: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `sums`, `seen` and `seen_groups` in which the kernels add up a row."""
    groups = -(-words // kernels.GROUP**2) * kernels.GROUP
    return np.zeros(words), np.zeros(groups * kernels.GROUP, np.uint8), np.zeros(groups, np.uint8)


class RowBuffers(NamedTuple):
    """Where the kernels write sparse rows."""

    lengths: np.ndarray
    indices: np.ndarray
    data: np.ndarray

    @classmethod
    def of(cls, rows: int, most_cells: int) -> "RowBuffers":
        return cls(np.empty(rows, np.int64), np.empty(most_cells, np.int32), np.empty(most_cells, np.float32))

    def matrix(self, words: int) -> Matrix:
        indptr = np.append(0, self.lengths.cumsum())
        return Matrix(indptr, self.indices[: indptr[-1]], self.data[: indptr[-1]], words)


def count_documents(streams: Iterable[np.ndarray], documents: int, tokens: int, words: int) -> Matrix:
    """The word-document matrix of consecutive token streams, the last of which ends a document."""
    sums, buffers = accumulator(words), RowBuffers.of(documents, min(tokens, documents * words))
    lengths, indices, data = buffers
    row = entry = 0
    for stream in streams:
        rows = kernels.document_rows(*sums, lengths[row:], indices[entry:], data[entry:], stream)
        row, entry = row + rows, entry + lengths[row : row + rows].sum()
    return buffers.matrix(words)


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
