"""A truncated SVD of a weighted matrix: ARPACK|TruncatedSVD MATRIX.npz DIM RESULT.npz."""

import sys

import numpy as np
from scipy.sparse import csr_array, load_npz


def arpack(matrix: csr_array, dim: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    from scipy.sparse.linalg import svds

    documents, values, words = svds(matrix, dim, solver="arpack", rng=0)
    return documents, values, words


def randomized(matrix: csr_array, dim: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    from sklearn.decomposition import TruncatedSVD

    model = TruncatedSVD(dim, random_state=0)
    return model.fit_transform(matrix), model.singular_values_, model.components_


if __name__ == "__main__":
    solver, matrix, dim, result = sys.argv[1:]
    documents, values, words = {"ARPACK": arpack, "TruncatedSVD": randomized}[solver](load_npz(matrix), int(dim))
    np.savez(result, documents=documents, values=np.sort(values)[::-1], words=words)
