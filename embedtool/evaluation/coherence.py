"""Whether a topic's top words belong together: their NPMI (Bouma 2009) by the documents that they share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedtool.runtime.engine import Engine, spans
from embedtool.runtime.matrix import Matrix

if TYPE_CHECKING:
    from embedtool.models.fitted import FittedModel

TOP_WORDS = 10
SHORTEST_DOCUMENT = 2  # tokens that the model knows; a shorter document holds no pair, and cannot be completed
_TASK_ENTRIES = 2**20
_TASK_BITS = 2**25  # top words x documents


class Meetings(NamedTuple):
    """`together[z, i, j]` counts the documents that hold both word i and word j of topic z."""

    together: np.ndarray
    documents: int

    @classmethod
    def total(cls, parts: Iterable["Meetings"], top: np.ndarray) -> "Meetings":
        together, documents = np.zeros((*top.shape, top.shape[1]), np.int64), 0
        for part in parts:
            together += part.together
            documents += part.documents
        return cls(together, documents)

    @property
    def missing(self) -> np.ndarray:
        """Topics x top words: whether no document holds the word."""
        return self.together.diagonal(axis1=1, axis2=2) == 0

    def npmi(self) -> np.ndarray:
        """Each topic's mean over pairs of ln(p_ij / p_i p_j) / -ln p_ij: -1 if never together, and 1 if always."""
        i, j = np.triu_indices(self.together.shape[1], 1)
        shares = self.together / max(self.documents, 1)
        both = shares[:, i, j]
        with np.errstate(all="ignore"):
            scores = np.log(both / (shares[:, i, i] * shares[:, j, j])) / -np.log(both)
        return np.select([both == 0, both == 1], [-1, 1], scores).sum(1) / max(len(i), 1)


def count_meetings(counts: Matrix, counted: np.ndarray, top: np.ndarray) -> Meetings:
    """Meetings of the columns `top` (topics x words) in the rows that are `counted`, by a bit for each document."""
    distinct, places = np.unique(top, return_inverse=True)
    places, slots = places.reshape(top.shape), np.full(counts.columns, -1, np.int32)
    slots[distinct] = np.arange(len(distinct))

    def meetings(rows: slice) -> Meetings:
        part = counts.part(rows).compact()
        words, documents = slots[part.indices], part.row_numbers()
        kept = (words >= 0) & counted[rows][documents]
        present = np.zeros((len(distinct), -(-part.rows // 64) * 64), bool)
        present[words[kept], documents[kept]] = True
        bits = np.packbits(present, 1).view(np.uint64)[places]
        together = [np.bitwise_count(bits & bits[:, [word]]).sum(2, np.int64) for word in range(top.shape[1])]
        return Meetings(np.stack(together, 1), int(counted[rows].sum()))

    return Meetings.total(map(meetings, spans(counts.rows, max(_TASK_BITS // top.size, 64))), top)


def in_training_documents(engine: Engine, model: "FittedModel", top: np.ndarray) -> Meetings | None:
    """Meetings of the words `top` in the model's index/, if it has one."""
    if not model.folder.has("index"):
        return None
    columns = {word: column for column, word in enumerate(model.folder.lines("index/vocab.txt"))}
    counted = model.doc_lengths >= SHORTEST_DOCUMENT
    counts = model.folder.matrix("index", len(columns), len(counted))
    wanted = np.array([[columns[model.words[row]] for row in rows] for rows in top])
    calls = ((counts.part(rows), counted[rows], wanted) for rows in counts.spans(_TASK_ENTRIES))
    return Meetings.total(engine.map(count_meetings, calls), top)


def diversity(top: np.ndarray) -> np.ndarray:
    """For each topic, the mean over its top words of 1 / the topics that list the word.

    The mean over topics is the usual figure (Dieng, Ruiz and Blei 2020): the share of all top words that are distinct.
    """
    return (1 / np.bincount(top.ravel())[top]).mean(1)
