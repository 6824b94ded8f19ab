"""The constants of GloVe's cost, from the settings and from how large the counts are."""

import math

import numpy as np

from embedtool.models.glove.kernels import Objective
from embedtool.models.glove.settings import GloveSettings
from embedtool.models.tiling import Tiling

_SAMPLE = 2**16  # entries of the first row block, which has common and rare words alike
_FEWEST_SAMPLED = 2**20  # entries; a smaller matrix trains in a moment, so sampling would only add noise
_FAINT_QUANTILE, _HIGH_QUANTILE = 0.02, 0.95  # in place of the extremes, which one odd count would set
_STANDARD_ERRORS = 10  # many, since cells are drawn in runs and not one by one
_EMPTY_SHARE = 0.25  # of a faint count: the most that an empty cell is taken to hide


class CountScale:
    """Counts depend on --window, and imported ones may be in any unit, so the cost's constants follow the data."""

    def __init__(self, tiling: Tiling, row_sums: np.ndarray, settings: GloveSettings) -> None:
        sample = tiling.counts[0, : min(tiling.offsets[0, -1], _SAMPLE)].astype(float)
        faint, high = np.quantile(sample, [_FAINT_QUANTILE, _HIGH_QUANTILE])
        whole = min(1.0, high, settings.x_max)  # one meeting of adjacent words, unless nearly every count is less
        # From this count up, a cell is visited in every epoch. A fainter one is visited in proportion to its f.
        self.sure_count = 0.0 if settings.every_count or tiling.load < _FEWEST_SAMPLED else whole
        self.objective = Objective(
            log_x_max=np.float32(math.log(settings.x_max)),
            power=np.float32(settings.power),
            decay=np.float32(settings.weight_decay),
            least_weight=np.float32((self.sure_count / settings.x_max) ** settings.power),
            empty_draws=np.float32(settings.empty_cells * np.mean(np.minimum(sample / whole, 1) ** settings.power)),
            empty_weight=np.float32((whole / settings.x_max) ** settings.power),
            log_empty=np.float32(math.log(_EMPTY_SHARE * faint)),
        )
        # How far, relatively, the luck of drawing empty cells can move an epoch's cost. It matters in tiny matrices.
        empty_share = 1 - tiling.load / len(row_sums) ** 2 if settings.empty_cells else 0
        self.cost_noise = _STANDARD_ERRORS * math.sqrt(empty_share / tiling.load)
        # Vectors and biases that are all near zero cannot cost more than this.
        largest_error = 1 + max(abs(math.log(row_sums.max())), abs(float(self.objective.log_empty)))
        self.untrained_cost = (1 + settings.empty_cells) * largest_error**2 / 2
