"""Running the model classes on arrays, with no folder."""

import numpy as np
from scipy.sparse import csr_array, vstack

from embedtool.linalg.selection import Selection
from embedtool.models.trainer import TrainingSet
from embedtool.runtime.matrix import Matrix
from embedtool.settings.tokens import Tokens
from embedtool.text.tokenizer import Tokenizer


class Results(dict):
    """A sink that keeps arrays by their names, less the suffix."""

    def save(self, name, array):
        self[name.removesuffix(".npy")] = np.array(array)

    def create(self, name, shape):
        return self.setdefault(name.removesuffix(".npy"), np.zeros(shape, np.float32))

    def save_lines(self, name, lines):
        self[name] = list(lines)

    def save_rows(self, name, parts):
        self[name] = vstack([part.to_scipy() for part in parts]).toarray().astype(float)


def matrix_of(values):
    return Matrix.from_scipy(csr_array(values))


def selection(engine, values, kept=None):
    return Selection.of(engine, matrix_of(values), kept)


def training_set(engine, values):
    counts = selection(engine, values)
    words = [f"w{column}" for column in counts.kept]
    return TrainingSet(counts, words, counts.column_sums.astype(np.int64), Tokenizer(Tokens()), [])


def random_counts(rows, columns, mean=0.5, seed=0):
    """Whole counts with no empty row or column."""
    counts = np.random.default_rng(seed).poisson(mean, (rows, columns)).astype(float)
    diagonal = np.arange(max(rows, columns))
    counts[diagonal % rows, diagonal % columns] += 1
    return counts


def drawn_from_lda(alpha, beta, documents, words, length):
    random = np.random.default_rng(0)
    topic_words = random.dirichlet(np.full(words, beta), len(alpha))
    counts = random.multinomial(length, random.dirichlet(alpha, documents) @ topic_words)
    return counts[:, counts.any(0)]


def fit(model):
    """Train, and return the arrays and the summary's figures together."""
    model.start(None)
    for _ in model.steps():
        pass
    results = Results(history=np.array([value for _, value in model.position.history]))
    results.update(model.results(results))
    return results
