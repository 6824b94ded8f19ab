"""A trained LDA model."""

import numpy as np

from embedtool.models.fitted import Embedder, Stored
from embedtool.models.topics.fitted import TopicModel

DOC_TOPIC_COUNTS, WORD_TOPIC_COUNTS = "doc_topic_counts", "word_topic_counts"  # sparse: the last sweep's assignments


class LdaModel(TopicModel):
    alpha = Stored("dimensions", dtype=np.float64)

    def make_embedder(self) -> Embedder:
        from embedtool.models.topics.fold_in import FoldIn

        return FoldIn.of(self.topic_words, self.alpha)
