"""A run, modes, a forecast and an audit made by formula, so that pictures of them never move."""

from dataclasses import replace
from random import Random

import numpy as np

from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.decompose.modes import Modes
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.leaks.probe import LeakReport
from btcwolf.engine.leaks.report import ColumnReach
from btcwolf.engine.search.gwo import Snapshot
from btcwolf.engine.search.spaces import ChoiceAxis, RangeAxis, params_at
from btcwolf.engine.settings import PROTOCOLS, Settings
from btcwolf.errors import InputError
from btcwolf.jobs.audit import Audit
from btcwolf.jobs.methods import choose_methods, choose_systems
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run
from btcwolf.store.listing import RunSummary
from tests.support import daily

ROWS, TEST, MOVES = 400, 320, 8
SPACE = (
    RangeAxis("width", 0.01, 10),
    RangeAxis("depth", 1, 200, True),
    ChoiceAxis("kind", ("a", "b")),
)


def noise(seed, *shape):
    """From -1 to 1. Python promises the same numbers on every machine and version."""
    source = Random(seed)
    return np.array([2 * source.random() - 1 for _ in range(np.prod(shape))]).reshape(shape)


SERIES = PriceSeries("[fixed].csv", daily(900 + 20 * noise(1, ROWS).cumsum()))
NOW = SERIES.bars.times[-1] + np.timedelta64(30, "h")
WATCHED = [*(Source(ticker=name) for name in ("AAA", "BBB", "CCC")), Source(data="/[gone].csv")]


def hunt(seed):
    goal, places, errors = 0.5 + 0.2 * noise(seed, 3), np.empty((0, 3)), np.empty(0)
    for move, scatter in enumerate(noise(seed + 1, MOVES + 1, 8, 3)):
        pack = goal + 0.3 * scatter * (1 - move / (MOVES + 1))
        fitness = 0.99 + 0.3 * ((pack - goal) * (pack - goal)).sum(axis=1)
        places, errors = np.vstack([places, pack]), np.append(errors, fitness)
        best = errors.argsort()[:3]
        yield Snapshot(move, pack, fitness, places[best], errors[best])


def result(system, seed, foresight):
    close, snapshots = SERIES.bars.close, tuple(hunt(seed))
    forecast = close[TEST - 1 : -1] + 3 * noise(seed, ROWS - TEST)
    forecast += foresight * (close[TEST:] - forecast)
    params = params_at(SPACE, snapshots[-1].leaders[0])
    band = {0.05: forecast - 18, 0.95: forecast + 18}
    forecasts = Forecasts(np.arange(TEST - 1, ROWS - 1), 1, forecast, band)
    return SystemResult(system, params, forecasts, SPACE, snapshots, 0.25)


def run(protocol="causal"):
    systems, foresight = choose_systems("all", "all"), 0.45 * PROTOCOLS.index(protocol)
    results = {system: result(system, seed, foresight) for seed, system in enumerate(systems, 10)}
    settings = Settings(protocol=protocol, wolves=8, iterations=MOVES)
    return Run(SERIES, systems, settings, TEST, results=results, id=2)


def modes():
    fast = [noise(k, ROWS // n).repeat(n) * n for k, n in enumerate((40, 10, 4, 2, 1))]
    rows = np.array([SERIES.bars.close - sum(fast), *fast])
    return Modes(0, rows, np.array([400, 80, 20, 8, 4, 2.5]), np.array([80, 12, 4, 2, 1, 1]) / 100)


def prices(source, offline):
    if source.data:
        raise InputError(f"{source.data} does not exist.")
    seed = WATCHED.index(source) + 2
    return PriceSeries(source.ticker, daily(seed**4 * (9 + 0.2 * noise(seed, ROWS).cumsum())))


def audit():
    runs = {protocol: run(protocol) for protocol in PROTOCOLS}
    probes = {
        (decomp, protocol): LeakReport((ColumnReach("mode1", 30 * n, False, 1.5 * n, True),), True)
        for decomp in choose_methods("all", "decomp")
        for n, protocol in enumerate(PROTOCOLS)
    }
    return Audit(runs, runs, probes)


def summaries():
    """Their times have no zone, and so read the same in all."""
    dates = "2019-01-01", "2020-02-04"
    done = RunSummary(2, "2020-02-05T09:30", SERIES.name, *dates, "causal", 20, 20, "done", 0.99)
    return [done, replace(done, id=1, protocol="whole", finished=7, status="unfinished")]
