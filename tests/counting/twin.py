"""Counting in the slow, obvious way."""

import math
from collections import Counter
from itertools import pairwise

import pytest

from embedtool.settings.tokens import Window
from tests.support import lines, sparse


def vocabulary(documents, min_count=1):
    counts = Counter(word for document in documents for word in document)
    return sorted((word for word in counts if counts[word] >= min_count), key=lambda word: (-counts[word], word))


def document_cells(documents, words):
    known = set(words)
    return Counter((row, word) for row, document in enumerate(documents) for word in document if word in known)


def window_cells(documents, words, window):
    known, found = set(words), Counter()
    for document in documents:
        kept = [word for word in document if word in known]
        for at, word in enumerate(kept):
            for distance, other in enumerate(kept[at + 1 : at + 1 + window], 1):
                found[word, other] += 1 / distance
                found[other, word] += 1 / distance
    return found


def phrases(documents, threshold, least):
    counts = Counter(word for document in documents for word in document)
    pairs, total = Counter(pair for document in documents for pair in pairwise(document)), counts.total()

    def npmi(first, second):
        together = pairs[first, second] / total
        return math.log(together * total**2 / (counts[first] * counts[second])) / -math.log(together)

    return {pair for pair, count in pairs.items() if count >= least and npmi(*pair) >= threshold}


def joined(document, pairs):
    tokens, at = [], 0
    while at < len(document):
        length = 2 if tuple(document[at : at + 2]) in pairs else 1
        tokens.append("_".join(document[at : at + length]))
        at += length
    return tokens


def stored_cells(folder, rows, columns):
    matrix = sparse(folder, len(columns))
    assert matrix.shape[0] == len(rows) and matrix.has_canonical_format
    entries = matrix.tocoo()
    places = zip(entries.row.tolist(), entries.col.tolist(), strict=True)
    return dict(zip([(rows[row], columns[column]) for row, column in places], entries.data.tolist(), strict=True))


def assert_counts(folder, documents, words, window=Window.window):
    assert lines(f"{folder}/vocab.txt") == words
    assert stored_cells(f"{folder}/documents", range(len(documents)), words) == document_cells(documents, words)
    stored, expected = stored_cells(f"{folder}/cooccurrence", words, words), window_cells(documents, words, window)
    assert stored.keys() == expected.keys()
    assert max((abs(stored[cell] / expected[cell] - 1) for cell in stored), default=0) == pytest.approx(0, abs=2e-7)
