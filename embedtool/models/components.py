"""A model whose dimensions can be read one by one: topics, or LSA's singular vectors."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from embedtool.linalg.ranking import best
from embedtool.models.fitted import FittedModel
from embedtool.runtime.engine import spans

_CELLS_AT_ONCE = 2**20  # of the document vectors, transposed in memory


class ComponentModel(FittedModel, ABC):
    """A component is one dimension. If it is `two_sided`, its negative end means something too, and has `sign` -1."""

    two_sided: ClassVar[bool] = False

    @abstractmethod
    def shares(self) -> np.ndarray:
        """How much of the corpus each component accounts for."""

    @property
    @abstractmethod
    def loadings(self) -> np.ndarray:
        """Components x words: each word's weight in each component."""

    @abstractmethod
    def top_words(self, top: int, *, distinctive: bool = False, sign: int = 1) -> list[np.ndarray]:
        """The rows of each component's leading words."""

    def top_documents(self, top: int, *, sign: int = 1) -> list[np.ndarray]:
        """The rows of the documents that have most of each component, leaving out empty ones."""
        vectors, leaders = self.doc_vectors, [np.empty(0, np.int64)] * self.dimensions
        for span in spans(len(vectors), _CELLS_AT_ONCE // self.dimensions):
            rows = span.start + np.flatnonzero(self.doc_lengths[span])
            for component, column in enumerate(np.ascontiguousarray(vectors[rows].T)):
                candidates = np.append(leaders[component], rows[best(sign * column, top)])
                leaders[component] = candidates[best(sign * vectors[candidates, component], top)]
        return leaders
