"""What pLSA and LDA share: their result arrays, and starting from earlier topics."""

import logging

import numpy as np

from embedtool.models.iterative import WarmStart
from embedtool.models.tiling import Side, take_rows
from embedtool.models.topics.fitted import TopicModel
from embedtool.models.trainer import Sink
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.settings.base import Record

log = logging.getLogger(__name__)

_CACHED_CELLS = 2**17
_DEAD_SHARE = 0.02  # of an even share of the tokens
_DEAD_TOKENS = 3
_DUPLICATE_COSINE = 0.95


def wanted_blocks(load: float) -> float:
    """Blocks for a pass over this many entries: enough for the threads that it could keep busy."""
    return min(np.sqrt(load / 2**16), 16)


def normalised(values: np.ndarray, axis: int) -> np.ndarray:
    """Scale, in place, to sums of 1 along an axis."""
    values *= (1 / values.sum(axis, float, keepdims=True)).astype(np.float32)
    return values


def topic_order(sizes: np.ndarray, *, warm_start: bool) -> np.ndarray:
    """Largest first, unless the topics already have their numbers from an earlier model."""
    return np.arange(len(sizes)) if warm_start else np.argsort(-sizes, kind="stable")


def in_order(
    arranged: np.ndarray, positions: np.ndarray, order: np.ndarray, out: np.ndarray | None = None
) -> np.ndarray:
    """These rows of an array of blocks, with the topics in this order."""
    out = np.empty((len(positions), len(order)), np.float32) if out is None else out
    for rows in spans(len(out), _CACHED_CELLS // len(order)):
        out[rows] = take_rows(arranged, positions[rows]).take(order, 1)
    return out


def earlier_topics_of_words(warm_start: WarmStart) -> np.ndarray:
    """p(z|w) in the earlier model, as words x topics. A new word takes the topics' shares."""
    earlier, known = warm_start.model, warm_start.rows >= 0
    shares = np.tile(TopicModel.topic_shares.of(earlier), (len(known), 1))
    shares[known] = earlier.word_vectors[warm_start.rows[known]]
    return shares


def save_topics(sink: Sink, word_topics: np.ndarray, sizes: np.ndarray) -> Record:
    """Save the arrays about words, given weights in proportion to p(w|z), and each topic's tokens. Overwrites them."""
    shares = (sizes / sizes.sum()).astype(np.float32)
    sink.save(TopicModel.topic_shares.file, shares)
    topic_words = _transposed(normalised(word_topics, 0))
    sink.save(TopicModel.topic_words.file, topic_words)
    dead = sizes < min(max(_DEAD_SHARE * sizes.mean(), _DEAD_TOKENS), sizes.max())
    duplicates = _duplicates(topic_words, np.flatnonzero(~dead))
    word_topics *= np.maximum(shares, 1e-12)
    sink.save(TopicModel.word_vectors.file, normalised(word_topics, 1))
    if dead.any() or duplicates:
        log.warning(
            "of %d topics, %d are dead (almost no tokens) and %d duplicate another; try fewer --topics",
            len(sizes), dead.sum(), len(duplicates),
        )  # fmt: skip
    return {"dimensions": len(sizes), "dead_topics": np.flatnonzero(dead).tolist(), "duplicate_topics": duplicates}


def _transposed(values: np.ndarray) -> np.ndarray:
    """A copy made a few rows at a time, which stay in cache."""
    transposed = np.empty(values.shape[::-1], values.dtype)
    for rows in spans(len(values), 128):
        transposed[:, rows] = values[rows].T
    return transposed


def _duplicates(topic_words: np.ndarray, topics: np.ndarray) -> list[list[int]]:
    """(topic, the earlier topic that it nearly equals), by the cosine of their word distributions."""
    lengths, pairs = np.sqrt(np.einsum("zw,zw->z", topic_words, topic_words)), []
    for index, topic in enumerate(topics):
        # A near copy shares the topic's likeliest word, which rules out almost every other topic at once.
        word, earlier = topic_words[topic].argmax(), topics[:index]
        for other in earlier[topic_words[earlier, word] > topic_words[topic, word] / 2][:20]:
            if topic_words[topic] @ topic_words[other] > _DUPLICATE_COSINE * lengths[topic] * lengths[other]:
                pairs.append([int(topic), int(other)])
                break
    return pairs


def save_mixes(
    engine: Engine, sink: Sink, side: Side, weights: np.ndarray, order: np.ndarray, prior: np.ndarray, power: float = 1
) -> None:
    """Save doc_vectors.npy: each document's weights^power + prior, normalised, with topics in this order."""
    out = sink.create(TopicModel.doc_vectors.file, (len(side.positions), len(order)))
    parts = engine.shares(len(out), 16 * len(order))
    engine.run(
        _write_mixes, [(Output(out[rows]), weights, side.positions[rows], order, prior, power) for rows in parts]
    )


def _write_mixes(
    out: np.ndarray, weights: np.ndarray, positions: np.ndarray, order: np.ndarray, prior: np.ndarray, power: float
) -> None:
    in_order(weights, positions, order, out)
    if power != 1:
        out **= np.float32(power)
    out += prior.astype(np.float32)
    normalised(out, 1)
