"""How much of a system's apparent accuracy is look-ahead, and the proof of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest.features import feature_names, features
from btcwolf.engine.backtest.targets import Volatility
from btcwolf.engine.bars import Bars, Scale
from btcwolf.engine.leaks.probe import LeakReport, probe
from btcwolf.engine.methods import Method, System
from btcwolf.engine.settings import CAUSAL, PRICE, PROTOCOLS, SAME_DAY, Settings
from btcwolf.engine.workers import Workers
from btcwolf.errors import Cancelled
from btcwolf.jobs.backtest import under_protocols
from btcwolf.jobs.execution import Execution
from btcwolf.prices.series import PriceSeries
from btcwolf.runs import Run

PROBED_ROWS = 256  # the latest feature rows, which are watched while the future is changed
RANDOM_WALK = "random walk"


@dataclass(frozen=True, eq=False)
class Audit:
    """Runs by protocol, and probes by decomposition and protocol."""

    runs: dict[str, Run]
    random_walk: dict[str, Run]
    probes: dict[tuple[Method, str], LeakReport]

    def look_ahead_share(self, system: System, protocol: str) -> float:
        """The part of the apparent gain that is lost when the future is hidden."""
        apparent, real = (1 - self.runs[p].ratio(system) for p in (protocol, CAUSAL))
        return float(np.clip(1 - real / apparent, 0, 1)) if apparent > 0 else math.nan


def audit(
    series: PriceSeries, systems: Sequence[System], settings: Settings, execution: Execution
) -> Audit:
    """Six runs, three on the series and then three on a random walk, and the probes."""

    def runs_on(prices: PriceSeries, how: Execution) -> dict[str, Run]:
        return under_protocols(Run.plan(prices, systems, settings), PROTOCOLS, how)

    real = runs_on(series, execution)
    walk = runs_on(_random_walk_like(series, settings.seed), replace(execution, save=False))
    workers = Workers.on(execution.jobs, execution.cancel)
    probes = {
        (decomp, protocol): _probe(series.bars, decomp, run.settings, workers)
        for decomp in dict.fromkeys(system.decomp for system in systems)
        for protocol, run in real.items()
        if any(system.decomp == decomp for system in run.results)
    }
    return Audit(real, walk, probes)


def _random_walk_like(series: PriceSeries, seed: int) -> PriceSeries:
    """The same dates, first price and volatility, and nothing at all to forecast."""
    bars, scale = series.bars, Scale.of(series.bars.close)
    levels = scale.level(bars.close)
    steps = np.random.default_rng(seed).normal(0, np.diff(levels).std(), len(bars))
    close = scale.price(levels[0] + np.cumsum(steps) - steps[0])
    return PriceSeries(RANDOM_WALK, Bars.of_closes(bars.times, close))


def _probe(bars: Bars, decomp: Method, settings: Settings, workers: Workers) -> LeakReport:
    """Each row holds the features of the forecast made there, as a user's function would."""
    import pandas as pd

    bars = bars[-(settings.window + PROBED_ROWS + settings.horizon - 1) :]
    same_day = settings.protocol == SAME_DAY
    ahead, scale = settings.horizon * same_day, Scale.LINEAR if same_day else Scale.of(bars.close)

    def series_of(close: Floats) -> Floats:
        if settings.target == PRICE:
            return scale.level(close)
        closes = Bars.of_closes(bars.times[: len(close)], close)
        target = Volatility(closes, bars.times[:0], settings.window, settings.horizon)
        return target.values if same_day else target.signal

    def build(prices: pd.Series) -> pd.DataFrame:
        rows = np.full((len(prices), len(names)), np.nan)
        if workers.stop.is_set():
            raise Cancelled("Cancelled.")
        if len(prices) >= settings.window + max(ahead, 1):
            first, series = settings.window - 1, series_of(prices.to_numpy())
            found = features(series, first + ahead, decomp, settings, workers)
            rows[first : len(prices) - ahead] = found
        return pd.DataFrame(rows, prices.index, names)

    names = feature_names(decomp, settings)
    return probe(build, pd.Series(bars.close, bars.times), settings.seed)
