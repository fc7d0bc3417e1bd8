"""Skill where there is some, and none where there is none."""

import numpy as np
import pytest

from btcwolf.engine.settings import Settings
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from tests.support import (
    SHARED,
    candles,
    completed,
    cycles,
    daily,
    needs_shared,
    paper_window,
    random_walk,
    small,
)


def ratios(run):
    assert not run.failures
    return {system.label: run.ratio(system) for system in run.systems}


def on_paper_window(decomp, model, **changes):
    return completed(paper_window().bars, decomp, model, Settings(**changes), save=False)


@needs_shared
def test_on_bitcoin_every_system_is_close_to_naive():
    run = on_paper_window("all", "all")
    assert len(run.test_times) == 366
    naive = run.board.naive
    assert (round(naive.rmse, 2), round(naive.mae, 2)) == (815.53, 534.09)
    assert round(naive.mape, 3) == 2.176
    assert all(0.95 < ratio < 1.03 for ratio in ratios(run).values())
    assert ratios(run)["VMD + RGP"] < 1.005
    assert not any(scores.beats_naive for scores in run.board.scores.values())


@needs_shared
def test_the_papers_errors_of_cents_come_from_same_day_inputs():
    run = on_paper_window("all", "rgp,knn", protocol="same-day", iterations=5)
    for system, scores in run.board.scores.items():
        assert scores.mae < 0.198 if system.model.name == "rgp" else scores.mae > 1000


@needs_shared
def test_decomposing_the_whole_series_flatters():
    assert ratios(on_paper_window("vmd", "rgp", protocol="whole", iterations=5))["VMD + RGP"] < 0.75


def test_every_system_finds_real_cycles():
    run = completed(cycles(1827), "all", "all", Settings(wolves=8, iterations=5), save=False)
    assert max(ratios(run).values()) < 0.6
    assert all(scores.beats_naive for scores in run.board.scores.values())
    assert all(84 < scores.coverage90 < 96 for scores in run.board.scores.values())


def test_random_walks_are_seldom_beaten():
    runs = [completed(random_walk(400, seed), "vmd", "rgp,rt", save=False) for seed in range(40)]
    assert sum(any(s.beats_naive for s in run.board.scores.values()) for run in runs) <= 4


def test_a_steady_trend_is_followed():
    growing = daily(random_walk(400, step=0.002).close * 1.01 ** np.arange(400))
    assert max(ratios(completed(growing, "modwt", "all", save=False)).values()) < 0.3


def test_the_size_of_prices_does_not_matter():
    bars = cycles(400)
    usual, tiny = (completed(daily(bars.close * f), "all", "all", save=False) for f in (1, 1e-9))
    assert ratios(tiny) == pytest.approx(ratios(usual), abs=0.02)


def test_negative_prices_are_forecast_in_differences():
    run = completed(daily(cycles(400).close - 100), save=False)
    assert run.series.bars.close[:200].min() < 0
    assert ratios(run)["VMD + RGP"] < 0.7


def test_the_reference_backend_runs_the_same_study():
    fast, reference = (
        completed(cycles(200), "all", "rgp", small(backend=backend), save=False)
        for backend in ("fast", "reference")
    )
    assert ratios(reference) == pytest.approx(ratios(fast), abs=0.03)


def test_a_freak_day_does_not_make_forecasts_wild():
    close = cycles(400).close
    close[330:] *= 4.5
    run = completed(daily(close), "all", "all", save=False)
    usual = np.diff(np.log(close[:330])).std()
    before_refit = slice(30)
    for result in run.results.values():
        moves = np.log(run.target.tested(result.forecasts).points / run.board.previous)
        assert np.abs(moves[before_refit]).max() < 3.2 * usual


def test_cycles_are_found_five_bars_ahead():
    run = completed(cycles(900), "vmd", "rgp,linear", small(horizon=5, wolves=8), save=False)
    assert max(ratios(run).values()) < 0.6
    assert len(run.winners) == 2


@pytest.mark.parametrize("horizon", [7, 30])
def test_random_walks_are_seldom_beaten_at_long_horizons(horizon):
    walks = (random_walk(900, seed) for seed in range(40))
    runs = [completed(w, "none", "linear", small(horizon=horizon), save=False) for w in walks]
    assert sum(bool(run.winners) for run in runs) <= 2
    assert sum(s.direction_p < 0.05 for run in runs for s in run.board.scores.values()) <= 4


@needs_shared
@pytest.mark.parametrize(("horizon", "most"), [(1, 0.92), (7, 0.97), (30, 1.03)])
def test_volatility_beats_log_har_on_real_series(horizon, most):
    settings, found = Settings(target="volatility", horizon=horizon, wolves=4, iterations=1), []
    for name in ("btc-usd-yahoo", "eth-usd", "doge-usd", "spy", "aapl", "wti-cl-f"):
        bars = load(Source(data=str(SHARED / "series" / f"{name}.csv"))).bars
        for window in (bars[:1827], bars[-1827:]):
            found += ratios(completed(window, settings=settings, save=False)).values()
    assert np.mean(found) <= most


def test_a_cycle_in_volatility_that_the_model_misses_is_learnt():
    bars = candles(0.02 * np.exp(0.6 * np.sin(np.arange(1200) * 2 * np.pi / 9)))
    run = completed(bars, "vmd", "linear", small(target="volatility", wolves=8), save=False)
    assert ratios(run)["VMD + Linear"] < 0.7 * run.extra_scores["volatility_model"].qlike_ratio


def test_a_model_for_each_mode_finds_cycles_and_on_a_walk_only_the_future():
    def ratio(bars, protocol):
        settings = small(per_mode=True, protocol=protocol, wolves=8)
        return max(ratios(completed(bars, "vmd", "linear,rgp", settings, save=False)).values())

    assert ratio(cycles(700), "causal") < 0.7
    assert ratio(random_walk(700), "whole") < 0.75
    assert ratio(random_walk(700), "causal") == pytest.approx(1, abs=0.03)
