"""Why a forecast may look better than it is."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.bars import Scale
from btcwolf.engine.evaluate.scoreboard import Scoreboard
from btcwolf.engine.evaluate.scores import Scores
from btcwolf.engine.evaluate.significance import diebold_mariano, mean_test
from btcwolf.engine.forecasts import Forecasts

FOLLOWS, KNOWS = 0.8, 0.15  # correlations: with the last value, and between the moves
BEYOND_DOUBT = 0.01
MOST_LAGS, EARLIER_ROWS = 40, 1500


@dataclass(frozen=True)
class LaggedCopy:
    """Correlations: of the forecast with the last value and with the outcome, and of the moves."""

    name: ClassVar[str] = "lagged-copy"
    with_last: float
    with_actual: float
    of_moves: float


@dataclass(frozen=True)
class TooGood:
    """Errors over naive's: the forecaster's, and the least that the series' own past allows."""

    name: ClassVar[str] = "too-good"
    ratio: float
    supported: float


Finding = LaggedCopy | TooGood


def diagnose(board: Scoreboard, forecasts: Forecasts, scores: Scores) -> list[Finding]:
    tested = board.target.tested(forecasts)
    found = _too_good(board, tested) or (not scores.beats_naive and _lagged_copy(board, tested))
    return [found] if found else []


def on_another_scale(target: Target, forecasts: Forecasts) -> bool:
    """Out by orders of magnitude, or far off yet close once it is stretched and shifted."""
    points, actual = forecasts.points, target.actual(forecasts)
    if target.scale is Scale.LOG:
        if not 1 / 20 < np.median(points / actual) < 20:
            return True
    elif np.median(np.abs(points - actual)) > 20 * target.values.std() > 0:
        return True
    naive = _size(target.values[forecasts.origins] - actual)
    refitted = actual.std() * np.sqrt(1 - _correlation(points, actual) ** 2)
    return bool(_size(points - actual) > 10 * naive and refitted < min(3 * naive, actual.std() / 2))


def _lagged_copy(board: Scoreboard, tested: Forecasts) -> LaggedCopy | None:
    points, actual, last = tested.points, board.actual, board.previous
    called, moves = points - last, actual - last
    found = LaggedCopy(*map(_correlation, (points, points, called), (last, actual, moves)))
    products = (called - called.mean()) * (moves - moves.mean())
    evident = mean_test(products / (_size(products) or 1), board.target.overlap).p < BEYOND_DOUBT
    return found if found.with_last > FOLLOWS and not (evident and found.of_moves > KNOWS) else None


def _too_good(board: Scoreboard, tested: Forecasts) -> TooGood | None:
    target, lags = board.target, min(MOST_LAGS, len(board.target.bars) // 8)
    tested = tested[tested.origins >= lags]
    if not len(tested.origins):
        return None
    rivals = [each.at(tested.origins).points for each in board.references.values()]
    own, naive, *others = (_errors(target, tested, points) for points in (tested.points, *rivals))
    best = min(naive, *others, _fitted_errors(target, tested.origins, lags), key=_size)
    if not _size(best) > 0.02 * _size(naive):  # a series without noise can be known exactly
        return None
    found = TooGood(_size(own) / _size(naive), _size(best) / _size(naive))
    unexplained = found.supported**2 - found.ratio**2
    far = found.ratio < found.supported * (0.9 if unexplained > 0.15 else 0.25)
    return found if far and _is_sure(own, best, target.overlap) else None


def _is_sure(own: Floats, best: Floats, overlap: int) -> bool:
    """Absolute errors, as a few large moves would hide even a perfect forecast in the squares."""
    return diebold_mariano(np.abs(own), np.abs(best), overlap).p < BEYOND_DOUBT


def _errors(target: Target, tested: Forecasts, points: Floats) -> Floats:
    level, actual = target.scale.level, target.actual(tested)
    return level(points.clip(actual / 100) if target.scale is Scale.LOG else points) - level(actual)


def _fitted_errors(target: Target, origins: Ints, lags: int) -> Floats:
    """Of an autoregression that has seen the test, so that it is generous to the forecaster."""
    first, signal = max(lags, target.test - EARLIER_ROWS), target.signal
    pasts = sliding_window_view(signal[: -target.horizon], lags + 1)[first - lags :]
    x = np.column_stack([np.ones(len(pasts)), pasts[:, -1] - signal.mean(), np.diff(pasts)])
    y = target.scale.level(target.values)[first + target.horizon :] - pasts[:, -1]
    errors = x @ np.linalg.lstsq(x, y)[0] - y
    return np.asarray(errors[origins - first] * np.sqrt(len(y) / max(len(y) - x.shape[1], 1)))


def _size(values: Floats) -> float:
    return float(np.sqrt(np.sum(values**2) / max(len(values), 1)))


def _correlation(one: Floats, other: Floats) -> float:
    """0 where either never varies."""
    one, other = one - one.mean(), other - other.mean()
    return float(np.clip(np.mean(one * other) / (_size(one) * _size(other) or np.inf), -1, 1))
