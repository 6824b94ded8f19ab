"""The option that both models of words have."""

from dataclasses import dataclass

from embedtool.models.kind import ModelSettings
from embedtool.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class SpellingSettings(ModelSettings):
    no_spelling: bool = setting(
        False, "From co-occurrences, make no vectors from spelling for rare or new words.", bool
    )
