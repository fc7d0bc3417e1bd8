"""Textbook forecasts. A system that only matches one of them has found nothing new."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.targets import Target, Volatility
from btcwolf.engine.forecasts import REFIT, Forecasts, known_at
from btcwolf.engine.risk.averages import average, before
from btcwolf.engine.risk.garch import Garch
from btcwolf.engine.risk.variance import mean_variance
from btcwolf.engine.risk.volatility import RISKMETRICS

MEMORY = 1500  # the latest known outcomes that a fit uses
MOST_LAGS = 30
LONGEST_SEASON = 400
SEASONAL_DIP = 0.6


def baselines(target: Target) -> dict[str, Forecasts]:
    """By name, for the origins from the test's first on."""
    if isinstance(target, Volatility):
        variances = {"ewma": _ewma(target), "garch": _garch(target), "har": _har(target)}
        return {
            name: target.with_band(target.forecasts(target.as_volatility(found)))
            for name, found in variances.items()
        }
    methods: dict[str, Callable[[Target], Floats]] = {"drift": _drift, "ar": _autoregression}
    if period := season_of(target.parts[0].signal[: target.test]):
        methods["seasonal"] = lambda part: _seasonal(part, period)
    return {
        name: target.joined(
            [
                part.with_band(part.forecasts(part.scale.price(method(part))))
                for part in target.parts
            ]
        )
        for name, method in methods.items()
    }


def _blocks(target: Target) -> Iterator[slice]:
    """The origins that each fit serves."""
    starts = range(target.test - 1, len(target.bars), REFIT)
    return (slice(start, start + REFIT) for start in starts)


def _drift(target: Target) -> Floats:
    levels, origins = target.signal, np.arange(target.test - 1, len(target.bars))
    back = np.minimum(origins, MEMORY)
    return levels[origins] + target.horizon * (levels[origins] - levels[origins - back]) / back


def _autoregression(target: Target) -> Floats:
    """The move over the horizon, by least squares on the latest steps and perhaps the level."""
    levels, horizon = target.signal, target.horizon
    most = min(MOST_LAGS, target.test // 10)
    steps = np.append(np.zeros(most), np.diff(levels))
    x = np.column_stack([np.ones(len(levels)), levels, sliding_window_view(steps, most)[:, ::-1]])
    found = []
    for block in _blocks(target):
        rows = known_at(block.start, 1, MEMORY, most)
        inputs = x[rows.start : block.stop].copy()
        inputs[:, 1] -= levels[block.start]
        chosen = _best_inputs(inputs[: rows.stop - rows.start], steps[most:][rows])
        known = slice(rows.start, known_at(block.start, horizon, MEMORY).stop)
        moves = levels[horizon:][known] - levels[known]
        weights = _least_squares(inputs[: len(moves), chosen], moves)
        asked = inputs[block.start - rows.start :, chosen]
        found.append(levels[block] + (asked * weights).sum(axis=1))
    return np.concatenate(found)


def _best_inputs(x: Floats, y: Floats) -> list[int]:
    """By Schwarz's criterion. The level counts double: on a random walk it seems to matter."""
    both = np.column_stack([x, y])
    both /= np.abs(both).max(axis=0).clip(1e-300)
    products = both.T @ both + 1e-9 * np.eye(both.shape[1])
    choices = []
    for first in ([0], [0, 1]):
        order = [*first, *range(2, both.shape[1])]
        # The factor's last row holds what each further input explains of y.
        explained = np.linalg.cholesky(products[np.ix_(order, order)])[-1] ** 2
        left = np.cumsum(explained[::-1])[::-1][len(first) :]
        costs = len(y) * np.log(left) + np.log(len(y)) * (np.arange(len(left)) + 2 * len(first))
        choices.append((costs.min(), order[: len(first) + int(costs.argmin())]))
    return min(choices)[1]


def _least_squares(x: Floats, y: Floats) -> Floats:
    units = np.abs(x).max(axis=0).clip(1e-300)
    x = x / units
    return np.asarray(np.linalg.lstsq(x.T @ x, x.T @ y, rcond=1e-12)[0] / units)


def season_of(levels: Floats) -> int | None:
    """The shortest lag at which values are far more alike than at shorter ones, twice over."""
    levels = levels[-2 * MEMORY :]
    lags = np.arange(1, 2 * min(LONGEST_SEASON, len(levels) // 5) + 1)
    unlike = np.array([np.var(levels[lag:] - levels[:-lag]) for lag in lags])
    dips = [
        lag
        for lag in range(2, len(lags) // 2 + 1)
        if unlike[lag - 1] < SEASONAL_DIP * unlike[:lag].max()
        and unlike[2 * lag - 1] < SEASONAL_DIP * unlike[lag : 2 * lag].max()
    ]
    best = min((unlike[lag - 1] for lag in dips), default=0)
    return next((lag for lag in dips if unlike[lag - 1] <= 1.1 * best), None)


def _seasonal(target: Target, period: int) -> Floats:
    back = -target.horizon % period
    return target.signal[target.test - 1 - back : len(target.bars) - back]


def _ewma(target: Volatility) -> Floats:
    return average(target.variance, RISKMETRICS)[target.test - 1 :]


def _har(target: Volatility) -> Floats:
    """Corsi's regression on the bar, the week and the month, in logs, with Duan's smearing."""
    weekdays = (target.bars.times[: target.test].astype("datetime64[D]").astype(int) + 3) % 7
    spans = (1, 7, 30) if np.mean(weekdays > 4) > 0.2 else (1, 5, 22)
    means = [np.log(mean_variance(target.variance, span)) for span in spans]
    x, horizon = np.column_stack([np.ones(len(target.bars)), *means]), target.horizon
    y, found = np.log(mean_variance(target.variance, horizon))[horizon:], []
    for block in _blocks(target):
        rows = known_at(block.start, horizon, MEMORY, spans[-1])
        weights = np.linalg.lstsq(x[rows], y[rows])[0]
        smearing = np.exp(y[rows] - x[rows] @ weights).mean()
        found.append(smearing * np.exp((x[block] * weights).sum(axis=1)))
    return np.concatenate(found)


def _garch(target: Volatility) -> Floats:
    """Rescaled from the variance of closes to that of whole bars."""
    levels = target.price_scale.level(target.bars.close)
    steps, model, found = levels - before(levels), None, []
    for block in _blocks(target):
        rows = known_at(block.start, 0, MEMORY, 1)
        model, count = Garch.fit(steps[rows], model), rows.stop - rows.start
        variances = model.variances(steps[rows.start : block.stop])
        rescaled = target.variance[rows].mean() / variances[:count].mean()
        found.append(rescaled * model.mean_ahead(variances[count:], target.horizon))
    return np.concatenate(found)
