"""The issued forecast is safe where systems have no skill, and keeps the skill that they have."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.backtest.combination import earned
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.settings import Settings
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from tests.support import (
    SHARED,
    alone_and_issued,
    completed,
    cycles,
    daily,
    needs_shared,
    random_walk,
    small,
)


@given(st.integers(0, 99), st.floats(0.2, 2))
def test_a_long_record_earns_the_least_squares_slope_up_to_one(seed, slope):
    rng = np.random.default_rng(seed)
    sigma = rng.uniform(0.5, 2, 4001)
    moves, noise = rng.normal(size=(2, 4001)) * sigma
    outcomes = (slope * moves + noise)[:-1]
    (fitted,) = np.linalg.lstsq((moves / sigma)[:-1, None], outcomes / sigma[:-1])[0]
    assert earned(moves, outcomes, sigma)[-1] == pytest.approx(min(fitted, 1), rel=1e-3)
    assert not earned(-moves, outcomes, sigma)[100:].any()


def test_noise_seldom_earns_anything():
    draws = np.random.default_rng(0).standard_t(4, (200, 2, 500))
    assert np.mean([earned(f, y[:-1], np.ones(500)) > 0 for f, y in draws]) < 0.03


@needs_shared
def test_on_dogecoins_wildest_year_no_system_makes_the_issued_forecast_lose():
    series = load(Source(data=str(SHARED / "series" / "doge-usd.csv"), end="2021-12-31"))
    run = completed(series.bars, "all", "all", Settings(), save=False)
    alone, issued = alone_and_issued(run)
    assert alone.max() > 1.05
    assert max(*issued, run.extra_scores["combined"].rmse_ratio) <= 1.01


def test_on_cycles_it_keeps_each_systems_skill():
    run = completed(cycles(900), "all", "all", small(), save=False)
    alone, issued = alone_and_issued(run)
    assert alone.max() < 0.8
    assert (issued <= 1.1 * alone).all()
    assert run.extra_scores["combined"].beats_naive


@pytest.mark.parametrize("change", [0.7, -0.3])
def test_the_future_changes_no_bit_of_the_combination(change):
    bars, row = cycles(330), 290
    other = daily(np.r_[bars.close[:row], change * bars.close[row:]])
    settings = small(test_start=str(bars.times[250]))
    real, changed = (
        completed(each, "vmd", "rgp,rt", settings, save=False).extras["combined"]
        for each in (bars, other)
    )
    real, changed = (np.array([f.points, *f.band])[:, f.origins >= 249] for f in (real, changed))
    np.testing.assert_array_equal(real[:, :41], changed[:, :41])
    assert np.isfinite(changed).all()
    assert (real[0] != bars.close[249:]).all()


@pytest.mark.parametrize(
    ("size", "coarse", "scored"), [(1e-4, False, False), (0.5, False, True), (0.5, True, False)]
)
def test_direction_and_profit_need_a_real_move_and_real_prices(size, coarse, scored):
    board = completed(random_walk(400), save=False).board
    knowing = board.previous + size * (board.actual - board.previous)
    board = replace(board, target=replace(board.target, coarse=coarse))
    scores = board.score(Forecasts(board.target.origins, 1, knowing))
    claims = scores.direction, scores.direction_p, scores.strategy_return
    assert np.isfinite(claims).tolist() == [scored] * 3
    assert scores.beats_naive == scored
