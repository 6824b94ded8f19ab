"""Which words two models use differently, such as those of two periods or two parties.

The spaces are aligned by a rotation (Hamilton, Leskovec and Jurafsky, 2016). A word's distance from itself is then
mostly a measure of how rare it is (Dubossarsky and others, 2017), so it is scored against words of like frequency.
"""

from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.evaluation.words import unit_rows
from embedtool.linalg.ranking import best
from embedtool.models.fitted import FittedModel
from embedtool.models.neighbours import WordSpace
from embedtool.runtime.engine import Engine, spans

_FEWEST_SHARED = 20  # below this there are too few words to say what an ordinary distance is
_PEERS = 20, 200  # the least and most words of like frequency in a group
_GROUPS = 20  # if the limits allow; fewer would not follow the curve
_NEIGHBOURS = 5
_BATCH = 32  # words whose neighbours are found in one pass over the vectors
_DEVIATIONS_PER_MAD = 1.4826  # in a normal distribution
_ROUNDING = 1e-4  # of a distance between float32 unit vectors


class WordChange(NamedTuple):
    """`change` is how many standard deviations further the word has moved than is usual at its frequency."""

    word: str
    change: float
    first_count: int | None
    second_count: int | None
    first_neighbours: list[str]
    second_neighbours: list[str]


def changed_words(first: FittedModel, second: FittedModel, top: int, engine: Engine) -> list[WordChange]:
    """The `top` words of both models whose use differs most, the most changed first."""
    batch_bytes = _BATCH * 4 * max(len(first.words), len(second.words))
    size = sum(model.word_vectors.nbytes for model in (first, second))
    engine.space.reserve(3 * size + engine.local.workers * batch_bytes, "comparing these models")
    words, changes = score_changes(first, second)
    ranked = np.argsort(-changes, kind="stable")[:top].tolist()
    words = [words[at] for at in ranked]
    counts = [list(map(model.count_of, words)) for model in (first, second)]
    neighbours = [_neighbours(engine.local, model.word_space, words) for model in (first, second)]
    return [WordChange(*row) for row in zip(words, changes[ranked].tolist(), *counts, *neighbours, strict=True)]


def score_changes(first: FittedModel, second: FittedModel) -> tuple[list[str], np.ndarray]:
    """The words that have a vector in both models, and each one's change."""
    words = [word for word in first.words if word in second.word_space.rows]
    rows = np.array([[model.word_space.rows[word] for word in words] for model in (first, second)], np.int64)
    used = (first.word_space.inverse_lengths[rows[0]] > 0) & (second.word_space.inverse_lengths[rows[1]] > 0)
    words, rows = [word for word, is_used in zip(words, used, strict=True) if is_used], rows[:, used]
    if len(words) < _FEWEST_SHARED:
        raise EmbedtoolError(
            f"{first.folder.path} and {second.folder.path} share {len(words)} words, and a comparison needs "
            f"{_FEWEST_SHARED}; train both on text of one language, with the same options for tokens"
        )
    # The noise of a difference is the sum of its two sides', and each falls as its count rises.
    rarity = np.log(1 / _counts(first)[rows[0]] + 1 / _counts(second)[rows[1]])
    distances = _aligned_distances(first.word_vectors[rows[0]], second.word_vectors[rows[1]], np.exp(-rarity / 2))
    return words, _against_peers(distances, rarity)


def _counts(model: FittedModel) -> np.ndarray:
    """Imported vectors may have no counts. They are usually in order of frequency, so Zipf's law stands in."""
    if model.has(FittedModel.word_counts):
        return np.maximum(model.word_counts, 1)
    return len(model.words) / np.arange(1, len(model.words) + 1)


def _aligned_distances(first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each pair of rows' distance as unit vectors, after the rotation that brings the weighted pairs closest."""
    narrow, wide = sorted((unit_rows(first), unit_rows(second)), key=lambda vectors: vectors.shape[1])
    left, _, right = np.linalg.svd((narrow * weights.astype(np.float32)[:, None]).T @ wide, full_matrices=False)
    return np.linalg.norm(narrow @ (left @ right) - wide, axis=1)


def _against_peers(distances: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """Standard scores within groups of like rarity, from medians, which the changed words themselves hardly move."""
    order = np.argsort(rarity, kind="stable")
    size = int(np.clip(len(order) // _GROUPS, *_PEERS))
    # Words of one rarity must not be told apart by their order, so a group ends only where the rarity changes.
    cuts = np.unique(np.searchsorted(rarity[order], rarity[order][size : len(order) - size // 2 : size]))
    groups = np.split(order, cuts[cuts > 0])

    def usual(values: np.ndarray) -> np.ndarray:
        centres = [rarity[group].mean() for group in groups]
        return np.interp(rarity, centres, [np.median(values[group]) for group in groups])

    excess = distances - usual(distances)
    return excess / np.maximum(_DEVIATIONS_PER_MAD * usual(np.abs(excess)), _ROUNDING)


def _neighbours(engine: Engine, space: WordSpace, words: list[str]) -> list[list[str]]:
    rows = [space.rows[word] for word in words]
    batches = engine.map(_nearest_rows, ((space, rows[at]) for at in spans(len(rows), _BATCH)))
    return [[space.words[row] for row in nearest] for batch in batches for nearest in batch]


def _nearest_rows(space: WordSpace, rows: list[int]) -> list[np.ndarray]:
    scores = space.vectors[rows] @ space.vectors.T
    scores *= space.inverse_lengths
    scores[np.arange(len(rows)), rows] = -np.inf
    return [best(row, _NEIGHBOURS) for row in scores]
