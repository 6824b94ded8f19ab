"""A trained LSA model."""

import numpy as np

from embedtool.linalg.ranking import best
from embedtool.models.components import ComponentModel
from embedtool.models.fitted import Curve, Embedder, Stored
from embedtool.models.lsa.settings import LsaSettings


class LsaModel(ComponentModel):
    """Of the decomposition D S T', `word_vectors` is T S^power and `doc_vectors` is D S."""

    two_sided = True

    singular_values = Stored("dimensions")
    word_weights = Stored("words", dtype=np.float64)

    def make_embedder(self) -> Embedder:
        from embedtool.linalg.weighting import Weighting
        from embedtool.models.projection import Projection

        if not self.has(LsaModel.word_weights):  # trained on co-occurrences
            return super().make_embedder()
        settings = self.recorded(LsaSettings, "weighting", "singular_power")
        unscale = self.singular_values ** np.float32(-settings.chosen_power)
        return Projection.of(Weighting.stored(settings.chosen_weighting, self.word_weights), self.word_vectors, unscale)

    def shares(self) -> np.ndarray:
        return np.square(self.singular_values, dtype=float) / self.figure("squared_norm")

    @property
    def loadings(self) -> np.ndarray:
        return self.word_vectors.T

    def top_words(self, top: int, *, distinctive: bool = False, sign: int = 1) -> list[np.ndarray]:
        return [best(np.where(sign * column > 0, sign * column, -np.inf), top) for column in self.loadings]

    def curve(self) -> Curve:
        points = list(enumerate(self.singular_values.tolist()))
        return Curve("Singular values", "dimension", "singular value", points, from_zero=True)
