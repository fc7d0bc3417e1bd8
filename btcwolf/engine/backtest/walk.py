"""Fitting a model on what is known at an origin, and walking forward through the test."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.features import Design
from btcwolf.engine.decompose.windows import whole_batch
from btcwolf.engine.forecasts import REFIT, known_at
from btcwolf.engine.methods import Method
from btcwolf.engine.models import Predictor
from btcwolf.engine.search.spaces import Params
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers

DRIFT_EVIDENCE = 3.0  # standard errors
# In standard deviations. After a freak day, a smooth model would otherwise extrapolate wildly.
INPUT_CAP, FORECAST_CAP = 8.0, 3.0


def fit(design: Design, model: Method, settings: Settings, origin: int, count: int) -> Predictor:
    """Learn from the latest rows that are known at `origin`, to predict `count` from it on."""
    row, horizon = origin - design.first, design.target.horizon
    known = known_at(row, horizon, settings.train_rows)
    x, y = design.x[known], design.y[known]
    mean, spread = x.mean(axis=0), x.std(axis=0)
    spread[spread <= 1e-9 * spread.max()] = np.inf  # a constant column says nothing
    cap, reach = (np.inf, np.inf) if design.levels else (INPUT_CAP, FORECAST_CAP)
    centre, unit = y.mean(), y.std() or 1.0
    offset = centre if design.levels else _evident_drift(y, horizon) * design.target.drifts

    def standard(rows: Floats) -> Floats:
        return np.asarray(((rows - mean) / spread).clip(-cap, cap))

    query = standard(whole_batch(design.x, row, count))
    predict = model.code().prepare(standard(x), (y - centre) / unit, query, settings.seed)
    return lambda params: np.asarray(predict(params).clip(-reach, reach) * unit + offset)


def _evident_drift(steps: Floats, horizon: int) -> float:
    """The mean step, as far as it stands out from chance.

    Most prices' mean step is noise; without it the smoothest model is the naive forecast.
    """
    mean, independent = float(steps.mean()), len(steps) / horizon
    doubt = DRIFT_EVIDENCE**2 * float(steps.var()) / independent
    return mean - doubt / mean if mean * mean > doubt else 0.0


def walk_forward(
    design: Design, model: Method, params: Params, settings: Settings, workers: Workers
) -> Floats:
    """Predictions for every row from the test's first origin on."""
    start, stop = design.target.test - 1, design.first + len(design.x)

    def block(origin: int) -> Floats:
        return fit(design, model, settings, origin, REFIT)(params)

    return np.concatenate(workers.map(block, range(start, stop, REFIT)))[: stop - start]
