"""The quality of any tool's topics, from a folder that holds vocab.txt and topic_words.npy."""

from pathlib import Path

import numpy as np

from embedtool.evaluation.coherence import TOP_WORDS
from embedtool.evaluation.completion import common_fold_in, complete_part
from embedtool.kernels.tokens import END

from .folders import read_lines
from .table import Figures


def on_held_out(model: Path, text: Path) -> Figures:
    """Perplexity and NPMI on tokenised text, by the code of `embedtool evaluate --held-out`."""
    numbers = {word: number for number, word in enumerate(read_lines(model / "vocab.txt"))}
    documents = ([numbers[word] for word in line.split() if word in numbers] for line in read_lines(text))
    tokens = np.array([token for document in documents for token in (*document, END)], np.int32)
    topic_words = np.load(model / "topic_words.npy").astype(np.float32)
    top = np.argsort(-topic_words, axis=1, kind="stable")[:, :TOP_WORDS]
    (log_likelihood, predicted, _), meetings = complete_part(tokens, common_fold_in(topic_words), top)
    return {"perplexity": float(np.exp(-log_likelihood / predicted)), "NPMI": float(meetings.npmi().mean())}


def agreement(model: Path, labels: Path) -> float:
    """The normalised mutual information of each document's largest topic and its label."""
    from sklearn.metrics import normalized_mutual_info_score

    return float(normalized_mutual_info_score(read_lines(labels), np.load(model / "doc_vectors.npy").argmax(1)))


def means(runs: list[Figures]) -> Figures:
    """Each figure's mean over these seeds."""
    return {name: float(np.mean([float(run[name]) for run in runs])) for name in runs[0]} | {"seeds": len(runs)}
