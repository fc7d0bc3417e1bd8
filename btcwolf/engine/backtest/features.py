"""The alignment of inputs and targets: the one place that decides what a forecast may see.

causal    from a decomposition of the window that ends at the origin
whole     the same features, read at the origin off one decomposition of every bar (look-ahead)
same-day  a value from its own bar's modes, which sum to it (look-ahead)
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.decompose.windows import hindsight, rolling
from btcwolf.engine.methods import CONTROL, Method
from btcwolf.engine.settings import CAUSAL, SAME_DAY, Settings
from btcwolf.engine.workers import Workers

STEPS = 2  # of each component
MODE_STEPS = 4  # for a model that sees one component alone
BENDS = np.array([3, 5])  # spans of the second differences, which show a cycle's phase


class Part(NamedTuple):
    """What one model learns. `y` ends where outcomes are no longer known."""

    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Design:
    """Row i is for origin `first + i`. `y` is what the target's base misses.

    Predictions for the `parts`, and `lead`, add up to it. With `levels`, inputs and `y` are the
    values themselves.
    """

    target: Target
    first: int
    y: Floats
    parts: list[Part]
    lead: Floats
    levels: bool = False

    def forecast(self, predicted: Floats) -> Floats:
        """The values that predictions for the last rows stand for."""
        scale, base = self.target.scale, self.target.base[-len(predicted) :]
        return predicted if self.levels else scale.price(scale.level(base) + predicted)

    def misfit(self, rows: slice, predicted: Floats | None = None) -> float:
        """Of the predictions or, with none, of the target's base."""
        if self.levels:
            guess = self.target.base[self.first :][rows] if predicted is None else predicted
            return float(np.linalg.norm(self.y[rows] - guess))
        return self.target.misfit(self.y[rows] - (0 if predicted is None else predicted))


def design(
    target: Target, first: int, decomp: Method, settings: Settings, workers: Workers
) -> Design:
    later, count = first + target.horizon, len(target.bars) - first
    if settings.protocol == SAME_DAY:
        x, y = features(target.values, later, decomp, settings, workers), target.values[later:]
        return Design(target, first, y, [Part(x, y)], np.zeros(len(x)), levels=True)
    values, base = (target.scale.level(each) for each in (target.values, target.base))
    y = values[later:] - base[first : -target.horizon]
    if settings.per_mode and decomp != CONTROL:
        ends = _ends(values, first, decomp, settings, workers, max(MODE_STEPS, target.horizon) + 1)
        return Design(target, first, y, _by_mode(ends, target.horizon), (values - base)[first:])
    x = features(target.signal, first, decomp, settings, workers)
    return Design(target, first, y, [Part(x, y)], np.zeros(count))


def _by_mode(ends: Floats, horizon: int) -> list[Part]:
    """Each component's move, from its own last steps and, but for the trend, its value.

    A move is read off the window in which it ends, where the components' moves sum to the series'.
    """
    moves = ends[horizon:, :, -1] - ends[horizon:, :, -1 - horizon]
    inputs = np.dstack([np.diff(ends[:, :, -1 - MODE_STEPS :]), ends[:, :, -1]]).swapaxes(0, 1)
    return [Part(x if k else x[:, :-1], moves[:, k]) for k, x in enumerate(inputs)]


def _ends(
    series: Floats, first: int, decomp: Method, settings: Settings, workers: Workers, last: int
) -> Floats:
    """The latest values of each component, as seen at each bar: (bars, components, last)."""
    if settings.protocol == CAUSAL:
        return rolling(series[first + 1 - settings.window :], decomp, settings, workers, last)
    modes = hindsight(series, decomp, settings)
    return sliding_window_view(modes, last, axis=1).swapaxes(0, 1)[first + 1 - last :]


def features(
    series: Floats, first: int, decomp: Method, settings: Settings, workers: Workers
) -> Floats:
    """What the protocol reads at each bar from `first`: (bars, features).

    They are the last steps of each component, the value of each component but the trend, and
    the series' own last steps and bends, which trees and neighbours could not add up themselves.
    """
    if settings.protocol == SAME_DAY:
        modes = series[None] if decomp == CONTROL else hindsight(series, decomp, settings)
        return modes.T[first:]
    bars = np.arange(first, len(series))[:, None]
    lags = np.arange(_own_steps(decomp, settings))[::-1]
    steps = series[bars - lags] - series[bars - lags - 1]
    bends = series[bars] - 2 * series[bars - BENDS] + series[bars - 2 * BENDS]
    if decomp == CONTROL:
        return np.hstack([steps, bends])
    ends = _ends(series, first, decomp, settings, workers, STEPS + 1)
    return np.hstack([np.diff(ends).reshape(len(ends), -1), ends[:, 1:, -1], steps, bends])


def feature_names(decomp: Method, settings: Settings) -> list[str]:
    components = [*(f"mode{k + 1}" for k in range(settings.modes)), "remainder"]
    if settings.protocol == SAME_DAY:
        return ["price"] if decomp == CONTROL else components
    own = [f"price_step{lag}" for lag in reversed(range(_own_steps(decomp, settings)))]
    own += [f"price_bend{span}" for span in BENDS]
    if decomp == CONTROL:
        return own
    steps = [f"{name}_step{lag}" for name in components for lag in reversed(range(STEPS))]
    return [*steps, *(f"{name}_value" for name in components[1:]), *own]


def _own_steps(decomp: Method, settings: Settings) -> int:
    """The control gets as many steps of the series as the others get of its components."""
    return STEPS * (settings.modes + 1) if decomp == CONTROL else STEPS
