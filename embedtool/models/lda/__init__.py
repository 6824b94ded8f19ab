"""Latent Dirichlet allocation: topics fitted by Gibbs sampling."""

from embedtool.models.kind import Kind, Training
from embedtool.models.lda.settings import LdaSettings
from embedtool.settings.running import Checkpoints
from embedtool.settings.search import Indexing
from embedtool.settings.tokens import Filters

KIND = Kind(
    "lda",
    "Topic model · latent Dirichlet allocation",
    "embedtool.models.lda.fitted:LdaModel",
    Training(
        LdaSettings,
        "embedtool.models.lda.trainer:LdaTrainer",
        groups=(Filters, Indexing, Checkpoints),
        summary="Train LDA topics by Gibbs sampling.",
        example="corpus.counts --topics 50",
    ),
)
