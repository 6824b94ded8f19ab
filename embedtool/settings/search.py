"""What a model keeps for search."""

from dataclasses import dataclass

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Indexing(Settings):
    """Whether a model of documents gets its index/."""

    no_index: bool = setting(False, "Leave out the word-document matrix that search mixes in.", bool)
