"""--seed-words: named topics, and a few words for each to grow from."""

import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np

from embedtool.counting.vectorizer import Vectorizer
from embedtool.errors import EmbedtoolError, UsageError, printable
from embedtool.models.trainer import TrainingSet
from embedtool.runtime.matrix import Matrix
from embedtool.text.yaml_files import read_yaml

log = logging.getLogger(__name__)

_LEAST_SHARE = 0.5
_FORM = "name: [word, word]"
_WHY_UNKNOWN = (
    "not in the corpus, only in --phrases, or left out by --min-count, --min-docs, --stopwords or --max-doc-share"
)


def read_seeds(path: Path, topics: int) -> dict[str, list[str]]:
    """Each topic's name and seeds, in the file's order."""
    content = read_yaml(path)
    if not content or not isinstance(content, dict):
        raise UsageError(f"{path} must have a line for each topic, of the form {_FORM}")
    seeds = {}
    for name, listed in content.items():
        words = listed.split(",") if isinstance(listed, str) else listed
        if not name.strip() or not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            raise UsageError(f"{path}: the topic '{printable(name)}' must have the form {_FORM}")
        seeds[name] = [word.strip() for word in words if word.strip()]
    if len(seeds) > topics:
        raise UsageError(f"{path} names {len(seeds)} topics, and --topics is {topics}; raise it")
    return seeds


def warn_of_strays(names: list[str], seed_words: list[np.ndarray], tokens: Callable[[np.ndarray], Matrix]) -> None:
    """A named topic that lacks its seeds would give wrong shares under a right name. `tokens` gives rows of n_wk."""
    for topic, (name, words) in enumerate(zip(names, seed_words, strict=True)):
        counts = tokens(words)
        if (share := counts.data[counts.indices == topic].sum() / counts.data.sum()) < _LEAST_SHARE:
            cure = "try more telling seeds, or fewer --topics"
            log.warning("the topic %s has only %.0f%% of its seeds' tokens; %s", printable(name), 100 * share, cure)


def seed_words(seeds: dict[str, list[str]], data: TrainingSet) -> list[np.ndarray]:
    """Each topic's seeds as numbers of training words. A seed is tokenised as the corpus was."""
    vectorizer = Vectorizer(data.tokenizer, data.phrases, "".join(f"{word}\n" for word in data.words).encode())
    found = []
    for name, listed in seeds.items():
        counts, unknown = vectorizer.count(listed)
        unknown = unknown + [seed for seed in listed if not data.tokenizer.tokens(seed)]
        topic, missing = printable(name), printable(", ".join(unknown))
        if not counts.entries:
            cause = f"{missing}: {_WHY_UNKNOWN}" if unknown else "its list is empty"
            raise EmbedtoolError(f"the topic {topic} has no seed word that the model knows ({cause})")
        if unknown:
            log.warning("the topic %s does without the seeds %s: %s", topic, missing, _WHY_UNKNOWN)
        found.append(np.unique(counts.indices).astype(np.int64))
    return found
