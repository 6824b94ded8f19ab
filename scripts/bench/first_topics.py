"""How much of a first run's topics is noise: function words, numbers, lone letters and markup.

    python -m scripts.bench.first_topics speeches.jsonl --function-words german.txt --text-field text

Judge by a list that embedtool does not use, such as NLTK's or spaCy's. Other options go to the trainers.
"""

import argparse
import tempfile
from pathlib import Path
from subprocess import PIPE, run

import numpy as np
import regex
from sklearn.metrics import normalized_mutual_info_score

from .harness import EMBEDTOOL

TOP = 10
MARKUP = {"http", "https", "www", "com", "edu", "org", "amp", "gt", "lt", "quot", "nbsp", "br", "href"}
NUMBER_OR_LETTER = regex.compile(r"[\d.,]+|[^\P{L}\p{Han}]")


def top_words(model: Path) -> list[list[str]]:
    words = np.array((model / "vocab.txt").read_text("utf-8").split("\n"))
    return words[np.argsort(-np.load(model / "topic_words.npy"), kind="stable")[:, :TOP]].tolist()


def agreement(model: Path, labels: Path) -> float:
    """The normalised mutual information of each document's label and its largest topic."""
    largest = np.load(model / "doc_vectors.npy").argmax(1)
    return normalized_mutual_info_score(labels.read_text("utf-8").splitlines(), largest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--function-words", type=Path, nargs="+", required=True, help="lists of a word a line")
    parser.add_argument("--labels", type=Path, help="each document's label, a line each")
    parser.add_argument("--kinds", nargs="+", default=["lda", "plsa"])
    arguments, options = parser.parse_known_args()
    for kind in arguments.kinds:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model")
            run([*EMBEDTOOL, f"train-{kind}", arguments.corpus, *options, "-o", model, "-q"], check=True, stdout=PIPE)
            topics = top_words(model)
            print(f"## {arguments.corpus.name}, {kind}")
            if arguments.labels:
                print(f"NMI: {agreement(model, arguments.labels):.3f}")
        words = [word for topic in topics for word in topic]
        for path in arguments.function_words:
            listed = MARKUP.union(path.read_text("utf-8").split())
            noise = [word for word in words if word in listed or NUMBER_OR_LETTER.fullmatch(word)]
            print(f"noise by {path.name}: {len(noise) / len(words):.1%}", *sorted(set(noise)))
        print(*(f"- {' '.join(topic)}" for topic in topics), sep="\n")


if __name__ == "__main__":
    main()
