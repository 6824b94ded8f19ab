"""Choosing the vocabulary from a census."""

import logging

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.runtime.matrix import falling_order
from embedtool.settings.limits import MAX_VOCABULARY
from embedtool.settings.tokens import SMALL_CORPUS_TOKENS, Words

log = logging.getLogger(__name__)

# A small text keeps its --min-count if that leaves this many words, or this share of its tokens.
_ENOUGH_WORDS, _ENOUGH_TOKENS = 5000, 0.8


def least_count(counts: np.ndarray, settings: Words) -> int:
    """--min-count, whose default gives way where it would leave a small text few words and few of its tokens."""
    least = settings.min_count
    while "min_count" not in settings.given and least > 1 and counts.sum() < SMALL_CORPUS_TOKENS:
        kept = counts[counts >= least]
        if len(kept) >= _ENOUGH_WORDS or (kept.sum() >= _ENOUGH_TOKENS * counts.sum() and len(kept) > 1):
            break
        least -= 1
    if least != settings.min_count:
        log.info("the text is small, so --min-count is %d, not %d", least, settings.min_count)
    return least


def choose(counts: np.ndarray, min_count: int, max_vocab: int | None = None) -> np.ndarray:
    """The census ids of the words that are frequent enough, by falling count and then by code point."""
    ids = np.flatnonzero(counts >= min_count)
    if min(len(ids), max_vocab or len(ids)) > MAX_VOCABULARY:
        raise EmbedtoolError(
            f"{len(ids):,} words are over the limit of {MAX_VOCABULARY:,}; raise --min-count or set --max-vocab"
        )
    return ids[falling_order(counts[ids])[:max_vocab]]
