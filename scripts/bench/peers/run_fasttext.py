"""fastText's skip-gram with its defaults: TEXT DIMENSIONS VECTORS PAIRS...

Prints "trained" when the model is ready, which ends its time, and then the size of its vocabulary. The words of the
rated pairs that it has not seen follow the vocabulary in the file of vectors.
"""

import os
import sys
from pathlib import Path

import fasttext
import numpy as np

from ..folders import write_vectors


def main(text: str, dim: str, output: str, *pairs: str) -> None:
    threads = int(os.environ["OMP_NUM_THREADS"])
    model = fasttext.train_unsupervised(text, "skipgram", dim=int(dim), thread=threads, verbose=0)
    print("trained", flush=True)
    asked = [word for name in pairs for word in Path(name).read_text("utf-8").lower().split()]
    words = list(dict.fromkeys([*model.words, *(word for word in asked if not word[-1].isdigit())]))
    write_vectors(Path(output), words, np.array([model.get_word_vector(word) for word in words]))
    print(len(model.words))


if __name__ == "__main__":
    main(*sys.argv[1:])
