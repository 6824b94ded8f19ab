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
    method="latent Dirichlet allocation (Blei, Ng and Jordan 2003), fitted by collapsed Gibbs sampling "
    "(Griffiths and Steyvers 2004)",
    references=(
        "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet allocation. "
        "Journal of Machine Learning Research 3, 993-1022.",
        "Griffiths, T. L. and Steyvers, M. (2004). Finding scientific topics. PNAS 101 (suppl. 1), 5228-5235.",
    ),
)
