"""GloVe: word vectors fitted to the logarithms of co-occurrence counts."""

from embedtool.models.glove.settings import GloveSettings
from embedtool.models.kind import Kind, Training
from embedtool.settings.running import Checkpoints

KIND = Kind(
    "glove",
    "GloVe word vectors",
    "embedtool.models.glove.fitted:GloveModel",
    Training(
        GloveSettings,
        "embedtool.models.glove.trainer:GloveTrainer",
        groups=(Checkpoints,),
        summary="Train GloVe word vectors.",
        example="corpus.txt --dim 300",
    ),
    method="GloVe (Pennington, Socher and Manning 2014)",
    references=(
        "Pennington, J., Socher, R. and Manning, C. D. (2014). GloVe: global vectors for word representation. "
        "Proceedings of EMNLP, 1532-1543.",
    ),
)
