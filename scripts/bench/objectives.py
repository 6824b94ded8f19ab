"""The topic models' objectives, recomputed from saved arrays."""

from pathlib import Path

import numba
import numpy as np
from scipy.special import gammaln

from .folders import read_entries, read_lines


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


def joint_log_likelihood(model: Path, topics: int, alpha: float, beta: float) -> float:
    """log p(words, assignments) per token, from an LDA folder's last counts, with symmetric priors."""
    _, word_topics, word_counts = read_entries(model / "word_topic_counts")
    documents, _, document_counts = read_entries(model / "doc_topic_counts")
    words = len(read_lines(model / "vocab.txt"))
    total = log_evidence(word_topics, word_counts, beta, words) + log_evidence(
        documents, document_counts, alpha, topics
    )
    return total / float(word_counts.sum(dtype=np.float64))


def log_evidence(groups: np.ndarray, counts: np.ndarray, prior: float, outcomes: int) -> float:
    """The log-probability of groups of draws, each group from its own Dirichlet-multinomial."""
    counts = counts.astype(np.float64)
    sizes = np.bincount(groups, weights=counts)
    numerators = gammaln(counts + prior) - gammaln(prior)
    denominators = gammaln(sizes + outcomes * prior) - gammaln(outcomes * prior)
    return float(numerators.sum() - denominators.sum())
