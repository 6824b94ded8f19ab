"""A trained topic model."""

import numpy as np

from embedtool.linalg.ranking import best
from embedtool.models.components import ComponentModel
from embedtool.models.fitted import Stored

_RELEVANCE = 0.4  # Sievert and Shirley's (2014) lambda: 1 ranks by probability and 0 by lift


class TopicModel(ComponentModel):
    """`word_vectors` is p(topic | word), and `doc_vectors` is p(topic | document)."""

    has_topics = True

    topic_words = Stored("dimensions", "words")  # p(word | topic)
    topic_shares = Stored("dimensions")  # p(topic)

    def comparable(self, vectors: np.ndarray) -> np.ndarray:
        """Square roots, so that a minor topic still counts."""
        return np.sqrt(vectors)

    def shares(self) -> np.ndarray:
        return self.topic_shares.astype(float)

    @property
    def loadings(self) -> np.ndarray:
        return self.topic_words

    def top_words(self, top: int, *, distinctive: bool = False, sign: int = 1) -> list[np.ndarray]:
        rarity = (self.topic_shares @ self.topic_words) ** (_RELEVANCE - 1) if distinctive else 1
        return [best(probabilities * rarity, top) for probabilities in self.topic_words]
