"""What a system leaves behind."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.gwo import Snapshot
from btcwolf.engine.models.space import Params, Space
from btcwolf.engine.systems import System


@dataclass(frozen=True, eq=False)
class Forecasts:
    """Prices, whoever forecast them. What look-ahead cannot give (bounds, the next bar) is NaN."""

    validation: Floats  # of the bars just before the test
    forecast: Floats  # one for each test bar
    lo90: Floats
    hi90: Floats
    next_forecast: float  # for the bar after the last

    @property
    def path(self) -> Floats:
        """Every forecast, from the first validation bar to the bar after the last."""
        return np.concatenate([self.validation, self.forecast, [self.next_forecast]])


@dataclass(frozen=True, eq=False)
class SystemResult(Forecasts):
    system: System
    params: Params
    space: Space  # what the axes of the hunt's unit cube mean
    hunt: tuple[Snapshot, ...]  # fitness is validation RMSE as a multiple of naive's
    seconds: float

    @property
    def validation_ratio(self) -> float:
        return float(self.hunt[-1].leader_fitness[0])
