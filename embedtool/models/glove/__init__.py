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
)
