"""BigARTM's pLSA: `prepare FOLDER TEXT`, then `train FOLDER TOPICS PASSES THREADS`, which prints the perplexity."""

import os
import sys
from collections import Counter
from pathlib import Path

from ..folders import read_lines, write_lines

# BigARTM's generated messages load in a current protobuf only this way. Training is in C++ and does not pay for it.
os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"

import artm

INNER_STEPS = 10


def prepare(text: str) -> None:
    bags = (
        " ".join(f"{word}:{count}" for word, count in Counter(line.split()).items()) for line in read_lines(Path(text))
    )
    write_lines(Path("bags.txt"), (f"{number} {bag}" for number, bag in enumerate(bags)))
    batches = artm.BatchVectorizer(data_path="bags.txt", data_format="vowpal_wabbit", target_folder="batches")
    batches.dictionary.save("words.dict")


def train(topics: str, passes: str, threads: str) -> None:
    dictionary = artm.Dictionary()
    dictionary.load("words.dict")
    model = artm.ARTM(
        num_topics=int(topics),
        num_processors=int(threads),
        num_document_passes=INNER_STEPS,
        dictionary=dictionary,
        scores=[artm.PerplexityScore(name="perplexity", dictionary=dictionary)],
    )
    batches = artm.BatchVectorizer(data_path="batches", data_format="batches", gather_dictionary=False)
    model.fit_offline(batches, num_collection_passes=int(passes))
    model.save("model")
    print(model.score_tracker["perplexity"].last_value)


if __name__ == "__main__":
    step, folder, *arguments = sys.argv[1:]
    os.chdir(folder)  # the library writes its logs to the current folder
    Path("model").unlink(missing_ok=True)
    if step == "prepare":
        prepare(*arguments)
    else:
        train(*arguments)
