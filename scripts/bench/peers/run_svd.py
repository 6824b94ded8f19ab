"""LSA by scikit-learn's sublinear tf-idf and a solver: ARPACK|TruncatedSVD TOKENS.txt DIM RESULT.npz."""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer


def arpack(matrix: csr_array, dim: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    from scipy.sparse.linalg import svds

    documents, values, words = svds(matrix, dim, solver="arpack", rng=0)
    return documents, values, words


def randomized(matrix: csr_array, dim: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    from sklearn.decomposition import TruncatedSVD

    model = TruncatedSVD(dim, random_state=0)
    return model.fit_transform(matrix), model.singular_values_, model.components_


if __name__ == "__main__":
    solver, text, dim, result = sys.argv[1:]
    with Path(text).open(encoding="utf-8") as lines:
        matrix = TfidfVectorizer(analyzer=str.split, sublinear_tf=True, dtype=np.float32).fit_transform(lines)
    documents, values, words = {"ARPACK": arpack, "TruncatedSVD": randomized}[solver](matrix, int(dim))
    np.savez(result, documents=documents, values=np.sort(values)[::-1], words=words)
