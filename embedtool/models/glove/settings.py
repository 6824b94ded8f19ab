"""GloVe's settings."""

from dataclasses import dataclass

from embedtool.models.kind import dimensions_setting
from embedtool.models.spelling.settings import SpellingSettings
from embedtool.settings.base import setting


@dataclass(frozen=True, kw_only=True)
class GloveSettings(SpellingSettings):
    matrix: str = "cooccurrence"
    dim: int = dimensions_setting()
    iterations: int | None = setting(
        None, "Passes over the co-occurrences.  [default: 12; up to 50 for a small corpus]", int, min=1
    )
    x_max: float = setting(10.0, "Counts from here up have full weight.", float, min=0, min_open=True)
    power: float = setting(0.75, "The exponent of the weighting function.", float, min=0, max=4)
    learning_rate: float = setting(0.25, "The largest step size; it falls to 0.", float, min=0, min_open=True)
    weight_decay: float = setting(0.02, "The penalty on the vectors' squared length.", float, min=0, max=1)
    empty_cells: float = setting(
        1.0, "How many pairs of words that never meet are pushed apart; 0 for none.", float, min=0, max=16
    )
    every_count: bool = setting(False, "Visit every count in each epoch, and not a sample of those below 1.", bool)
