"""gensim: JOB ARGUMENT..., where a job is one of the functions below."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, KeyedVectors, Phrases

from ..folders import read_lines, write_lines

THREADS = int(os.environ.get("OMP_NUM_THREADS", "1"))
ANALOGY_CANDIDATES = 30_000
TOP_WORDS = 10


def phrases(text: str, joined: str) -> None:
    documents = [line.split() for line in read_lines(Path(text))]
    model = Phrases(documents, scoring="npmi", threshold=0.5).freeze()
    write_lines(Path(joined), (" ".join(model[document]) for document in documents))


def import_text(text: str, saved: str) -> None:
    KeyedVectors.load_word2vec_format(text).save(saved)


def export_text(saved: str, text: str) -> None:
    KeyedVectors.load(saved).save_word2vec_format(text)


def analogies(folder: str, questions: str) -> None:
    array = np.load(Path(folder, "word_vectors.npy"))
    vectors = KeyedVectors(array.shape[1])
    vectors.add_vectors(read_lines(Path(folder, "vocab.txt")), array)
    print(vectors.evaluate_word_analogies(questions, restrict_vocab=ANALOGY_CANDIDATES)[0])


def coherence(folder: str, text: str) -> None:
    """NPMI by shared documents: the window is as long as the longest of them."""
    words = read_lines(Path(folder, "vocab.txt"))
    top = np.argsort(-np.load(Path(folder, "topic_words.npy")))[:, :TOP_WORDS]
    documents = [line.split() for line in read_lines(Path(text))]
    model = CoherenceModel(
        topics=[[words[word] for word in topic] for topic in top],
        texts=documents,
        dictionary=Dictionary([words]),
        coherence="c_npmi",
        window_size=max(map(len, documents)),
        topn=TOP_WORDS,
        processes=THREADS,
    )
    model.get_coherence()


if __name__ == "__main__":
    jobs: list[Callable[..., None]] = [phrases, import_text, export_text, analogies, coherence]
    {job.__name__: job for job in jobs}[sys.argv[1]](*sys.argv[2:])
