"""Describing topics, and LSA's dimensions, by their words and documents."""

from typing import TYPE_CHECKING

import numpy as np

from embedtool.linalg.ranking import best
from embedtool.runtime.engine import spans

if TYPE_CHECKING:
    from embedtool.analysis.model import Model

_RELEVANCE = 0.4  # Sievert and Shirley's (2014) lambda: 1 ranks by probability and 0 by lift


def shares(model: "Model") -> np.ndarray:
    """Each topic's share of the tokens, or each LSA dimension's share of the matrix's squared norm."""
    if model.kind == "lsa":
        return np.square(model.folder.array("singular_values.npy"), dtype=float) / model.summary["squared_norm"]
    return model.folder.array("topic_shares.npy", np.float32, (model.dimensions,)).astype(float)


def top_words(model: "Model", top: int, *, distinctive: bool = False, sign: int = 1) -> list[np.ndarray]:
    """The rows of each topic's leading words. For LSA, a `sign` of -1 gives the other end of each dimension."""
    if model.kind == "lsa":
        return [best(np.where(sign * column > 0, sign * column, -np.inf), top) for column in model.word_vectors.T]
    rarity = (shares(model).astype(np.float32) @ model.topic_words) ** (_RELEVANCE - 1) if distinctive else 1
    return [best(probabilities * rarity, top) for probabilities in model.topic_words]


def top_documents(model: "Model", top: int) -> list[np.ndarray]:
    """The rows of the documents that have most of each topic, leaving out empty ones."""
    vectors, leaders = model.doc_vectors, [np.empty(0, np.int64)] * model.dimensions
    for span in spans(len(vectors), 2**23 // model.dimensions):
        rows = span.start + np.flatnonzero(model.doc_lengths[span])
        for topic, column in enumerate(np.ascontiguousarray(vectors[rows].T)):
            candidates = np.append(leaders[topic], rows[best(column, top)])
            leaders[topic] = candidates[best(vectors[candidates, topic], top)]
    return leaders
