"""Latent semantic analysis: the truncated SVD of a weighted matrix."""

from embedtool.models.kind import Kind, Training
from embedtool.models.lsa.settings import LsaSettings
from embedtool.settings.search import Indexing
from embedtool.settings.tokens import Filters

KIND = Kind(
    "lsa",
    "Latent semantic analysis",
    "embedtool.models.lsa.fitted:LsaModel",
    Training(
        LsaSettings,
        "embedtool.models.lsa.trainer:LsaTrainer",
        groups=(Filters, Indexing),
        summary="Train LSA, an exact truncated SVD.",
        example="corpus.txt --stem english",
    ),
)
