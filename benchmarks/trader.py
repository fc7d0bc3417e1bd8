"""What a watchlist costs, and how often the test of luck is fooled."""

import resource
import statistics
import subprocess
import sys
from itertools import cycle, product

import numpy as np

import btcwolf
from benchmarks.measure import EVERY_SERIES, Inputs, header, row
from btcwolf.engine.bars import Bars
from btcwolf.engine.evaluate.scores import SIGNIFICANCE
from btcwolf.engine.settings import Settings
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.methods import choose_systems
from btcwolf.paths import data_dir
from btcwolf.prices.series import PriceSeries
from btcwolf.runs import Run

ASSETS, WALKS, ROWS = 20, 200, 1000


def watchlist(inputs: Inputs) -> None:
    """Twenty daily files against one forecast, which is of the first of them."""
    daily = [btcwolf.load_prices(inputs.file(n)) for n in EVERY_SERIES if "hourly" not in n]
    header(
        "Rows in a file",
        f"`watch`, {ASSETS} files",
        "`forecast --fresh`",
        "Ratio",
        "Repeated",
        "Ratio",
    )
    for most in (1827, None):
        files = [data_dir() / f"{number}.csv" for number in range(ASSETS)]
        tables = [prices.iloc[-(most or 0) :] for prices in daily]
        for file, prices in zip(files, cycle(tables)):
            prices.to_csv(file)
        ones = [_cpu_seconds("forecast", "--data", files[0], *how) for how in (["--fresh"], [])]
        many = _cpu_seconds("watch", *(word for file in files for word in ("--data", file)))
        sizes = " to ".join(dict.fromkeys(f"{end(map(len, tables)):,}" for end in (min, max)))
        cells = (cell for one in ones for cell in (f"{one:.2f} s", f"{many / one:.2f}"))
        row(sizes, f"{many:.2f} s", *cells)


def luck(_: Inputs) -> None:
    """The share of series on which real systems are said to time the market."""
    header("Series", "Horizon", "One system", "Any of four, corrected")
    for (name, drift, swing), horizon in product(
        [("Random walk", 0, 0), ("Rising 0.3% a bar", 0.003, 0), ("With a cycle", 0, 0.05)], (1, 7)
    ):
        count = 20 if swing else WALKS
        found = [_findings(_walk(seed, drift, swing), horizon) for seed in range(count)]
        row(name, horizon, *(f"{share:.1%}" for share in np.mean(found, axis=0)))


def _walk(seed: int, drift: float, swing: float) -> Bars:
    steps, bars = drift + 0.014 * np.random.default_rng(seed).standard_t(4, ROWS), np.arange(ROWS)
    closes = 100 * np.exp(steps.cumsum() + swing * np.sin(2 * np.pi * bars / 19))
    return Bars.of_closes(np.datetime64("2020-01-01") + bars, closes)


def _findings(bars: Bars, horizon: int) -> tuple[float, bool]:
    settings = Settings(horizon=horizon, window=64, wolves=4, iterations=2)
    systems = choose_systems("none,modwt", "linear,rt")
    run = backtest(Run.plan(PriceSeries("", bars), systems, settings), Execution(save=False))
    alone = [run.board.score(each).luck_p < SIGNIFICANCE for each in run.board.systems.values()]
    return float(np.mean(alone)), any(s.luck_p < SIGNIFICANCE for s in run.board.scores.values())


def _cpu_seconds(*words: object) -> float:
    """The median of five whole processes."""
    command, used = [sys.executable, "-m", "btcwolf", *map(str, words)], []
    for _ in range(5):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True)
        used.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return statistics.median(used)
