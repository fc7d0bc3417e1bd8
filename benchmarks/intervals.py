"""Ranges, value at risk and the chance of touching a stop, against GARCH(1,1)-t."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from arch import arch_model

from benchmarks.measure import BTCWOLF, EVERY_SERIES, Inputs, header, process, row, windows
from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.bars import Bars
from btcwolf.engine.evaluate.scores import coverage, interval_score
from btcwolf.engine.risk.touch import BELOW, extremes
from btcwolf.jobs.risk import Risk, assess
from btcwolf.prices.series import PriceSeries

HORIZONS, CHANCES = (1, 7, 30), (0.01, 0.05, 0.95)
REFIT, MEMORY, PATHS = 30, 1500, 10_000
STARTS = 4  # variances from which a block's paths are simulated; the rest are interpolated
FIGURES = {
    "90% interval score, x GARCH-t": 3,
    "Brier score for touching a stop, x GARCH-t": 3,
    "90% coverage, %": 1,
    "Losses beyond the 99% value at risk, %": 2,
    "GARCH-t's coverage, %": 1,
    "GARCH-t's losses beyond, %": 2,
    "Interval score from closes alone, x GARCH-t": 3,
}


class Scores(NamedTuple):
    interval: float
    brier: float
    covered: float
    breached: float


def main(inputs: Inputs) -> None:
    found = {
        name: np.array([[*compare(bars)] for bars in windows(inputs.series(name).bars)])
        for name in EVERY_SERIES
    }
    every = np.concatenate([*found.values()])
    header(f"Mean of {len(every)} windows", *(f"{h} ahead" for h in HORIZONS))
    for index, (label, decimals) in enumerate(FIGURES.items()):
        row(label, *(f"{mean:.{decimals}f}" for mean in every.mean(axis=0)[:, index]))
    header("File", "Windows", *(f"Interval, Brier at {h}" for h in HORIZONS))
    for name, own in found.items():
        row(name, len(own), *(f"{a:.3f}, {b:.3f}" for a, b, *_ in own.mean(axis=0)))


def costs(inputs: Inputs) -> None:
    header("Whole process", "One horizon", "1,7,30")
    for name in ("eth-usd", "sp500-gspc", "btc-usd-hourly"):
        run = *BTCWOLF, "forecast", "--data", inputs.file(name), "--fresh", "--horizon"
        row(name, *(f"{process(*run, each, repeats=3).seconds:.2f} s" for each in ("1", "1,7,30")))


def compare(bars: Bars) -> Iterator[tuple[float, ...]]:
    """FIGURES for each horizon. The stop is one deviation of the training moves below the close."""
    levels, plain = 100 * np.log(bars.close), Bars.of_closes(bars.times, bars.close)
    both = (assess(PriceSeries("window", each), HORIZONS) for each in (bars, plain))
    for risk, by_closes in zip(*both, strict=True):
        horizon, test = risk.horizon, risk.target.test
        stop = float((levels[horizon:test] - levels[: test - horizon]).std())
        rival = score(risk, garch(levels, risk.target.origins, horizon, stop), stop)
        own, blind = (score(risk, ours(each, stop), stop) for each in (risk, by_closes))
        ratios = own.interval / rival.interval, own.brier / rival.brier
        yield *ratios, *own[2:], *rival[2:], blind.interval / rival.interval


def score(risk: Risk, forecasts: Floats, stop: float) -> Scores:
    """`forecasts` has a row for each of CHANCES, in 100 x log returns, and one for the stop."""
    (worst, low, high, touch), bars, record = forecasts, risk.series.bars, risk.record
    ends = record.actual, extremes(bars, risk.horizon, BELOW)[record.origins]
    move, trough = (100 * np.log(end / bars.close[record.origins]) for end in ends)
    brier, breached = np.mean((touch - (trough <= -stop)) ** 2), 100 * np.mean(move < worst)
    return Scores(interval_score(move, low, high), brier, coverage(move, low, high), breached)


def ours(risk: Risk, stop: float) -> Floats:
    prediction = risk.prediction
    figures = [100 * np.log(prediction.quantile(p) / prediction.closes) for p in CHANCES]
    figures.append(prediction.touch_chance(prediction.closes * np.exp(-stop / 100), BELOW))
    return np.array([risk.record.tested(each) for each in figures])


def garch(levels: Floats, origins: Ints, horizon: int, stop: float) -> Floats:
    steps, rng, found = np.diff(levels, prepend=levels[0]), np.random.default_rng(0), []
    for block in np.split(origins, range(REFIT, len(origins), REFIT)):
        known = steps[1 : block[0] + 1][-MEMORY:]
        fit = arch_model(known, mean="zero", dist="t", rescale=False).fit(disp="off")
        (omega, alpha, beta, _), variances = fit.params, [fit.conditional_volatility[-1] ** 2]
        for step in steps[block]:
            variances.append(omega + alpha * step**2 + beta * variances[-1])
        starts = np.geomspace(min(variances), max(variances), STARTS)
        ends, lows = simulate(starts, *fit.params, horizon, rng)
        figures = [*np.quantile(ends, CHANCES, axis=1), np.mean(lows <= -stop, axis=1)]
        found.append([np.interp(np.sqrt(variances[1:]), np.sqrt(starts), f) for f in figures])
    return np.hstack(found)


def simulate(
    starts: Floats,
    omega: float,
    alpha: float,
    beta: float,
    nu: float,
    bars: int,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Each path's end and lowest point. Within a bar it is a Brownian bridge."""
    end = lowest = np.zeros((len(starts), PATHS))
    variance = starts[:, None]
    for shock in rng.standard_t(nu, (bars, PATHS)) * np.sqrt((nu - 2) / nu):
        dip = (shock - np.sqrt(shock**2 + 2 * rng.exponential(size=PATHS))) / 2
        lowest = np.minimum(lowest, end + np.sqrt(variance) * dip)
        end = end + np.sqrt(variance) * shock
        variance = omega + (alpha * shock**2 + beta) * variance
    return end, lowest
