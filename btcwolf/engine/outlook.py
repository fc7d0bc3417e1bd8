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
    """`rmse_ratio`, `dm_p` and `coverage` (percent, by level) are over the test bars."""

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
        if self.scale is Scale.LOG and price <= 0:
            return 1.0
        return self.spread.chance_above(float(self.scale.level(np.array(price))))


def outlook(study: Study, results: Sequence[SystemResult], board: Scoreboard) -> Outlook:
    """Systems are weighted by the inverse of their squared error on the validation bars alone."""
    split, scale = study.split, study.scale
    held = study.bars.close[split.validation : split.test]
    errors = np.array([np.mean((result.validation - held) ** 2) for result in results])
    weights = 1 / errors if errors.all() else 1.0 * (errors == 0)
    weights /= weights.sum()
    paths = [np.r_[result.validation, result.forecast, result.next_forecast] for result in results]
    combined = np.sum(weights[:, None] * paths, axis=0)
    tested, spread = combined[len(held) : -1], study.spread(combined)
    bands = {level: scale.price(np.array(spread.bounds(level))) for level in LEVELS}
    return Outlook(
        weights={r.system: weight for r, weight in zip(results, weights.tolist(), strict=True)},
        forecast=float(combined[-1]),
        intervals={level: (float(lo[-1]), float(hi[-1])) for level, (lo, hi) in bands.items()},
        rmse_ratio=board.ratio(tested),
        dm_p=board.compare(tested, board.previous).p,
        coverage={n: coverage(board.actual, lo[:-1], hi[:-1]) for n, (lo, hi) in bands.items()},
        spread=spread,
        scale=scale,
    )
