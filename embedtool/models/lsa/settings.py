"""LSA's settings."""

from dataclasses import dataclass

from embedtool.models.kind import dimensions_setting, matrix_setting
from embedtool.models.spelling.settings import SpellingSettings
from embedtool.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class LsaSettings(SpellingSettings):
    dim: int = dimensions_setting()
    matrix: str = matrix_setting()
    weighting: str | None = setting(
        None,
        "How counts are weighted.  [default: log-entropy; ppmi for co-occurrences]",
        ("count", "tfidf", "log-entropy", "ppmi"),
    )
    singular_power: float | None = setting(
        None, "Word vectors are T S^power.  [default: 0.5; 0 for co-occurrences]", float, min=0, max=2
    )

    @property
    def chosen_weighting(self) -> str:
        return self.weighting or ("log-entropy" if self.matrix == "documents" else "ppmi")

    @property
    def chosen_power(self) -> float:
        if self.singular_power is None:
            return 0.5 if self.matrix == "documents" else 0.0
        return self.singular_power
