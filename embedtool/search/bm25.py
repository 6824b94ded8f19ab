"""Scoring documents by the words of a query. bm25_kernels.py has the formula."""

import numpy as np

from embedtool.runtime.forks import cached_property
from embedtool.runtime.matrix import Matrix
from embedtool.search import bm25_kernels as kernels
from embedtool.search.heap import NOWHERE, empty_heaps
from embedtool.search.index import WordIndex

_K1, _B = 1.5, 0.75  # the usual values: how slowly a repeated word saturates, and how far length is held against it
_STOP_WORDS_SHARE = 0.75  # the most that they weigh together, beside the heaviest other word: they cannot outvote it
_PASSED_OVER = 0.5  # a stop word in a larger share of the documents says next to nothing, and has most of the postings
_WORDS_OF_A_LEADER = 8


class Bm25:
    """Queries are sparse matrices over the index's words: of counts for `weigh`, and of its weights for the rest."""

    def __init__(self, index: WordIndex) -> None:
        self._index = index
        self._postings, tokens = index.postings, index.tokens
        self._filled = max(int(np.count_nonzero(tokens)), 1)  # empty documents count for nothing, as in Lucene
        mean_length = max(float(tokens.sum(dtype=float)), 1) / self._filled
        self._norms = _K1 * (1 - _B) + tokens * np.float32(_K1 * _B / mean_length)
        self._is_stop_word = np.append(index.is_stop_word, False)  # the last stands for every rare word

    def _holders(self, words: np.ndarray) -> np.ndarray:
        return self._postings.indptr[words + 1] - self._postings.indptr[words]

    def _idf(self, holders: np.ndarray) -> np.ndarray:
        """Lucene's form, which is never negative."""
        return np.log((self._filled + 1) / (holders + 0.5))

    def weigh(self, counts: Matrix) -> Matrix:
        """Stop words are held down only in a query that has other words."""
        words, queries = counts.indices, counts.row_numbers()
        holders, is_stop_word = self._holders(words), self._is_stop_word.take(words, mode="clip")
        weights, heaviest = counts.data * self._idf(holders) * (holders > 0), np.zeros(counts.rows)
        np.maximum.at(heaviest, queries, weights * ~is_stop_word)
        is_minor = is_stop_word & (heaviest[queries] > 0)
        weights[is_minor & (holders > _PASSED_OVER * self._filled)] = 0
        together = np.bincount(queries, weights * is_minor, counts.rows)
        weights[is_minor] *= np.minimum(_STOP_WORDS_SHARE * heaviest / together.clip(1e-30), 1)[queries[is_minor]]
        kept = weights > 0
        return _heaviest_first(queries[kept], words[kept], weights[kept], counts.rows, counts.columns)

    def weigh_document(self, row: int) -> Matrix:
        return self.weigh(self._index.document(row))

    def best(self, queries: Matrix, top: int) -> tuple[np.ndarray, np.ndarray]:
        """Each query's highest scores, falling, and their rows. Where too few documents match, 0 and NOWHERE follow."""
        scores, rows = empty_heaps(queries.rows, top, 0)
        cursors, sums = np.empty(len(queries.indices), np.int64), np.zeros(kernels.WINDOW, np.float32)
        kernels.best_documents(*self._postings.arrays, self._norms, *queries.arrays, cursors, sums, scores, rows)
        return scores, rows

    def of_all(self, queries: Matrix) -> np.ndarray:
        scores = np.zeros((queries.rows, self._index.documents), np.float32)
        kernels.score_all(*self._postings.arrays, self._norms, *queries.arrays, scores)
        return scores

    def of_rows(self, queries: Matrix, rows: np.ndarray) -> np.ndarray:
        scores = np.zeros(rows.shape, np.float32)
        kernels.score_some(*self._postings.arrays, self._norms, *queries.arrays, rows, scores)
        return scores

    def in_the_words_of(self, rows: np.ndarray, say: np.ndarray) -> Matrix:
        """For each row of `rows`, a query made of those documents' most telling words, weighted by their `say`."""
        weights, words = empty_heaps(rows.size, _WORDS_OF_A_LEADER, 0)
        kernels.heaviest_words(*self._index.by_document.arrays, self._shared_idf, rows.ravel(), weights, words)
        weights *= say.reshape(-1, 1)
        kept = words != NOWHERE
        queries, _ = kept.reshape(len(rows), -1).nonzero()
        return _heaviest_first(queries, words[kept], weights[kept], len(rows), self._postings.rows)

    @cached_property
    def _shared_idf(self) -> np.ndarray:
        """The readable words' idf, but 0 for stop words and for those that lead to no other document."""
        holders = self._holders(np.arange(self._index.words.readable))
        return (self._idf(holders) * (holders > 1) * ~self._is_stop_word[:-1]).astype(np.float32)


def _heaviest_first(queries: np.ndarray, words: np.ndarray, weights: np.ndarray, rows: int, columns: int) -> Matrix:
    """Queries with their words in the order that `best_documents` needs."""
    order, indptr = np.lexsort((-weights, queries)), np.searchsorted(queries, np.arange(rows + 1))
    return Matrix(indptr, words[order], weights[order].astype(np.float32), columns)
