"""The alignment of inputs and targets: the one place that decides what a forecast may see.

causal    bar t from a decomposition of the window that ends at t - 1
whole     the same features, read at t - 1 off one decomposition of every bar (look-ahead)
same-day  bar t's price from its own modes, which sum to it (look-ahead)
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Scale
from btcwolf.engine.crew import Crew
from btcwolf.engine.decompose import decompose, splitter
from btcwolf.engine.settings import CAUSAL, Settings
from btcwolf.engine.systems import CONTROL

STEPS = 2  # of each component
BENDS = np.array([3, 5])  # spans of the second differences, which show a cycle's phase
BATCH = 64  # windows decomposed at once

OnProgress = Callable[[float], None]


@dataclass(frozen=True, eq=False)
class Design:
    """Row i forecasts bar `first + i`, whose level on `scale` is `base[i] + y[i]`.

    `y` is NaN for the bar after the last. `naive` is what "no change" would predict for `y`.
    """

    first: int
    x: Floats
    y: Floats
    base: Floats
    naive: Floats
    scale: Scale
    levels: bool = False  # inputs and target are levels, not steps


def design(
    close: Floats,
    first: int,
    decomp: str,
    settings: Settings,
    crew: Crew,
    on_progress: OnProgress = lambda done: None,
) -> Design:
    """Rows for the bars from `first` on, and for the next bar too where that is possible."""
    if settings.protocol == "same-day":
        x = known_at(close, first, decomp, settings, crew, on_progress)
        y, before = close[first:], close[first - 1 : -1]
        return Design(first, x, y, np.zeros(len(y)), before, Scale.LINEAR, levels=True)
    scale = Scale.of(close)
    levels = scale.level(close)
    x = known_at(levels, first - 1, decomp, settings, crew, on_progress)
    base = levels[first - 1 :]
    return Design(first, x, np.diff(base, append=np.nan), base, np.zeros(len(x)), scale)


def known_at(
    series: Floats,
    first: int,
    decomp: str,
    settings: Settings,
    crew: Crew,
    on_progress: OnProgress = lambda done: None,
) -> Floats:
    """The features that the protocol reads at each bar from `first`: (bars, features).

    They are the last steps of each component, the value of each component but the trend, and
    the series' own last steps and bends, which trees and neighbours could not add up themselves.
    """
    if settings.protocol == "same-day":
        modes = series[None] if decomp == CONTROL else hindsight(series, decomp, settings)
        return modes.T[first:]
    bars = np.arange(first, len(series))[:, None]
    lags = np.arange(_own_steps(decomp, settings))[::-1]
    steps = series[bars - lags] - series[bars - lags - 1]
    bends = series[bars] - 2 * series[bars - BENDS] + series[bars - 2 * BENDS]
    if decomp == CONTROL:
        return np.hstack([steps, bends])
    if settings.protocol == CAUSAL:
        ends = rolling(series[first + 1 - settings.window :], decomp, settings, crew, on_progress)
    else:
        modes = hindsight(series, decomp, settings)
        ends = sliding_window_view(modes, STEPS + 1, axis=1).swapaxes(0, 1)[first - STEPS :]
    return np.hstack([np.diff(ends).reshape(len(ends), -1), ends[:, 1:, -1], steps, bends])


def feature_names(decomp: str, settings: Settings) -> list[str]:
    components = [*(f"mode{k + 1}" for k in range(settings.modes)), "remainder"]
    if settings.protocol == "same-day":
        return ["price"] if decomp == CONTROL else components
    own = [f"price_step{lag}" for lag in reversed(range(_own_steps(decomp, settings)))]
    own += [f"price_bend{span}" for span in BENDS]
    if decomp == CONTROL:
        return own
    steps = [f"{name}_step{lag}" for name in components for lag in reversed(range(STEPS))]
    return [*steps, *(f"{name}_value" for name in components[1:]), *own]


def _own_steps(decomp: str, settings: Settings) -> int:
    """The control gets as many steps of the series as the others get of its components."""
    return STEPS * (settings.modes + 1) if decomp == CONTROL else STEPS


def hindsight(series: Floats, decomp: str, settings: Settings) -> Floats:
    """One decomposition of the whole series: (modes + 1, bars)."""
    split = splitter(decomp, settings.backend)
    return np.asarray(decompose(series[None], split, settings.modes)[0])


def rolling(
    series: Floats,
    decomp: str,
    settings: Settings,
    crew: Crew,
    on_progress: OnProgress = lambda done: None,
) -> Floats:
    """The newest samples of each full window's components: (windows, modes + 1, STEPS + 1)."""
    split = splitter(decomp, settings.backend)
    windows = sliding_window_view(series, settings.window)

    def ends(start: int) -> Floats:
        return decompose(whole_batch(windows, start, BATCH), split, settings.modes, last=STEPS + 1)

    starts, done = range(0, len(windows), BATCH), []
    for batch in crew.map(ends, starts):
        done.append(batch)
        on_progress(len(done) / len(starts))
    return np.concatenate(done)[: len(windows)]


def whole_batch(rows: Floats, start: int, size: int) -> Floats:
    """`size` rows from `start`, the last repeated if need be.

    Rounding can depend on a batch's shape, and must not reveal where the series ends.
    """
    return rows[np.minimum(np.arange(start, start + size), len(rows) - 1)]
