"""Finding documents: the cosine in the latent space, mixed with the plain tf-idf cosine, as Hofmann (1999) did."""

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedtool.analysis.ranking import best, inverse_lengths
from embedtool.analysis.word_index import WordIndex
from embedtool.counting.lexicon import Lexicon
from embedtool.errors import EmbedtoolError
from embedtool.runtime.engine import spans
from embedtool.runtime.matrix import Matrix
from embedtool.settings import LATENT_WEIGHTS

if TYPE_CHECKING:
    from embedtool.analysis.model import Model

log = logging.getLogger(__name__)
_FEEDBACK_DOCUMENTS = 3
_CELLS_AT_ONCE = 2**18


class Hit(NamedTuple):
    doc_id: str
    score: float


class Searcher:
    def __init__(self, model: "Model") -> None:
        self._model, self._vectors = model, model.doc_vectors
        self._topical = model.kind != "lsa"
        self._inverse_lengths = (model.doc_lengths > 0) * (
            np.float32(1) if self._topical else inverse_lengths(self._vectors)
        )
        self._index = WordIndex(model.folder, len(self._vectors)) if model.folder.has("index") else None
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
        trained = self._model.lexicon.count(queries)[0]
        for row, vector in enumerate(self._model.embedder(trained)):
            query, known = counts.part(slice(row, row + 1)), trained.part(slice(row, row + 1)).entries
            yield self._mixed(vector if known else None, query, latent_weight, feedback=True) if query.entries else None

    def scores_like(self, doc_id: str, latent_weight: float | None = None) -> np.ndarray:
        row = self._row(doc_id)
        query = self._index.document(row) if self._index else None
        if not self._inverse_lengths[row] and not (query and query.entries):
            raise EmbedtoolError(f"the document {doc_id} has no known word, so nothing is like it")
        scores = self._mixed(
            self._vectors[row] if self._inverse_lengths[row] else None, query, latent_weight, feedback=False
        )
        scores[row] = -np.inf
        return scores

    def _row(self, doc_id: str) -> int:
        ids = self._model.doc_ids
        if (count := ids.count(doc_id)) != 1:
            problem = f"{count} documents have" if count else "no document has"
            raise EmbedtoolError(f"{problem} the id {doc_id}; ids are as in doc_ids.txt, such as {ids[0]}")
        return ids.index(doc_id)

    def _mixed(
        self, vector: np.ndarray | None, query: Matrix | None, weight: float | None, *, feedback: bool
    ) -> np.ndarray:
        """With `feedback`, the latent query moves halfway to its best few documents, which say more than it can."""
        weight = self._latent_weight(weight) if vector is not None else 0.0
        scores, empty = np.zeros(len(self._vectors), np.float32), self._inverse_lengths == 0
        if self._index and query and weight < 1:
            scores, empty = (1 - weight) * self._index.cosines(query), self._index.empty
        if vector is not None and weight:
            latent = self._cosines(self._directions(vector[None])[0])
            if feedback:
                first_scores = np.where(self._inverse_lengths > 0, weight * latent + scores, -np.inf)
                centre = self._directions(self._vectors[best(first_scores, _FEEDBACK_DOCUMENTS)]).sum(0, keepdims=True)
                latent = (latent + self._cosines(centre[0] * inverse_lengths(centre))) / 2
            scores += weight * latent
        scores[empty] = -1  # after every document that has words
        return scores

    def _latent_weight(self, asked: float | None) -> float:
        if asked is None:
            return LATENT_WEIGHTS[self._model.kind] if self._index else 1.0
        if not 0 <= asked <= 1:
            raise ValueError(f"latent_weight must be from 0 to 1, not {asked}")
        if asked < 1 and not self._index:
            raise EmbedtoolError(f"{self._model.folder.path} was trained with --no-index, so --latent-weight must be 1")
        return asked

    def _directions(self, vectors: np.ndarray) -> np.ndarray:
        """Unit vectors. Topic shares become them by their square roots, so that a minor topic still counts."""
        return np.sqrt(vectors) if self._topical else vectors * inverse_lengths(vectors)[:, None]

    def _cosines(self, direction: np.ndarray) -> np.ndarray:
        vectors = self._vectors
        blocks = (vectors[rows] for rows in spans(len(vectors), _CELLS_AT_ONCE // vectors.shape[1]))
        products = [(np.sqrt(block) if self._topical else block) @ direction for block in blocks]
        return np.concatenate(products) * self._inverse_lengths

    def hits(self, scores: np.ndarray, top: int) -> list[Hit]:
        rows, ids = best(scores, top), self._model.doc_ids
        return [Hit(ids[row], score) for row, score in zip(rows.tolist(), scores[rows].tolist(), strict=True)]
