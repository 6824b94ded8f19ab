"""A prior for each word in each topic: beta + m_wk, where m_wk is a whole number of pseudo-counts.

They are added to the table n_wk and to the totals once, and never drawn again, so the samplers need not know of them.
Seed words have them, and so do short texts, whose topics are held near the start.
"""

from typing import NamedTuple

import numpy as np

from embedtool.models.lda.samplers import Sampler
from embedtool.models.tiling import Side
from embedtool.runtime.matrix import Matrix

# Many pseudo-counts give the seeds too large a part of their topic, and a free topic that has the same words in their
# true proportions takes its documents. Too few let the topic of a rare subject drift to a commoner one.
_SEEDS_SHARE = 0.05  # of a topic of average size
_SEED_WEIGHTS = 0.25, 1.0  # the least and most pseudo-counts for each of a seed word's tokens


class PseudoCounts(NamedTuple):
    """m_wk is `anchoring` times (the first n_wk - 1), plus `amounts[i]` for word `words[i]` in topic `topics[i]`.

    Without the - 1, a rare word would tie its own document to the start.
    """

    anchoring: float
    words: np.ndarray
    topics: np.ndarray
    amounts: np.ndarray

    @classmethod
    def of(cls, anchoring: float, seed_words: list[np.ndarray], word_tokens: np.ndarray, count: int) -> "PseudoCounts":
        """For a model of `count` topics, the first of which have these seeds."""
        words = np.concatenate([np.empty(0, np.int64), *seed_words])
        topics = np.repeat(np.arange(len(seed_words)), [len(own) for own in seed_words] or 0)
        seed_tokens = np.bincount(topics, word_tokens[words])[topics]
        weights = np.clip(_SEEDS_SHARE * word_tokens.sum() / count / seed_tokens, *_SEED_WEIGHTS)
        return cls(anchoring, words, topics, np.ceil(weights * word_tokens[words]))

    @property
    def exist(self) -> bool:
        return bool(self.anchoring or len(self.words))

    def most_per_word(self, word_tokens: np.ndarray) -> np.ndarray:
        """An upper bound on each word's pseudo-counts."""
        return word_tokens * bool(self.anchoring) + np.bincount(self.words, self.amounts, len(word_tokens))

    def by_block(self, columns: Side) -> list["PseudoCounts"]:
        """Each column block's part, in which `words` are slots."""
        blocks, slots = np.divmod(columns.positions[self.words], columns.size)
        masks = (blocks == block for block in range(columns.blocks))
        return [PseudoCounts(self.anchoring, slots[own], self.topics[own], self.amounts[own]) for own in masks]


def add_to_block(
    words: np.ndarray, pseudo_counts: np.ndarray, changes: np.ndarray, part: PseudoCounts, sampler: Sampler, size: int
) -> None:
    """Add one block's pseudo-counts to its n_wk, to a table of their own, and to the topics' totals."""
    first = sampler.counts(words[None], size, np.arange(size))
    slots, topics = np.append(first.row_numbers(), part.words), np.append(first.indices, part.topics)
    amounts = np.append(np.floor(part.anchoring * (first.data - 1)), part.amounts)
    cells = np.flatnonzero(amounts)
    cells = cells[np.argsort(slots[cells], kind="stable")]
    starts = slots[cells].searchsorted(np.arange(size + 1))
    added = Matrix(starts, topics[cells].astype(np.int32), amounts[cells].astype(np.float32), sampler.width)
    for table in (words, pseudo_counts):
        sampler.add_counts(table, *added.arrays)
    changes += np.bincount(added.indices, added.data, len(changes)).astype(np.int32)
