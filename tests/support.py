"""Series for tests: synthetic ones, and real ones where the outside data folder is present."""

from pathlib import Path

import numpy as np
import pytest

from btcwolf.engine.backtest.combination import combine
from btcwolf.engine.backtest.targets import TARGETS
from btcwolf.engine.bars import Bars
from btcwolf.engine.settings import Settings
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.methods import choose_systems
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the real data is not here")


def daily(close, start="2019-01-01"):
    return Bars.of_closes(np.datetime64(start) + np.arange(len(close)), np.asarray(close, float))


def random_walk(rows, seed=0, step=0.02):
    return daily(100 * np.exp(np.random.default_rng(seed).normal(0, step, rows).cumsum()))


def cycles(rows, seed=0, periods=(7.3, 19.0)):
    """A 0.5% random walk plus two 3% cycles: a series with real skill to be had."""
    waves = sum(0.03 * np.sin(2 * np.pi * np.arange(rows) / period) for period in periods)
    return daily(random_walk(rows, seed, 0.005).close * np.exp(waves))


def candles(deviations, hours=24, seed=0):
    """Bars whose opens, highs and lows come from a path of 24 ticks each."""
    ticks = np.random.default_rng(seed).normal(size=(len(deviations), 24)) / 24**0.5
    path = 100 * np.exp((ticks * deviations[:, None]).cumsum()).reshape(-1, 24)
    times = np.datetime64("2020-01-06", "s") + np.arange(len(path)) * np.timedelta64(hours, "h")
    return Bars(times, path[:, -1].copy(), path.max(axis=1), path.min(axis=1), path[:, 0].copy())


def stormy(rows, seed=0):
    """Volatility that comes and goes, which is there to be forecast."""
    return candles(0.02 * np.exp(0.7 * np.sin(np.arange(rows) / 30)), seed=seed)


def target_of(bars, test, horizon=1, kind="price", coming=None):
    if coming is None:
        coming = bars.times[-1] + (bars.times[-1] - bars.times[-2]) * np.arange(1, horizon + 1)
    return TARGETS[kind](bars, coming, test, horizon)


def write_csv(path, bars):
    dates = np.datetime_as_string(bars.times, unit="D")
    rows = (f"{date},{close!r}\n" for date, close in zip(dates, bars.close.tolist(), strict=True))
    path.write_text("Date,Close\n" + "".join(rows))
    return path


def small(**changes):
    """Settings under which a system takes a few hundredths of a second."""
    return Settings(**{"window": 64, "wolves": 4, "iterations": 2} | changes)


SMALL_FLAGS = ("--window", "64", "--wolves", "4", "--iterations", "2")


def completed(bars, decomp="vmd", model="rgp", settings=None, name="series", **execution):
    """A finished run, saved unless `save=False`."""
    planned = Run.plan(PriceSeries(name, bars), choose_systems(decomp, model), settings or small())
    return backtest(planned, Execution(**execution))


def alone_and_issued(run):
    """Each system's RMSE over naive's: as it is, and as `forecast` would issue it."""
    board = run.board
    pairs = [(each, combine(run.target, [each])[0]) for each in board.systems.values()]
    return np.array([[board.ratio(forecasts) for forecasts in pair] for pair in pairs]).T


def paper_window():
    path = SHARED / "series" / "btc-usd-yahoo.csv"
    return load(Source(data=str(path), start="2018-03-27", end="2023-03-27"))
