"""The forecast from the last bar, its intervals, and their record."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.backtest.combination import combine
from btcwolf.engine.bars import Scale
from btcwolf.engine.evaluate.scoreboard import Scoreboard
from btcwolf.engine.evaluate.scores import coverage
from btcwolf.engine.methods import System
from btcwolf.engine.risk.distribution import LEVELS, ErrorDistribution


@dataclass(frozen=True, eq=False)
class Prediction:
    """`rmse_ratio`, `dm_p` and `coverage` (percent, by level) are over the test bars.

    What `weights` leave of 1 goes to the naive forecast.
    """

    weights: dict[System, float]
    forecast: float
    intervals: dict[int, tuple[float, float]]
    rmse_ratio: float
    dm_p: float
    coverage: dict[int, float]
    distribution: ErrorDistribution
    scale: Scale

    @classmethod
    def of(cls, board: Scoreboard) -> "Prediction":
        target = board.target
        combined, weights = combine(target, [*board.systems.values()])
        distribution = target.distribution(combined)
        bands = {level: target.bounds(combined, distribution, level) for level in LEVELS}
        actual, tested = board.actual, slice(len(board.actual))
        return cls(
            weights=dict(zip(board.systems, weights.tolist(), strict=True)),
            forecast=float(combined.points[-1]),
            intervals={n: (float(lo[-1]), float(hi[-1])) for n, (lo, hi) in bands.items()},
            rmse_ratio=board.ratio(combined),
            dm_p=board.compare(combined, target.naive).p,
            coverage={n: coverage(actual, lo[tested], hi[tested]) for n, (lo, hi) in bands.items()},
            distribution=distribution,
            scale=target.scale,
        )

    def chance_above(self, price: float) -> float:
        """From 0 to 1."""
        return self.distribution.chance_above(float(self.scale.level(np.array(price))))
