"""Finding documents: the cosine in the latent space, mixed with the plain tf-idf cosine, as Hofmann (1999) did."""

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedtool.counting.lexicon import Lexicon
from embedtool.errors import EmbedtoolError
from embedtool.kernels.lanes import WIDTH
from embedtool.linalg.ranking import best, inverse_lengths
from embedtool.runtime.engine import spans
from embedtool.runtime.matrix import Matrix
from embedtool.search.index import WordIndex

if TYPE_CHECKING:
    from embedtool.models.fitted import FittedModel

log = logging.getLogger(__name__)
_FEEDBACK_DOCUMENTS = 3
_CELLS_AT_ONCE, _SCORES_AT_ONCE = 2**18, 2**23


class Hit(NamedTuple):
    doc_id: str
    score: float


class Searcher:
    def __init__(self, model: "FittedModel") -> None:
        self._model, self._vectors = model, model.doc_vectors
        self._inverse_lengths = (model.doc_lengths > 0) * (
            np.float32(1) if model.has_topics else inverse_lengths(self._vectors)
        )
        self._index = WordIndex(model.folder, len(self._vectors)) if model.folder.has("index") else None
        self._empty = np.flatnonzero(self._index.empty if self._index else model.doc_lengths == 0)
        self._lexicon = (
            Lexicon(model.tokenizer, model.folder.phrases, self._index.words) if self._index else model.lexicon
        )

    def scores(
        self, queries: Sequence[str], latent_weight: float | None = None, level: int = logging.WARNING
    ) -> Iterator[np.ndarray | None]:
        """Every document's score for each query, or None if no word is known. Unknown words are logged at `level`."""
        counts, unknown = self._lexicon.count(queries)
        if unknown:
            more = f" and {len(unknown) - 30:,} more" if len(unknown) > 30 else ""
            log.log(level, "the model does not know: %s%s", ", ".join(unknown[:30]), more)
        for batch in spans(len(queries), min(max(_SCORES_AT_ONCE // len(self._vectors), 1), WIDTH)):
            trained, words = self._model.lexicon.count(queries[batch])[0], counts.part(batch)
            vectors = self._model.embedder(trained) * (np.diff(trained.indptr) > 0)[:, None]
            scores = self._mixed(vectors, words, latent_weight, feedback=True)
            yield from (row if known else None for row, known in zip(scores, np.diff(words.indptr), strict=True))

    def scores_like(self, doc_id: str, latent_weight: float | None = None) -> np.ndarray:
        row = self._row(doc_id)
        query = self._index.document(row) if self._index else None
        if not self._inverse_lengths[row] and not (query and query.entries):
            raise EmbedtoolError(f"the document {doc_id} has no known word, so nothing is like it")
        vectors = self._vectors[row : row + 1] * (self._inverse_lengths[row] > 0)
        (scores,) = self._mixed(vectors, query, latent_weight, feedback=False)
        scores[row] = -np.inf
        return scores

    def _row(self, doc_id: str) -> int:
        ids = self._model.doc_ids
        if (count := ids.count(doc_id)) != 1:
            problem = f"{count} documents have" if count else "no document has"
            raise EmbedtoolError(f"{problem} the id {doc_id}; ids are as in doc_ids.txt, such as {ids[0]}")
        return ids.index(doc_id)

    def _mixed(self, vectors: np.ndarray, words: Matrix | None, asked: float | None, *, feedback: bool) -> np.ndarray:
        """Queries x documents. A query whose latent vector is zeros is scored by its words alone."""
        weights = (self._latent_weight(asked) * vectors.any(1, keepdims=True)).astype(np.float32)
        if self._index and words is not None and weights.min() < 1:
            scores = self._index.cosines(words)
            scores *= 1 - weights
        else:
            scores = np.zeros((len(vectors), len(self._vectors)), np.float32)
        if weights.any():
            directions = self._model.directions(vectors)
            if feedback:
                directions = self._fed_back(directions, scores + self._cosines(weights * directions))
            scores += self._cosines(weights * directions)
        scores[:, self._empty] = -1  # after every document that has words
        return scores

    def _fed_back(self, directions: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Each query moved halfway to its best few documents, which say more than it can."""
        scores[:, self._inverse_lengths == 0] = -np.inf
        centres = np.array(
            [self._model.directions(self._vectors[best(row, _FEEDBACK_DOCUMENTS)]).sum(0) for row in scores]
        )
        return (directions + centres * inverse_lengths(centres)[:, None]) / 2

    def _latent_weight(self, asked: float | None) -> float:
        if asked is None:
            return self._model.latent_weight if self._index else 1.0
        if not 0 <= asked <= 1:
            raise ValueError(f"latent_weight must be from 0 to 1, not {asked}")
        if asked < 1 and not self._index:
            raise EmbedtoolError(f"{self._model.folder.path} was trained with --no-index, so --latent-weight must be 1")
        return asked

    def _cosines(self, directions: np.ndarray) -> np.ndarray:
        products = np.empty((len(directions), len(self._vectors)), np.float32)
        for rows in spans(len(self._vectors), _CELLS_AT_ONCE // directions.shape[1]):
            block = self._model.comparable(self._vectors[rows])
            products[:, rows] = (block @ directions.T).T * self._inverse_lengths[rows]
        return products

    def hits(self, scores: np.ndarray, top: int) -> list[Hit]:
        rows, ids = best(scores, top), self._model.doc_ids
        return [Hit(ids[row], score) for row, score in zip(rows.tolist(), scores[rows].tolist(), strict=True)]
