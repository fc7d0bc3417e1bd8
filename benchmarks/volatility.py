"""Volatility and long horizons: accuracy, false findings and cost."""

from collections.abc import Iterator

import numpy as np

from benchmarks.measure import (
    BTCWOLF,
    EVERY_SERIES,
    EVERYTHING,
    Inputs,
    header,
    process,
    row,
    windows,
)
from btcwolf.engine.bars import Bars
from btcwolf.engine.settings import Settings
from tests.support import completed, cycles, random_walk

HORIZONS, WALKS = (1, 7, 30), 100


def main(inputs: Inputs) -> None:
    """Mean QLIKE over log-HAR's."""
    header("Windows", "Bars ahead", "VMD + RGP", "Worst", "none + RGP", "Model alone", "GARCH-t")
    wholes = [inputs.series(name).bars for name in EVERY_SERIES]
    sets = {"Whole series": wholes, "Of 1,827 bars": [w for bars in wholes for w in windows(bars)]}
    for name, cases in sets.items():
        for horizon in HORIZONS:
            found = np.array([[*_ratios(bars, horizon)] for bars in cases])
            first, *others = found.mean(axis=0)
            figures = (f"{figure:.3f}" for figure in (first, found[:, 0].max(), *others))
            row(f"{name} ({len(cases)})", horizon, *figures)


def _ratios(bars: Bars, horizon: int) -> Iterator[float]:
    settings = Settings(target="volatility", horizon=horizon)
    run = completed(bars, "vmd,none", "rgp", settings, save=False)
    yield from map(run.ratio, run.systems)
    yield from (run.board.ratio(run.extras[name]) for name in ("volatility_model", "garch"))


def horizons(inputs: Inputs) -> None:
    header("Bars ahead", f"Of {WALKS} random walks, beaten", "Direction found", "Cycles, x naive")
    for horizon in (1, 5, 7, 30):
        settings = Settings(horizon=horizon)
        series = [cycles(1827), *(random_walk(1827, seed) for seed in range(WALKS))]
        planted, *runs = (completed(bars, settings=settings, save=False) for bars in series)
        scores = [scores for run in runs for scores in run.board.scores.values()]
        found = sum(s.beats_naive for s in scores), sum(s.direction_p < 0.05 for s in scores)
        row(horizon, *found, f"{planted.ratio(*planted.systems):.3f}")


def costs(inputs: Inputs) -> None:
    header("Whole process", "Next price", "30 bars", "Volatility", "Volatility, 30 bars")
    far, volatility = ("--horizon", "30"), ("--target", "volatility")
    for name in ("eth-usd", "btc-usd-hourly"):
        for label, systems in (("VMD + RGP", ()), ("all 20", EVERYTHING)):
            run = *BTCWOLF, "run", "--data", inputs.file(name), *systems, "--fresh"
            found = (process(*run, *aim) for aim in ((), far, volatility, volatility + far))
            row(f"{name}, {label}", *(f"{cost.seconds:.2f} s" for cost in found))
