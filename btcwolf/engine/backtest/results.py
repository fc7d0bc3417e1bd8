"""What a system leaves behind."""

from dataclasses import dataclass

from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import System
from btcwolf.engine.search.gwo import Snapshot
from btcwolf.engine.search.spaces import Params, Space


@dataclass(frozen=True, eq=False)
class SystemResult:
    system: System
    params: Params
    forecasts: Forecasts  # from the first validation origin on
    space: Space  # what the axes of the hunt's unit cube mean
    hunt: tuple[Snapshot, ...]  # fitness is the validation error over that of the target's base
    seconds: float

    @property
    def validation_ratio(self) -> float:
        return float(self.hunt[-1].leader_fitness[0]) if self.hunt else float("nan")
