"""What the settings of pLSA and LDA share."""

from dataclasses import dataclass

from embedtool.models.kind import ModelSettings
from embedtool.settings.base import setting
from embedtool.settings.limits import MAX_TOPICS


@dataclass(frozen=True, kw_only=True)
class TopicSettings(ModelSettings):
    size_option = "topics"

    topics: int = setting(20, "Number of topics.", int, min=1, max=MAX_TOPICS)
    start: str = setting(
        "clusters", "What the topics grow from: clusters of similar documents, or chance.", ("clusters", "random")
    )
