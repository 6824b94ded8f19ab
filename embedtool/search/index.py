"""index/: the counts of all words, even those left out of training, for the plain tf-idf cosine.

Its columns are the words of the counts folder, followed by the rare words if those were kept.
"""

import numpy as np

from embedtool.kernels.lanes import WIDTH
from embedtool.kernels.sparse import tf_products, tfidf_squares
from embedtool.linalg.ranking import inverse
from embedtool.linalg.selection import Selection
from embedtool.linalg.weighting import Weighting, inverse_document_frequency
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder

_STOP_WORD_WEIGHT = 0.1  # enough to rank by when a query has no other word


def save(draft: Draft, engine: Engine, counts: Folder, documents: Selection, is_stop_word: np.ndarray) -> None:
    parts = {"": documents}
    if counts.has("rare"):
        rare = counts.matrix("rare", counts.line_count("rare/vocab.txt"), documents.matrix.rows)
        parts["/rare"] = Selection.of(engine, rare)
    filled = int(np.count_nonzero(sum(part.row_entries for part in parts.values())))
    squares = np.zeros(documents.matrix.rows, np.float32)
    for name, part in parts.items():
        idf = inverse_document_frequency(part.column_entries, filled).astype(np.float32)
        if part is documents:
            idf[is_stop_word] *= _STOP_WORD_WEIGHT
        draft.save_content(f"index{name}/vocab.txt", counts.content(f"{name}/vocab.txt".lstrip("/")))
        draft.save_matrix(f"index{name}", part.matrix)
        draft.save(f"index{name}/idf.npy", idf)
        shared = engine.space.share(idf)
        calls = [(part.matrix.part(rows), shared) for rows in part.matrix.spans(2**21)]
        squares += np.concatenate(engine.run(_squares, calls))
    draft.save("index/lengths.npy", np.sqrt(squares))


def _squares(matrix: Matrix, idf: np.ndarray) -> np.ndarray:
    out = np.empty(matrix.rows, np.float32)
    tfidf_squares(*matrix.arrays, idf, out)
    return out


class WordIndex:
    def __init__(self, model: Folder, documents: int) -> None:
        names = ["index", "index/rare"] if model.has("index/rare") else ["index"]
        sizes = {name: model.line_count(f"{name}/vocab.txt") for name in names}
        self.words = b"".join(model.content(f"{name}/vocab.txt").tobytes() for name in names)
        self._matrices = [model.matrix(name, size, documents) for name, size in sizes.items()]
        self._starts = np.cumsum([0, *sizes.values()])[:-1]
        idf = [model.array(f"{name}/idf.npy", np.float32, (size,)) for name, size in sizes.items()]
        self._weighting = Weighting.stored("tfidf", np.concatenate(idf).astype(float))
        self._inverse_lengths = inverse(model.array("index/lengths.npy", np.float32, (documents,)))
        self.empty = self._inverse_lengths == 0

    def document(self, row: int) -> Matrix:
        """A document's counts, to use as a query."""
        rows = [matrix.part(slice(row, row + 1)).compact() for matrix in self._matrices]
        indices = np.concatenate([part.indices + start for part, start in zip(rows, self._starts, strict=True)])
        data = np.concatenate([part.data for part in rows])
        return Matrix(np.array([0, len(data)]), indices.astype(np.int32), data, len(self._weighting.weights))

    def cosines(self, queries: Matrix) -> np.ndarray:
        """The tf-idf cosines of up to WIDTH queries, given as counts, with every document, in one pass over them."""
        weighted = self._weighting.apply(queries)
        words, places = np.unique(weighted.indices, return_inverse=True)
        slots, table = np.zeros(queries.columns, np.int32), np.zeros((len(words) + 1, WIDTH), np.float32)
        slots[words] = 1 + np.arange(len(words))
        table[1 + places, weighted.row_numbers()] = weighted.data * self._weighting.weights[weighted.indices]
        products = np.zeros((queries.rows, len(self.empty)), np.float32)
        for matrix, own_slots in zip(self._matrices, np.split(slots, self._starts[1:]), strict=True):
            if own_slots.any():
                tf_products(*matrix.arrays, own_slots, table, products)
        products *= self._inverse_lengths
        return products
