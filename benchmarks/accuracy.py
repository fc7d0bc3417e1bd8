"""RMSE over naive's at default settings: on real prices, on cycles, and on random walks."""

import numpy as np

from benchmarks.measure import Inputs, header, row
from btcwolf.engine.settings import Settings
from tests.support import alone_and_issued, completed, cycles, daily, random_walk

ROWS, WALKS = 1827, 40
OTHERS = ("eth-usd", "doge-usd", "spy", "aapl", "wti-cl-f", "btc-usd-hourly")
PERIODS = ((6, 25), (7, 19), (9, 14), (12, 25), (18, 24))


def main(inputs: Inputs) -> None:
    bitcoin = inputs.paper().bars
    cases = [("Bitcoin, the paper's window", bitcoin, 0)]
    cases += [(f"The same, seed {seed}", bitcoin, seed) for seed in (1, 2)]
    cases += [("The same, prices x 1e-9", daily(bitcoin.close * 1e-9), 0)]
    cases += [(name, inputs.series(name).bars[-ROWS:], 0) for name in OTHERS]
    cases += [(f"Cycles of {a} and {b} days", cycles(ROWS, 0, (a, b)), 0) for a, b in PERIODS]
    header("Series", "VMD + RGP", "Best", "Median", "Worst", "Worst system", "Beat naive")
    for name, bars, seed in cases:
        run = completed(bars, "all", "all", Settings(seed=seed), save=False)
        ratios = {system.label: run.ratio(system) for system in run.ranking}
        figures = ratios["VMD + RGP"], *np.quantile(list(ratios.values()), (0, 0.5, 1))
        wins = len(run.winners)
        row(name, *(f"{figure:.3f}" for figure in figures), list(ratios)[-1], wins)
    header("Random walks", f"Of {WALKS}, claimed to be beaten")
    for name, systems in (("VMD + RGP", ("vmd", "rgp")), ("All 20 systems", ("all", "all"))):
        walks = (random_walk(ROWS, seed) for seed in range(WALKS))
        runs = (completed(walk, *systems, Settings(), save=False) for walk in walks)
        row(name, sum(bool(run.winners) for run in runs))


def issued(inputs: Inputs) -> None:
    """Each system as it is, and as `forecast` would issue it, on whole series."""
    doge = inputs.series("doge-usd").bars
    cases = [(name, inputs.series(name).bars) for name in ("btc-usd-yahoo", *OTHERS, "sp500-gspc")]
    cases += [("doge-usd to 2021", doge[doge.times < np.datetime64("2022-01-01")])]
    cases += [(f"Cycles of {a} and {b} days", cycles(ROWS, 0, (a, b))) for a, b in PERIODS]
    header("Series", "Worst system", "Worst, as issued", "Most lost by that", "All 20 combined")
    for name, bars in cases:
        run = completed(bars, "all", "all", Settings(), save=False)
        alone, safe = alone_and_issued(run)
        figures = (
            alone.max(),
            safe.max(),
            (safe / alone).max(),
            run.extra_scores["combined"].rmse_ratio,
        )
        row(name, *(f"{figure:.4f}" for figure in figures))
