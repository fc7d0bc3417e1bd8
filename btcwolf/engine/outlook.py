"""The next bar: a forecast from one system or several, its intervals, and their past record."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from btcwolf.engine.bars import Scale
from btcwolf.engine.intervals import LEVELS, Spread, coverage
from btcwolf.engine.results import SystemResult
from btcwolf.engine.scores import Scoreboard
from btcwolf.engine.study import Study
from btcwolf.engine.systems import System


@dataclass(frozen=True, eq=False)
class Outlook:
    """`rmse_ratio`, `dm_p` and `coverage` (percent, by level) are over the test bars.

    What `weights` leave of 1 goes to the naive forecast.
    """

    weights: dict[System, float]
    forecast: float
    intervals: dict[int, tuple[float, float]]
    rmse_ratio: float
    dm_p: float
    coverage: dict[int, float]
    spread: Spread
    scale: Scale

    def chance_above(self, price: float) -> float:
        """From 0 to 1."""
        return self.spread.chance_above(float(self.scale.level(np.array(price))))


def outlook(study: Study, results: Sequence[SystemResult], board: Scoreboard) -> Outlook:
    combined, weights = study.combine(results)
    scale, spread = study.scale, study.spread(combined.path)
    bands = {level: scale.price(np.array(spread.bounds(level))) for level in LEVELS}
    return Outlook(
        weights={r.system: weight for r, weight in zip(results, weights.tolist(), strict=True)},
        forecast=combined.next_forecast,
        intervals={level: (float(lo[-1]), float(hi[-1])) for level, (lo, hi) in bands.items()},
        rmse_ratio=board.ratio(combined.forecast),
        dm_p=board.compare(combined.forecast, board.previous).p,
        coverage={n: coverage(board.actual, lo[:-1], hi[:-1]) for n, (lo, hi) in bands.items()},
        spread=spread,
        scale=scale,
    )
