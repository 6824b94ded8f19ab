"""pLSA's settings."""

from dataclasses import dataclass

from embedtool.models.kind import matrix_setting
from embedtool.models.topics.settings import TopicSettings
from embedtool.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class PlsaSettings(TopicSettings):
    matrix: str = matrix_setting()
    iterations: int = setting(200, "The most EM iterations.", int, min=1)
    tolerance: float = setting(
        1e-4, "Stop when an iteration gains less than this per token; 0 runs them all.", float, min=0
    )
    tempering: float | None = setting(
        None,
        "The exponent of tempered EM; 1 is plain EM.  [default: by the matrix's size]",
        float,
        min=0.5,
        max=1,
    )
