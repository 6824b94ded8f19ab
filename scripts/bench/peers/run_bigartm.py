"""BigARTM's pLSA: FOLDER TEXT TOPICS PASSES INNER_STEPS THREADS. Prints each pass's number and training perplexity."""

import os
import sys
from pathlib import Path

from ..folders import read_lines, write_lines

# BigARTM's generated messages load in a current protobuf only this way. Training is in C++ and does not pay for it.
os.environ["PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION"] = "python"

import artm

DEFAULT_INNER_STEPS = 10


def train(text: Path, topics: int, passes: int, inner_steps: int, threads: int) -> None:
    """With fewer inner steps than its default, each pass carries on from the last one's mixes."""
    write_lines(Path("bags.txt"), (f"{number} {line}" for number, line in enumerate(read_lines(text))))
    batches = artm.BatchVectorizer(data_path="bags.txt", data_format="vowpal_wabbit", target_folder="batches")
    carries_on = inner_steps < DEFAULT_INNER_STEPS
    model = artm.ARTM(
        num_topics=topics,
        num_processors=threads,
        num_document_passes=inner_steps,
        dictionary=batches.dictionary,
        scores=[artm.PerplexityScore(name="perplexity", dictionary=batches.dictionary)],
        cache_theta=carries_on,
        reuse_theta=carries_on,
    )
    for done in range(1, passes + 1):
        model.fit_offline(batches, num_collection_passes=1)
        print("pass", done, model.score_tracker["perplexity"].last_value, flush=True)


if __name__ == "__main__":
    folder, text, *numbers = sys.argv[1:]
    os.chdir(folder)  # the library writes its logs to the current folder
    train(Path(text), *map(int, numbers))
