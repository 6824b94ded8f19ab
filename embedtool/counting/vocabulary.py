"""Choosing the vocabulary from a census."""

import logging
from typing import NamedTuple

import numpy as np

from embedtool.counting.interner import Interner
from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_VOCABULARY
from embedtool.settings.tokens import SMALL_CORPUS_TOKENS, Words

log = logging.getLogger(__name__)

_SMALL_VOCABULARY = 5000
_ENOUGH_TOKENS = 0.8


class Vocabulary(NamedTuple):
    """Words in row order, with their census ids and counts."""

    words: list[str]
    ids: np.ndarray
    counts: np.ndarray


def least_count(counts: np.ndarray, settings: Words) -> int:
    """--min-count, whose default gives way where it would leave a small text few words and few of its tokens."""
    least = settings.min_count
    while "min_count" not in settings.given and least > 1 and counts.sum() < SMALL_CORPUS_TOKENS:
        kept = counts[counts >= least]
        if len(kept) >= _SMALL_VOCABULARY or (kept.sum() >= _ENOUGH_TOKENS * counts.sum() and len(kept) > 1):
            break
        least -= 1
    if least != settings.min_count:
        log.info("the text is small, so --min-count is %d, not %d", least, settings.min_count)
    return least


def choose(census: Interner, counts: np.ndarray, min_count: int, max_vocab: int | None = None) -> Vocabulary:
    """The words that are frequent enough, by falling count and then by code point."""
    frequent = counts >= min_count
    if max_vocab and frequent.sum() > max_vocab:
        frequent = counts >= np.partition(counts, -max_vocab)[-max_vocab]
    if min(frequent.sum(), max_vocab or np.inf) > MAX_VOCABULARY:
        raise EmbedtoolError(
            f"{frequent.sum():,} words are over the limit of {MAX_VOCABULARY:,}; raise --min-count or set --max-vocab"
        )
    words, ids = census.lines(frequent).decode().split("\n")[:-1], np.flatnonzero(frequent)
    order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
    order = order[np.argsort(-counts[ids[order]], kind="stable")][:max_vocab]
    return Vocabulary([words[at] for at in order.tolist()], ids[order], counts[ids[order]])
