"""What a model keeps for search, and how far search trusts the model."""

from dataclasses import dataclass

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Indexing(Settings):
    """Whether a model of documents gets its index/."""

    no_index: bool = setting(False, "Leave out the index of words, so that search has only the model.", bool)


LATENT_WEIGHT = 0.5  # for every kind of model; with more, the model would lead and not BM25
