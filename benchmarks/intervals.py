"""90% intervals against GARCH(1,1)-t."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from arch import arch_model

from benchmarks.measure import PAPER_END, Inputs, header, row
from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars
from btcwolf.engine.evaluate.scores import coverage, interval_score
from btcwolf.engine.settings import Settings
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run
from tests.support import completed

ROWS, TEST_ROWS, REFIT_EVERY = 1827, 366, 30
START = ROWS - TEST_ROWS
PAPER_FILE = "btc-usd-yahoo"
HEADLINE = (PAPER_FILE, "eth-usd", "doge-usd", "spy", "aapl")
EARLIER = (*HEADLINE, "wti-cl-f", "sp500-gspc", "btc-usd-hourly")
MOST_WINDOWS = 12

Bounds = tuple[Floats, Floats]  # log prices, one pair for each test bar


class Score(NamedTuple):
    interval: float
    covered: float


def score(bars: Bars, bounds: Bounds) -> Score:
    actual = np.log(bars.close[START:])
    return Score(100 * interval_score(actual, *bounds), coverage(actual, *bounds))


def garch(bars: Bars) -> Bounds:
    levels = np.log(bars.close)
    model = arch_model(100 * np.diff(levels), mean="zero", dist="t", rescale=False)
    widths = []
    for known in range(START - 1, ROWS - 1, REFIT_EVERY):
        fit = model.fit(last_obs=known, disp="off", show_warning=False)
        variance = fit.forecast(start=known - 1).variance.to_numpy()[:REFIT_EVERY, 0]
        widths.append(np.sqrt(variance) * model.distribution.ppf(0.95, [fit.params["nu"]]) / 100)
    half = np.concatenate(widths)[:TEST_ROWS]
    return levels[START - 1 : -1] - half, levels[START - 1 : -1] + half


def around_naive(bars: Bars) -> Bounds:
    target = Run.plan(PriceSeries("window", bars), (), Settings()).target
    return tuple(np.log(target.tested(target.with_band(target.naive)).band))


def from_closes(bars: Bars) -> Bounds:
    return around_naive(Bars.of_closes(bars.times, bars.close))


def backtest(bars: Bars) -> Bounds:
    run = completed(bars, settings=Settings(), save=False)
    return tuple(np.log(run.target.tested(*run.board.systems.values()).band))


def read(folder: Path, name: str) -> Bars:
    end = PAPER_END if name == PAPER_FILE else None
    return load(Source(data=str(folder / f"{name}.csv"), end=end)).bars


def latest(folder: Path) -> None:
    header(
        "File", "Ends", "GARCH-t", "VMD + RGP", "Covered", "Ratio", "Naive centre", "Closes only"
    )
    ratios = []
    for name in HEADLINE:
        bars = read(folder, name)[-ROWS:]
        rival, *ours = (
            score(bars, way(bars)) for way in (garch, backtest, around_naive, from_closes)
        )
        ratios.append([one.interval / rival.interval for one in ours])
        figures = f"{rival.interval:.2f}", f"{ours[0].interval:.2f}", f"{ours[0].covered:.1f}%"
        last = bars.times[-1].astype("datetime64[D]")
        row(name, last, *figures, *(f"{ratio:.3f}" for ratio in ratios[-1]))
    row(
        "Mean of the last four", *[""] * 4, *(f"{mean:.3f}" for mean in np.mean(ratios[1:], axis=0))
    )


def earlier(folder: Path) -> None:
    header("File", "Windows", "Covered", "Mean ratio", "Worst ratio", "Closes only")
    for name in EARLIER:
        bars = read(folder, name)
        stride = max(TEST_ROWS, (len(bars) - ROWS) // MOST_WINDOWS)
        windows = [bars[end - ROWS : end] for end in range(len(bars) - stride, ROWS - 1, -stride)]
        scores = np.array(
            [
                [score(window, way(window)) for way in (garch, around_naive, from_closes)]
                for window in windows
                if window.close.min() > 0
            ]
        )
        ratios, plain = (scores[:, way, 0] / scores[:, 0, 0] for way in (1, 2))
        figures = (f"{figure:.3f}" for figure in (ratios.mean(), ratios.max(), plain.mean()))
        row(name, len(scores), f"{scores[:, 1, 1].mean():.1f}%", *figures)


def main(inputs: Inputs) -> None:
    latest(inputs.folder)
    earlier(inputs.folder)
