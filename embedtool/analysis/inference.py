"""Vectors for new documents. An embedder maps counts, in a model's vocabulary, to a row for each document."""

from typing import NamedTuple

import numpy as np

from embedtool.kernels.lanes import padded
from embedtool.linalg.products import project
from embedtool.linalg.weighting import Weighting
from embedtool.models.plsa import trainer as plsa
from embedtool.models.topics.results import FoldIn
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import zeros
from embedtool.store.folder import Folder

_COMMON_WORD = 1e-3  # Arora, Liang and Ma (2017): a word with share p of the corpus weighs a / (a + p)


class Projection(NamedTuple):
    """Weighted counts times word vectors, with each dimension then scaled."""

    weighting: Weighting
    vectors: np.ndarray  # padded to lanes
    scale: np.ndarray
    mean: bool

    def __call__(self, counts: Matrix) -> np.ndarray:
        weighted = self.weighting.apply(counts)
        product = project(weighted, self.vectors)[:, : len(self.scale)] * self.scale
        if self.mean:
            product /= np.bincount(weighted.row_numbers(), weighted.data, counts.rows).clip(1e-30)[:, None]
        return product


Embedder = Projection | FoldIn


def embedder(folder: Folder) -> Embedder:
    words, settings = len(folder.words), folder.manifest.settings
    if folder.kind in ("plsa", "lda"):
        topic_words = folder.array("topic_words.npy", np.float32, (None, words))
        if folder.kind == "lda":
            return FoldIn.of(topic_words, folder.array("alpha.npy", float, (len(topic_words),)))
        shares = folder.array("topic_shares.npy", np.float32, (len(topic_words),))
        return FoldIn.of(topic_words, plsa.document_prior(shares), settings["tempering"])

    stored = folder.array("word_vectors.npy", np.float32, (words, None))
    vectors, dim = zeros((words, padded(stored.shape[1]))), stored.shape[1]
    vectors[:, :dim] = stored
    if folder.has("word_weights.npy"):
        weighting = Weighting.stored(settings["weighting"], folder.array("word_weights.npy", float, (words,)))
        unscale = folder.array("singular_values.npy", np.float32, (dim,)) ** np.float32(-settings["singular_power"])
        return Projection(weighting, vectors, unscale, mean=False)
    counts = folder.array("word_counts.npy", np.int64, (words,)) if folder.has("word_counts.npy") else np.ones(words)
    weights = _COMMON_WORD / (_COMMON_WORD + counts / max(counts.sum(), 1))
    return Projection(Weighting.stored("count", weights), vectors, np.ones(dim, np.float32), mean=True)
