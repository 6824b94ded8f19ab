"""Search's scores, written for clarity alone."""

from collections import Counter

import numpy as np


def bm25(texts, query):
    documents = [Counter(text.split()) for text in texts]
    lengths = np.array([document.total() for document in documents])
    scores = np.zeros(len(texts))
    for word in query.split():
        counts = np.array([document[word] for document in documents])
        holders = np.count_nonzero(counts)
        idf = np.log(1 + (len(texts) - holders + 0.5) / (holders + 0.5))
        scores += idf * counts / (counts + 1.5 * (0.25 + 0.75 * lengths / lengths.mean()))
    return scores


def mixed(words, documents, query, weight):
    """From BM25 scores and unit directions."""
    words, direct = words / words.max(), documents @ query
    standing = np.maximum((1 - weight**4) * words + weight**4 * direct, 0)
    standing /= standing.max()
    leaders = np.argsort(-standing, kind="stable")[:10]
    centre = np.average(documents[leaders], 0, standing[leaders] ** 8)
    latent = weight / 2 * direct + (1 - weight / 2) * np.maximum(documents @ centre, standing**4)
    return (1 - weight) * words + weight * latent
