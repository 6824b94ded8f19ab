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
    method="latent semantic analysis (Deerwester et al. 1990)",
    references=(
        "Deerwester, S., Dumais, S. T., Furnas, G. W., Landauer, T. K. and Harshman, R. (1990). "
        "Indexing by latent semantic analysis. Journal of the American Society for Information Science 41, 391-407.",
    ),
)
