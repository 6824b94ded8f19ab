"""scikit-learn's CountVectorizer: TEXT MATRIX.npz."""

import sys
from pathlib import Path

from scipy.sparse import save_npz
from sklearn.feature_extraction.text import CountVectorizer

if __name__ == "__main__":
    text, matrix = sys.argv[1:]
    with Path(text).open(encoding="utf-8", newline="\n") as lines:
        save_npz(matrix, CountVectorizer().fit_transform(lines), compressed=False)
