"""scikit-learn's LSA search on stemmed tf-idf: COLLECTION DIM MODEL RANKING. With DIM 0, the plain cosine."""

import sys
from pathlib import Path

import numpy as np
import Stemmer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from ..folders import read_lines, write_lines


def cosines(collection: Path, dim: int) -> np.ndarray:
    """Queries x documents."""
    words, stemmer = TfidfVectorizer(stop_words="english").build_analyzer(), Stemmer.Stemmer("english")
    vectorizer = TfidfVectorizer(analyzer=lambda text: stemmer.stemWords(words(text)), sublinear_tf=True)
    documents = vectorizer.fit_transform(read_lines(collection / "docs.txt"))
    queries = vectorizer.transform(read_lines(collection / "queries.txt"))
    if dim:
        space = TruncatedSVD(dim, random_state=0).fit(documents)
        queries, documents = space.transform(queries), space.transform(documents)
    return np.asarray(cosine_similarity(queries, documents))


def write_ranking(scores: np.ndarray, model: Path, ranking: Path) -> None:
    """Write what `embedtool search --queries` prints, and the ids that it refers to."""
    model.mkdir(exist_ok=True)
    write_lines(model / "doc_ids.txt", map(str, range(scores.shape[1])))
    hits = (
        f"{query}\t{rank}\t{document}\t{row[document]:.4f}"
        for query, row in enumerate(scores.tolist(), 1)
        for rank, document in enumerate(np.argsort(row)[::-1].tolist(), 1)
    )
    write_lines(ranking, ["query\trank\tdoc_id\tscore", *hits])


if __name__ == "__main__":
    collection, dim, model, ranking = sys.argv[1:]
    write_ranking(cosines(Path(collection), int(dim)), Path(model), Path(ranking))
