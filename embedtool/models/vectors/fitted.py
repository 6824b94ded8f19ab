"""Imported word vectors as a model."""

from embedtool.models.fitted import FittedModel


class ImportedVectors(FittedModel):
    """Words and their vectors, and nothing else."""
