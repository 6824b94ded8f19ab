"""GloVe's settings."""

from dataclasses import dataclass

from embedtool.models.kind import ModelSettings, dimensions_setting
from embedtool.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class GloveSettings(ModelSettings):
    matrix: str = "cooccurrence"
    dim: int = dimensions_setting()
    iterations: int | None = setting(
        None, "Passes over the co-occurrences.  [default: 15; up to 50 for a small corpus]", int, min=1
    )
    x_max: float = setting(10.0, "Counts from here up have full weight.", float, min=0, min_open=True)
    power: float = setting(0.75, "The exponent of the weighting function.", float, min=0, max=4)
    learning_rate: float = setting(0.25, "The largest step size; it falls to 0.", float, min=0, min_open=True)
    weight_decay: float = setting(0.02, "The penalty on the vectors' squared length.", float, min=0, max=1)
