"""A Python library's LDA, with its default priors optimised: LIBRARY TEXT MODEL TOPICS SWEEPS THREADS SEED.

It prints a line now and then, at which the benchmark can stop it.
"""

import sys
from pathlib import Path

import numpy as np

from ..folders import read_lines, write_model

REPORT_EVERY = 10

Topics = tuple[list[str], np.ndarray]


def report(*_: object) -> None:
    print("sweeping", flush=True)


def with_tomotopy(documents: list[list[str]], topics: int, sweeps: int, threads: int, seed: int) -> Topics:
    import tomotopy

    model = tomotopy.LDAModel(k=topics, seed=seed)
    for document in documents:
        model.add_doc(document)
    model.train(sweeps, workers=threads, callback_interval=REPORT_EVERY, callback=report)
    return list(model.used_vocabs), np.array([model.get_topic_word_dist(topic) for topic in range(topics)])


def with_topica(documents: list[list[str]], topics: int, sweeps: int, threads: int, seed: int) -> Topics:
    import topica

    model = topica.LDA(topics, seed=seed, num_threads=threads)
    model.fit(documents, iters=sweeps, keep_theta_draws=False, progress=report, progress_interval=REPORT_EVERY)
    return list(model.vocabulary), np.asarray(model.topic_word)


if __name__ == "__main__":
    library, text, folder, *numbers = sys.argv[1:]
    train = {"tomotopy": with_tomotopy, "topica": with_topica}[library]
    words, topic_words = train([line.split() for line in read_lines(Path(text))], *map(int, numbers))
    write_model(Path(folder), words, topic_words=topic_words)
    print("done")
