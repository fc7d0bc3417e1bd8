"""No forecast may depend on its own bar or a later one."""

from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest

from btcwolf.engine.bars import Bars
from btcwolf.prices.load import from_pandas
from tests.support import completed, cycles, daily, random_walk, small, stormy

TEST = 250
BARS = cycles(330)


def forecasts(bars, upto, decomp="all,none", model="all", **changes):
    """Each forecaster's forecasts and bounds, from the test's origins before `upto`."""
    settings = small(test_start=str(bars.times[TEST]), **changes)
    run = completed(bars, decomp, model, settings, save=False)
    assert not run.failures
    every = {**run.board.systems, **run.extras}
    kept = {name: each.between(TEST - 1, upto) for name, each in every.items()}
    return {system: np.array([each.points, *each.band]) for system, each in kept.items()}


def changed_from(bars, row):
    close = bars.close.copy()
    close[row:] *= random_walk(len(close) - row, seed=9, step=0.1).close / 70
    return Bars.of_closes(bars.times, close)


def moved(one, other):
    return {s for s in one if not np.array_equal(one[s], other[s], equal_nan=True)}


@pytest.mark.parametrize("row", [TEST, TEST + 30, TEST + 47])
def test_cutting_or_changing_the_future_leaves_every_forecast_as_it_was(row):
    real = forecasts(BARS, row)
    assert len(real) > 25
    assert not moved(real, forecasts(BARS[: row + 1], row))
    assert not moved(real, forecasts(changed_from(BARS, row), row))


@pytest.mark.parametrize("protocol", ["whole", "same-day"])
def test_a_leaky_pipeline_fails_the_same_test(protocol):
    def leaky(bars):
        return forecasts(bars, TEST + 47, "all", "rgp", protocol=protocol)

    assert len(moved(leaky(BARS), leaky(changed_from(BARS, TEST + 47)))) == 4


@pytest.mark.parametrize(
    ("target", "horizon"), [("price", 7), ("volatility", 1), ("volatility", 9)]
)
@pytest.mark.parametrize(("row", "per_mode"), [(TEST, False), (TEST + 31, False), (TEST + 5, True)])
def test_horizons_and_volatility_see_nothing_after_their_origin(target, horizon, row, per_mode):
    bars = replace(stormy(330), volume=random_walk(330, step=0.2).close)
    other = replace(stormy(330, seed=1), volume=bars.volume[::-1])
    spliced = Bars(
        *(np.r_[a[:row], b[row:]] for a, b in zip(*map(astuple, (bars, other)), strict=True))
    )

    def made(given, upto=row):
        aim = {"target": target, "horizon": horizon, "per_mode": per_mode}
        return forecasts(given, upto, "vmd,none", "knn,linear" if per_mode else "all", **aim)

    real = made(bars)
    assert not moved(real, made(spliced))
    assert not moved(real, made(bars[: row + horizon]))
    assert len(moved(made(bars, row + 1), made(spliced, row + 1))) == len(real)


def test_tomorrows_forecast_is_the_one_that_the_backtest_later_makes():
    settings = small(test_start=str(BARS.times[TEST]))
    today, later = (completed(b, "vmd", "all", settings, save=False) for b in (BARS[:300], BARS))
    for system, result in today.results.items():
        assert result.forecasts.points[-1] == later.board.systems[system].between(299, 300).points


@pytest.mark.parametrize("turn", [TEST, 290, len(BARS) - 1])
def test_a_negative_price_to_come_changes_nothing_before_it(turn):
    close = BARS.close.copy()
    close[turn] = -37.0
    oil = replace(BARS, close=close)
    assert not moved(forecasts(oil, turn, "vmd", "rgp"), forecasts(BARS, turn, "vmd", "rgp"))
    whole = np.array([*forecasts(oil, len(oil), "vmd", "rgp").values()])
    assert whole.shape[1:] == (3, len(oil) - TEST + 1)
    assert np.isfinite(whole).all()


def test_only_the_latest_rows_are_learnt_from():
    long = random_walk(900)
    other = daily(np.r_[long.close[:300][::-1], long.close[300:]])
    settings = small(train_rows=100, test_size=50)
    runs = [completed(bars, "modwt", "all", settings, save=False) for bars in (long, other)]
    for system, result in runs[0].results.items():
        np.testing.assert_array_equal(result.forecasts.points, runs[1].board.systems[system].points)


def test_later_closes_outside_their_ranges_leave_earlier_intervals_as_they_were():
    def ranged(close):
        frame = pd.DataFrame({"Close": close, "High": BARS.close * 1.02, "Low": BARS.close * 0.97})
        return from_pandas(frame.set_index(BARS.times)).bars

    real, changed = ranged(BARS.close), ranged(changed_from(BARS, TEST).close)
    assert not moved(forecasts(real, TEST, "vmd", "rgp"), forecasts(changed, TEST, "vmd", "rgp"))


def test_models_are_refitted_every_thirty_bars_on_all_that_is_known(monkeypatch):
    sizes = []

    def remembering(x, y, query, seed):
        sizes.append(len(y))
        return lambda params: np.zeros(len(query))

    monkeypatch.setattr("btcwolf.engine.models.rgp.prepare", remembering)
    completed(BARS, settings=small(test_start=str(BARS.times[TEST])), save=False, jobs=1)
    assert sizes[1:] == [TEST - 64, TEST - 64 + 30, TEST - 64 + 60]
