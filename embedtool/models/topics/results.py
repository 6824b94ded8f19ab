"""What pLSA and LDA share: their result arrays, and starting from earlier topics."""

import logging
from typing import NamedTuple

import numpy as np

from embedtool.models.iterative import WarmStart
from embedtool.models.tiling import Side, take_rows
from embedtool.models.topics.em import FLOOR
from embedtool.models.topics.fitted import TopicModel
from embedtool.models.trainer import Sink
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.settings.base import Record

log = logging.getLogger(__name__)

_CACHED_CELLS = 2**17
_TASK_CELLS = 2**19
_TURNED_WORDS = 128  # are transposed at a time, and stay in cache meanwhile
_MOST_RIVALS = 20  # earlier topics that one is compared with, which keeps the search for duplicates linear
_DEAD_SHARE = 0.02  # of an even share of the tokens
_DEAD_TOKENS = 3
_DUPLICATE_COSINE = 0.95


def wanted_blocks(load: float) -> float:
    """Blocks for a pass over this many entries: enough for the threads that it could keep busy."""
    return min(np.sqrt(load / 2**12), 128)


def normalised(values: np.ndarray, axis: int) -> np.ndarray:
    """Scale, in place, to sums of 1 along an axis."""
    values *= (1 / values.sum(axis, float, keepdims=True)).astype(np.float32)
    return values


def topic_order(sizes: np.ndarray, numbered: int) -> np.ndarray:
    """Largest first, after those that already have their numbers from seeds or from an earlier model."""
    return np.append(np.arange(numbered), numbered + np.argsort(-sizes[numbered:], kind="stable"))


class Weights(NamedTuple):
    """A trainer's array of blocks x slots x topics, read as values^power + prior, with the topics in `order`."""

    values: np.ndarray
    order: np.ndarray
    prior: np.ndarray
    power: float = 1

    def read(self, out: np.ndarray, positions: np.ndarray) -> np.ndarray:
        for rows in spans(len(out), _CACHED_CELLS // len(self.order)):
            values = take_rows(self.values, positions[rows]).take(self.order, 1)
            if self.power != 1:
                values **= np.float32(self.power)
            np.add(values, self.prior.astype(np.float32), out[rows])
        return out


def earlier_topics_of_words(warm_start: WarmStart) -> np.ndarray:
    """p(z|w) in the earlier model, as words x topics. A new word takes the topics' shares."""
    earlier, known = warm_start.model, warm_start.rows >= 0
    shares = np.tile(TopicModel.topic_shares.of(earlier), (len(known), 1))
    shares[known] = earlier.word_vectors[warm_start.rows[known]]
    return shares


def save_topics(engine: Engine, sink: Sink, words: Side, weights: Weights, sizes: np.ndarray) -> Record:
    """Save the arrays about words, given weights in proportion to p(w|z), and each topic's tokens."""
    shares, shape = (sizes / sizes.sum()).astype(np.float32), (len(words.positions), len(sizes))
    word_topics, topic_words = np.empty(shape, np.float32), np.empty(shape[::-1], np.float32)
    parts = [(word_topics[rows], rows) for rows in spans(shape[0], max(_TASK_CELLS // shape[1], _TURNED_WORDS))]
    sums = sum(engine.local.map(_read_words, [(part, weights, words.positions[rows]) for part, rows in parts]))
    scale = np.reciprocal(sums).astype(np.float32)
    engine.local.run(_both_ways, [(part, topic_words[:, rows], scale, shares) for part, rows in parts])
    sink.save(TopicModel.topic_shares.file, shares)
    sink.save(TopicModel.topic_words.file, topic_words)
    sink.save(TopicModel.word_vectors.file, word_topics)
    dead = sizes < min(max(_DEAD_SHARE * sizes.mean(), _DEAD_TOKENS), sizes.max())
    duplicates = _duplicates(topic_words, np.flatnonzero(~dead))
    if dead.any() or duplicates:
        log.warning(
            "of %d topics, %d are dead (almost no tokens) and %d duplicate another; try fewer --topics",
            len(sizes),
            dead.sum(),
            len(duplicates),
        )
    return {"dimensions": len(sizes), "dead_topics": np.flatnonzero(dead).tolist(), "duplicate_topics": duplicates}


def _read_words(out: np.ndarray, weights: Weights, positions: np.ndarray) -> np.ndarray:
    """Returns each topic's sum."""
    return np.maximum(weights.read(out, positions), FLOOR, out=out).sum(0, float)


def _both_ways(word_topics: np.ndarray, topic_words: np.ndarray, scale: np.ndarray, shares: np.ndarray) -> None:
    """Write p(w|z) to `topic_words`, and turn `word_topics` into p(z|w) by Bayes's rule."""
    word_topics *= scale
    for rows in spans(len(word_topics), _TURNED_WORDS):
        topic_words[:, rows] = word_topics[rows].T
    word_topics *= np.maximum(shares, 1e-12)  # a dead topic must not leave a word with no weight at all
    normalised(word_topics, 1)


def _duplicates(topic_words: np.ndarray, topics: np.ndarray) -> list[list[int]]:
    """(topic, the earlier topic that it nearly equals), by the cosine of their word distributions."""
    lengths, pairs = np.sqrt(np.einsum("zw,zw->z", topic_words, topic_words)), []
    for index, topic in enumerate(topics):
        # A near copy shares the topic's likeliest word, which rules out almost every other topic at once.
        word, earlier = topic_words[topic].argmax(), topics[:index]
        for other in earlier[topic_words[earlier, word] > topic_words[topic, word] / 2][:_MOST_RIVALS]:
            if topic_words[topic] @ topic_words[other] > _DUPLICATE_COSINE * lengths[topic] * lengths[other]:
                pairs.append([int(topic), int(other)])
                break
    return pairs


def save_mixes(engine: Engine, sink: Sink, documents: Side, weights: Weights) -> None:
    """Save p(z|d), given weights in proportion to it."""
    out = sink.create(TopicModel.doc_vectors.file, (len(documents.positions), len(weights.order)))
    parts = engine.shares(len(out), 16 * len(weights.order))
    engine.run(_write_mixes, [(Output(out[rows]), weights, documents.positions[rows]) for rows in parts])


def _write_mixes(out: np.ndarray, weights: Weights, positions: np.ndarray) -> None:
    normalised(weights.read(out, positions), 1)
