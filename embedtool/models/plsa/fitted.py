"""A trained pLSA model."""

import numpy as np

from embedtool.models.fitted import Embedder
from embedtool.models.plsa.settings import PlsaSettings
from embedtool.models.topics.fitted import TopicModel


def document_prior(topic_shares: np.ndarray) -> np.ndarray:
    """Too small to move a mix; it gives an empty document the topics' shares."""
    return 1e-9 * topic_shares + 1e-20


class PlsaModel(TopicModel):
    def make_embedder(self) -> Embedder:
        from embedtool.models.topics.fold_in import FoldIn

        tempering = self.recorded(PlsaSettings, "tempering").tempering or 1
        return FoldIn.of(self.topic_words, document_prior(self.topic_shares), tempering)
