"""tomotopy's LDA: TEXT MODEL SETTINGS_AS_JSON. Prints the joint log-likelihood per token."""

import json
import sys
from pathlib import Path

import numpy as np
import tomotopy

from ..folders import read_lines, write_model


def train(text: Path, folder: Path, sweeps: int, threads: int, optimize_every: int, **settings: float) -> float:
    model = tomotopy.LDAModel(**settings)
    model.optim_interval = optimize_every
    for line in read_lines(text):
        model.add_doc(line.split())
    model.train(sweeps, workers=threads)
    topic_words = np.array([model.get_topic_word_dist(topic) for topic in range(model.k)])
    write_model(folder, model.used_vocabs, topic_words=topic_words)
    return float(model.ll_per_word)


if __name__ == "__main__":
    text, folder, settings = sys.argv[1:]
    print(train(Path(text), Path(folder), **json.loads(settings)))
