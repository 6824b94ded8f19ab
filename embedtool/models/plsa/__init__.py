"""Probabilistic latent semantic analysis: topics fitted by tempered EM."""

from embedtool.models.kind import Kind, Training
from embedtool.models.plsa.settings import PlsaSettings
from embedtool.settings.running import Checkpoints
from embedtool.settings.search import Indexing
from embedtool.settings.tokens import Filters

KIND = Kind(
    "plsa",
    "Topic model · probabilistic latent semantic analysis",
    "embedtool.models.plsa.fitted:PlsaModel",
    Training(
        PlsaSettings,
        "embedtool.models.plsa.trainer:PlsaTrainer",
        groups=(Filters, Indexing, Checkpoints),
        summary="Train pLSA topics by tempered EM.",
        example="corpus.counts --topics 50",
    ),
    method="probabilistic latent semantic analysis (Hofmann 1999)",
    references=("Hofmann, T. (1999). Probabilistic latent semantic indexing. Proceedings of SIGIR, 50-57.",),
)
