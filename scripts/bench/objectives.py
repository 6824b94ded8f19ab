"""pLSA's objective, recomputed from saved arrays."""

from pathlib import Path

import numba
import numpy as np

from .folders import read_entries


@numba.njit(fastmath=True)
def products(rows: np.ndarray, columns: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """left[row] . right[column] for each entry of a sparse matrix."""
    result = np.empty(len(rows))
    for entry in range(len(rows)):
        one, other = left[rows[entry]], right[columns[entry]]
        total = 0.0
        for axis in range(len(one)):
            total += one[axis] * other[axis]
        result[entry] = total
    return result


def training_perplexity(model: Path, counts: Path) -> float:
    """exp(-sum n(d,w) log sum_z p(w|z) p(z|d) / sum n), for a model that kept all the words of `counts`."""
    documents, words, values = read_entries(counts / "documents")
    word_given_topic = np.ascontiguousarray(np.load(model / "topic_words.npy").T)
    probabilities = products(documents, words, np.load(model / "doc_vectors.npy"), word_given_topic)
    return float(np.exp(-np.average(np.log(probabilities), weights=values)))
