"""Fitting a model on what is known at an origin, and walking forward through the test."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.features import Design, Part
from btcwolf.engine.decompose.windows import whole_batch
from btcwolf.engine.forecasts import REFIT, known_at
from btcwolf.engine.methods import Method
from btcwolf.engine.models import Predictor
from btcwolf.engine.search.spaces import Params
from btcwolf.engine.settings import SAME_DAY, Settings
from btcwolf.engine.workers import Workers

DRIFT_EVIDENCE = 3.0  # standard errors
# In standard deviations. After a freak day, a smooth model would otherwise extrapolate wildly.
INPUT_CAP, FORECAST_CAP = 8.0, 3.0


def fit(design: Design, model: Method, settings: Settings, origin: int, count: int) -> Predictor:
    """Learn from the latest rows that are known at `origin`, to predict `count` from it on."""
    row, horizon = origin - design.first, design.target.horizon
    known = known_at(row, horizon, settings.train_rows)
    y = design.y[known]
    offset = y.mean() if design.levels else _evident_drift(y, horizon) * design.target.drifts
    lead = whole_batch(design.lead, row, count) - design.lead[known].mean()
    predictors = [
        _fit_part(Part(x[known], y[known]), whole_batch(x, row, count), model, settings)
        for x, y in design.parts
        if len(design.parts) == 1 or y[known].any()  # an additive method leaves no remainder
    ]
    return lambda params: sum(predict(params) for predict in predictors) + (offset + lead)


def _fit_part(known: Part, query: Floats, model: Method, settings: Settings) -> Predictor:
    """Predicts how far outcomes lie from their mean."""
    x, y = known
    mean, spread = x.mean(axis=0), x.std(axis=0)
    spread[spread <= 1e-9 * spread.max()] = np.inf  # a constant column says nothing
    cap, reach = (np.inf, np.inf) if settings.protocol == SAME_DAY else (INPUT_CAP, FORECAST_CAP)
    unit = y.std() or 1.0

    def standard(rows: Floats) -> Floats:
        return np.asarray(((rows - mean) / spread).clip(-cap, cap))

    predict = model.code().prepare(
        standard(x), (y - y.mean()) / unit, standard(query), settings.seed
    )
    return lambda params: np.asarray(predict(params).clip(-reach, reach) * unit)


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
    start, stop = design.target.test - 1, design.first + len(design.lead)

    def block(origin: int) -> Floats:
        return fit(design, model, settings, origin, REFIT)(params)

    return np.concatenate(workers.map(block, range(start, stop, REFIT)))[: stop - start]
