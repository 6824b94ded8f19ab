"""A trained LDA model."""

import numpy as np

from embedtool.models.fitted import Embedder, Stored
from embedtool.models.topics.fitted import TopicModel

DOC_TOPIC_COUNTS, WORD_TOPIC_COUNTS = "doc_topic_counts", "word_topic_counts"  # sparse: the last sweep's assignments
_SHORT_DOCUMENT = 48  # distinct words; among more, a token's vote for its own topic no longer matters


class LdaModel(TopicModel):
    alpha = Stored("dimensions", dtype=np.float64)

    def make_embedder(self) -> Embedder:
        from embedtool.models.topics.fold_in import FoldIn

        is_older = "start" not in self.folder.manifest.settings  # such a model goes on giving the vectors that it gave
        return FoldIn.of(self.topic_words, self.alpha)._replace(short=0 if is_older else _SHORT_DOCUMENT)
