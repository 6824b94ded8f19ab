"""Whether a topic comes back when a model is trained again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from embedtool.errors import EmbedtoolError
from embedtool.linalg.ranking import inverse_lengths
from embedtool.models.topics.fitted import TopicModel
from embedtool.runtime.engine import Engine, spans

UNMATCHED = -1
STABLE = 0.8  # at about this cosine, two topics still share most of their top words
_TASK_CELLS = 2**21  # topics x words; the cut depends on the data alone, and so the sums do too


class Matching(NamedTuple):
    """For each topic of one model, its partner in another and their cosine. A topic that is left over has cosine 0."""

    partners: np.ndarray
    cosines: np.ndarray


def match(engine: Engine, first: TopicModel, second: TopicModel) -> Matching:
    """Pair the topics one to one, so that the sum of their cosines is highest."""
    with engine.space.reservations():
        in_flight = 2 * engine.workers + 2  # partial sums, the total, and the solver's copy of it
        engine.space.reserve(8 * in_flight * first.dimensions * second.dimensions, "matching this many topics")
        cosines = _cosines(engine, first, second)
        topics, partners = linear_sum_assignment(cosines, maximize=True)
    matching = Matching(np.full(first.dimensions, UNMATCHED), np.zeros(first.dimensions))
    matching.partners[topics], matching.cosines[topics] = partners, np.minimum(cosines[topics, partners], 1)
    return matching


def stability(matchings: Sequence[Matching]) -> np.ndarray:
    """Each topic's mean cosine with its partners."""
    return np.mean([matching.cosines for matching in matchings], axis=0)


def _cosines(engine: Engine, first: TopicModel, second: TopicModel) -> np.ndarray:
    """Between the topics' word distributions. A word that a model lacks has probability 0 in it."""
    rows = {word: row for row, word in enumerate(second.words)}
    theirs = np.array([rows.get(word, -1) for word in first.words])
    if not len(shared := np.flatnonzero(theirs >= 0)):
        raise EmbedtoolError(
            f"{first.folder.path} and {second.folder.path} share no word; compare models of one language and tokenizer"
        )
    parts = spans(len(shared), _TASK_CELLS // max(first.dimensions, second.dimensions))
    calls = ((first.topic_words, shared[part], second.topic_words, theirs[shared[part]]) for part in parts)
    products = sum(engine.map(_products, calls))
    return products * np.outer(inverse_lengths(first.topic_words), inverse_lengths(second.topic_words))


def _products(first: np.ndarray, first_words: np.ndarray, second: np.ndarray, second_words: np.ndarray) -> np.ndarray:
    return first[:, first_words].astype(float) @ second[:, second_words].astype(float).T
