"""From a SciPy sparse matrix to counts that the trainers take."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError, printable
from embedtool.formats.words import suitable_tokens
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.runtime.matrix import Matrix, has_fractions
from embedtool.settings.base import Options
from embedtool.settings.limits import MAX_DOCUMENTS, MAX_VOCABULARY
from embedtool.settings.tokens import Tokens
from embedtool.store.folder import Folder
from embedtool.text.in_memory import from_texts

_NAME = "matrix"  # stands for a file's name, in the manifest and in default ids
_WORD = re.compile("[^\0\r\n\ud800-\udfff]+")


def counts_of_matrix(
    sparse: object, words: Iterable[str] | None, ids: Iterable[object] | None, kind: str, options: Options
) -> Folder:
    """`kind` says whether the rows are documents or, for co-occurrences, the words again."""
    matrix = _copied(sparse)
    vocabulary = _vocabulary(words, matrix.columns)
    settings, summary = suitable_tokens(vocabulary, options[Tokens]).recorded(), {"words": matrix.columns}
    with run.start("counts", Inputs(texts=from_texts([], name=_NAME)), run.UNSAVED, options) as job:
        draft = job.draft()
        draft.save_lines("vocab.txt", vocabulary)
        draft.save_matrix(kind, matrix)
        if kind == "documents":
            draft.save_lines("doc_ids.txt", _ids(ids, matrix.rows))
            summary["documents"] = matrix.rows
            totals = np.bincount(matrix.indices, matrix.data, matrix.columns)
            if not has_fractions(matrix.data) and totals.sum() < 2**53:  # float64 counts exactly up to there
                draft.save("word_counts.npy", totals.astype(np.int64))
                summary["tokens"] = int(totals.sum())
        elif matrix.rows != matrix.columns or ids is not None:
            raise UsageError("co-occurrences are words x words, with no ids; is this a matrix of documents?")
        return job.publish(draft, settings, summary)


def _copied(sparse: object) -> Matrix:
    """A checked copy. SciPy sorts and sums entries in place, and the caller's matrix must stay as it is."""
    from scipy.sparse import csr_array

    rows = csr_array(sparse, copy=True)
    if rows.ndim != 2 or rows.dtype.kind not in "biuf":
        raise UsageError("a matrix must have rows and columns of real numbers")
    if rows.shape[0] > MAX_DOCUMENTS or rows.shape[1] > MAX_VOCABULARY:
        raise EmbedtoolError(f"the matrix is over the limit of {MAX_DOCUMENTS:,} rows and {MAX_VOCABULARY:,} columns")
    try:
        rows.check_format()
    except ValueError as error:
        raise EmbedtoolError(f"the matrix is damaged: {error}") from None
    with np.errstate(over="ignore"):
        matrix = Matrix.from_scipy(rows.astype(np.float32))
    if not (sound := (matrix.data > 0) & (matrix.data < np.inf)).all():
        row = np.searchsorted(matrix.indptr, sound.argmin(), "right") - 1
        raise EmbedtoolError(f"row {row} of the matrix holds a value that is negative, or not finite as float32")
    return matrix


def _vocabulary(words: Iterable[str] | None, columns: int) -> list[str]:
    if words is None or isinstance(words, str | dict | set):
        raise UsageError("a matrix needs words=, in column order, such as vectorizer.get_feature_names_out()")
    listed = list(words)
    if len(listed) != columns or not columns:
        raise UsageError(f"the matrix has {columns:,} columns, and words= has {len(listed):,} words")
    for word, times in Counter(listed).items():
        if times > 1 or not isinstance(word, str) or not _WORD.fullmatch(word):
            raise UsageError(f"words= must be distinct strings of one line each, and {word!r:.80} is not")
    return list(map(str, listed))


def _ids(ids: Iterable[object] | None, rows: int) -> list[str]:
    if ids is None:
        return [f"{_NAME}:{row}" for row in range(1, rows + 1)]
    if len(listed := [printable(str(name)) for name in ids]) != rows:
        raise UsageError(f"the matrix has {rows:,} rows, and ids= has {len(listed):,} ids")
    return listed
