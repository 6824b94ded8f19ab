"""A trained GloVe model."""

from embedtool.models.fitted import FittedModel, Stored


class GloveModel(FittedModel):
    """`word_vectors` is made from the sum of the fitted center and context vectors."""

    center_vectors = Stored("words", "dimensions")
    center_biases = Stored("words")
    context_vectors = Stored("words", "dimensions")
    context_biases = Stored("words")
