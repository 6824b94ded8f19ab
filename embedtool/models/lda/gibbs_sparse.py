"""Collapsed Gibbs sampling for many topics, on the lists of `topic_lists`.

With phi_k = (n_wk + beta) / (n_k + V beta), a token's topic k has the weight (n_dk + alpha_k) phi_k, in three parts:

- the topic that the token has. Most draws end here, and then nothing is written;
- n_dk phi_k for the document's other topics, which are few;
- alpha_k phi_k for all other topics. Its sum is kept up to date, and it is seldom drawn.

A tile's tokens come word by word, so phi is set up once for all of a word's tokens.
"""

from typing import NamedTuple

import numpy as np

from embedtool.kernels.lanes import WIDTH, equal, gather, load, prefetch, splat, store, two_totals, where
from embedtool.kernels.random import uniform
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import (
    Floats,
    Floats2Out,
    FloatsOut,
    Ints,
    Ints2Out,
    IntsOut,
    Places,
    Places2,
    SeedsOut,
    Shorts2Out,
    Single,
)
from embedtool.kernels.visits import Tiles, current_tile, next_tile
from embedtool.models.lda.draw import mass, rank
from embedtool.models.lda.topic_lists import add, cell, find, head, remove
from embedtool.runtime.compiler import inline, kernel

_AHEAD = 6  # tokens between the prefetch of a document's list and its use
_LINES_AHEAD = 4  # of that list, which hold its first 32 topics


class _Topics(NamedTuple):
    """What a row block knows of each topic while it samples one word."""

    alpha: Floats
    beta: Single
    beta_sum: Single
    totals: Floats
    changed: IntsOut  # n_k - totals
    inverses: FloatsOut  # 1 / (n_k + V beta)
    phi: FloatsOut
    indexes: IntsOut  # the topic's index in the word's list, or -1


@kernel
def sample(
    assignments: Shorts2Out,
    documents: Ints2Out,
    changes: Ints2Out,
    seeds: SeedsOut,
    words: Ints2Out,
    tiles: Tiles,
    places: Places2,
    totals: Floats,
    alpha: Floats,
    beta: Single,
    beta_sum: Single,
    by_rank: Ints,
    indexes: IntsOut,
    work: Floats2Out,
) -> None:
    """Draw each token's topic. `indexes` is as long as a row of `work`, which has three."""
    inverses, phi, running = work[0], work[1], work[2]
    while next_tile(tiles):
        row_block, column_block, _, token, stop = current_tile(tiles)
        own, assigned, state = places[row_block], assignments[row_block], seeds[row_block]
        document_lists, word_lists = documents[row_block], words[column_block]
        topics = _Topics(alpha, beta, beta_sum, totals, changes[row_block], inverses, phi, indexes)
        unseen_mass = _reset(topics) if token < stop else 0.0
        while token < stop:
            word = slots_of(own[token])[1]
            prior_mass = unseen_mass + _take_up(topics, word_lists, word)
            while token < stop and slots_of(own[np.uint64(token)])[1] == word:
                _prefetch(document_lists, own, token)
                document, old = slots_of(own[np.uint64(token)])[0], np.uint64(assigned[np.uint64(token)])
                in_word = word_lists[cell(head(word_lists, word)[0], indexes[old])[1]]
                state, fraction = uniform(state)
                new, index = _draw(
                    topics, document_lists, document, old, in_word, prior_mass, fraction, by_rank, running
                )
                if new != old:
                    assigned[np.uint64(token)] = new
                    _move_in_document(document_lists, document, old, new, index)
                    unseen_change, prior_change = _move_in_word(topics, word_lists, word, old, new)
                    unseen_mass, prior_mass = unseen_mass + unseen_change, prior_mass + prior_change
                token += 1
            _put_down(topics, word_lists, word)
        seeds[row_block] = state


@inline
def _prefetch(lists: Ints, places: Places, token: int) -> None:
    prefetch(lists, 2 * slots_of(places[np.uint64(token + 2 * _AHEAD)])[0])
    coming = head(lists, slots_of(places[np.uint64(token + _AHEAD)])[0])[0]
    for line in range(_LINES_AHEAD):
        prefetch(lists, coming + line * WIDTH)


@inline
def _size(topics: _Topics, k: np.uint64, more: int) -> np.float32:
    """n_k + V beta, with `more` tokens."""
    return topics.totals[k] + np.float32(topics.changed[k] + more) + topics.beta_sum


@inline
def _reset(topics: _Topics) -> float:
    """Set phi for a word with no tokens, and return its sum of alpha_k phi_k."""
    unseen_mass = 0.0
    for k in range(np.uint64(len(topics.phi))):
        topics.inverses[k] = np.float32(1) / _size(topics, k, 0)
        topics.phi[k], topics.indexes[k] = topics.beta * topics.inverses[k], -1
        unseen_mass += topics.alpha[k] * topics.phi[k]
    return unseen_mass


@inline
def _take_up(topics: _Topics, lists: Ints, word: int) -> np.float32:
    """Set phi for this word, and return what that adds to the sum of alpha_k phi_k."""
    (start, length), added = head(lists, word), np.float32(0)
    for index in range(length):
        topic_at, count_at = cell(start, index)
        k = np.uint32(lists[topic_at])
        seen = np.float32(lists[count_at]) * topics.inverses[k]
        topics.phi[k] += seen
        topics.indexes[k] = index
        added += topics.alpha[k] * seen
    return added


@inline
def _put_down(topics: _Topics, lists: Ints, word: int) -> None:
    start, length = head(lists, word)
    for index in range(length):
        k = np.uint32(lists[cell(start, index)[0]])
        topics.phi[k], topics.indexes[k] = topics.beta * topics.inverses[k], -1


@inline
def _draw(
    topics: _Topics,
    lists: Ints,
    document: int,
    old: np.uint64,
    in_word: int,
    prior_mass: float,
    fraction: np.float32,
    by_rank: Ints,
    running: FloatsOut,
) -> tuple[np.uint64, np.int64]:
    """A topic, and its index in the document's list or -1. The counts and `in_word` still hold the token itself."""
    (start, length), alpha, phi = head(lists, document), topics.alpha, topics.phi
    others = in_old = splat(0)
    for chunk in range(0, length, WIDTH):
        counts, is_old = load(lists, start + 2 * chunk + WIDTH), equal(load(lists, start + 2 * chunk), splat(old))
        in_old += where(is_old, counts, splat(0))
        others += where(is_old, splat(0), counts) * gather(phi, lists, start + 2 * chunk)
        store(running, chunk, others)
    document_mass, in_document = two_totals(others, in_old)
    old_phi = (np.float32(in_word - 1) + topics.beta) / _size(topics, old, -1)
    old_mass = (in_document - np.float32(1) + alpha[old]) * old_phi
    threshold = fraction * (old_mass + document_mass + np.float32(prior_mass - alpha[old] * phi[old])) - old_mass
    if threshold < 0:
        return old, np.int64(-1)
    if threshold < document_mass:
        chunks = np.uint32((length + WIDTH - 1) // WIDTH)
        place = np.uint32(rank(running, length, mass(others)[0], threshold))
        index = min(np.int64(place % chunks) * WIDTH + np.int64(place // chunks), length - 1)
        return np.uint64(lists[cell(start, index)[0]]), index
    kept, phi[old], sums = phi[old], 0, splat(0)
    for k in range(0, len(phi), WIDTH):
        sums += load(alpha, k) * load(phi, k)
        store(running, k, sums)
    phi[old] = kept
    return np.uint64(by_rank[rank(running, len(phi), mass(sums)[0], threshold - document_mass)]), np.int64(-1)


@inline
def _move_in_document(lists: IntsOut, document: int, old: np.uint64, new: np.uint64, index: int) -> None:
    """Removing can change `index`, and a full list has no room for a new topic until then: hence the two orders."""
    old_index = find(lists, document, old)
    if index >= 0:
        add(lists, document, index, new, 1)
    remove(lists, document, old_index)
    if index < 0:
        add(lists, document, find(lists, document, new), new, 1)


@inline
def _move_in_word(topics: _Topics, lists: IntsOut, word: int, old: np.uint64, new: np.uint64) -> tuple[float, float]:
    """Returns the changes in the sum of alpha_k phi_k, for a word with no tokens and for this one."""
    indexes = topics.indexes
    index = indexes[old]
    in_old, successor = remove(lists, word, index)
    indexes[np.uint32(successor)] = index
    indexes[old] = index if in_old else -1
    indexes[new] = indexes[new] if indexes[new] >= 0 else head(lists, word)[1]
    in_new = add(lists, word, indexes[new], new, 1)
    lost, gained = _resize(topics, old, -1, in_old), _resize(topics, new, 1, in_new)
    return lost[0] + gained[0], lost[1] + gained[1]


@inline
def _resize(topics: _Topics, k: np.uint64, by: int, in_word: int) -> tuple[float, float]:
    topics.changed[k] += by
    inverse = np.float32(1) / _size(topics, k, 0)
    phi, alpha = (np.float32(in_word) + topics.beta) * inverse, np.float64(topics.alpha[k])
    changes = (
        alpha * topics.beta * (np.float64(inverse) - topics.inverses[k]),
        alpha * (np.float64(phi) - topics.phi[k]),
    )
    topics.inverses[k], topics.phi[k] = inverse, phi
    return changes
