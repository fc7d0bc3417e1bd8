"""Risk figures against what simulated paths went on to do."""

import subprocess
import sys
from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy import stats

from btcwolf.engine.backtest.prediction import Prediction
from btcwolf.engine.bars import Bars
from btcwolf.engine.risk.frequency import kupiec
from btcwolf.engine.risk.touch import ABOVE, BELOW
from btcwolf.errors import InputError
from btcwolf.jobs.risk import Risk, assess
from btcwolf.jobs.trade import Question, Trade
from btcwolf.prices.series import PriceSeries
from tests.support import candles, cycles, daily, random_walk, stormy, target_of

pytestmark = pytest.mark.filterwarnings("error")

SERIES = PriceSeries("s", daily(np.append(random_walk(99).close, 70_000)))
ODD = {
    "crossing zero early": random_walk(400).close - 95,
    "crossing zero late": np.r_[random_walk(380).close, -37, random_walk(19).close],
    "ending at zero": np.append(random_walk(399).close, 0),
    "stepwise": random_walk(40).close.repeat(10),
    "coarse": (random_walk(400).close / 4).round(),
    "tiny": random_walk(400).close * 1e-9,
    "steady": 1.0001 ** np.arange(400),
    "spiked": random_walk(400).close * np.where(np.arange(400) == 200, 50, 1),
}


def risk_of(bars, test, horizon):
    target = target_of(bars, test, horizon)
    return Risk(PriceSeries("s", bars), Prediction(target, target.naive))


def every_figure(prediction):
    lower, upper = prediction.closes - 2, prediction.closes + 2
    return np.array(
        [
            *(*prediction.interval(90), prediction.shortfall(99, BELOW), prediction.volatility),
            *(prediction.touch_chance(lower, BELOW), prediction.touch_chance(upper, ABOVE)),
            prediction.close_chance(lower, BELOW),
        ]
    )


@pytest.mark.parametrize("horizon", [1, 7])
@pytest.mark.parametrize("ranged", [True, False])
def test_chances_and_losses_are_those_of_a_simulated_walk(horizon, ranged):
    bars = candles(np.full(9000, 0.01))
    risk = risk_of(bars if ranged else daily(bars.close), 1000, horizon)
    for side, deviations in ((BELOW, 0.5), (ABOVE, 1), (BELOW, 1.5)):
        asked = risk.as_far_as(risk.last_close * np.exp(side * deviations * 0.01 * horizon**0.5))
        for past in (risk.record.touches(*asked), risk.record.closes_beyond(*asked)):
            assert past.expected == pytest.approx(past.actual, abs=4)
    assert risk.record.breaches(95, ABOVE).actual == pytest.approx(5, abs=1.5)
    shortfall = risk.record.shortfall(95, BELOW)
    assert shortfall.expected == pytest.approx(shortfall.actual, rel=0.2)


def test_one_bar_of_closes_touches_only_by_closing():
    bars = stormy(400)
    ranged, plain = (
        risk_of(b, 320, 1).chances(0.98 * b.close[-1]) for b in (bars, daily(bars.close))
    )
    assert plain.touch == plain.close
    assert 1.4 * ranged.close < ranged.touch < 2.5 * ranged.close


def test_a_cycle_touches_what_it_does_not_close_beyond():
    risk = risk_of(cycles(1500, periods=(7, 7)), 1000, 7)
    asked = risk.as_far_as(0.95 * risk.last_close)
    touched = risk.record.touches(*asked)
    assert risk.record.closes_beyond(*asked).expected < 3
    assert touched.expected == pytest.approx(touched.actual, abs=15)


@pytest.mark.parametrize("horizon", [1, 9])
@pytest.mark.parametrize("row", [301, 340])
@pytest.mark.parametrize("crash", [False, True])
def test_the_future_changes_no_bit_of_any_figure(horizon, row, crash):
    bars, other = stormy(400), stormy(400, seed=1)
    other.close[350] *= -1 if crash else 1
    spliced = Bars(
        *(np.r_[a[:row], b[row:]] for a, b in zip(*map(astuple, (bars, other)), strict=True))
    )
    real, changed, cut = (
        every_figure(risk_of(each, 300, horizon).prediction) for each in (bars, spliced, bars[:row])
    )
    assert np.array_equal(real[:, : row - 299], cut)
    assert np.array_equal(changed[:, : row - 299], cut)
    assert (real[:, row - 299] != changed[:, row - 299]).all()


@pytest.mark.parametrize("name", ODD)
def test_odd_series_get_ordered_finite_figures(name):
    for risk in assess(PriceSeries(name, daily(ODD[name])), [1, 30]):
        lows, highs = zip(*risk.intervals.values(), strict=True)
        ladder = [*lows[::-1], risk.forecast, *highs]
        assert np.isfinite(ladder).all() and ladder == sorted(set(ladder))
        for ends in (lows, highs):
            _, touch, close = np.array([astuple(risk.chances(price)) for price in ends]).T
            assert close == pytest.approx([0.25, 0.1, 0.05, 0.025])
            assert (touch >= close).all() and (np.diff(touch) <= 0).all() and touch.max() < 1
        if risk.last_close:
            assert 0 < risk.var[95] < risk.var[99] < risk.shortfall[99]


@pytest.mark.parametrize(
    ("close", "horizon", "why"),
    [
        (random_walk(59).close, 1, "Too few"),
        (random_walk(10).close.repeat(40), 1, "changed 9 times"),
        (random_walk(200).close, 21, "a tenth"),
    ],
)
def test_what_has_no_range_is_refused(close, horizon, why):
    with pytest.raises(InputError, match=why):
        assess(PriceSeries("s", daily(close)), [horizon])


@pytest.mark.parametrize(("factor", "broke"), [(1.2, 1), (1, 0), (0.8, -1)])
def test_a_shock_breaks_the_range_and_raises_the_percentile(factor, broke):
    close = random_walk(300).close
    (risk,) = assess(PriceSeries("s", daily(np.append(close, factor * close[-1]))))
    assert (risk.broke_range, risk.percentile > 98) == (broke, bool(broke))


@pytest.mark.parametrize("short", [False, True])
def test_a_position_loses_the_stated_sum_with_a_chance_of_one_percent(short):
    (risk,) = assess(PriceSeries("s", stormy(400)), [7])
    risk = replace(risk, trade=Trade(capital=1e5, loss=2000, short=short))
    move = 2000 / risk.position.units * (1 if short else -1)
    assert risk.chances(risk.last_close + move).close == pytest.approx(0.01)
    assert risk.position.value * risk.var[99] / 100 == pytest.approx(2000)


@pytest.mark.parametrize("misses", [0, 2, 11])
def test_the_coverage_test_is_the_likelihood_ratio_test(misses):
    counts = [misses, 250 - misses]
    reference = stats.power_divergence(counts, [2.5, 247.5], lambda_="log-likelihood")
    assert kupiec(0.01, misses / 250, 250) == pytest.approx(reference.pvalue)


def test_the_job_loads_no_heavy_library():
    code = "import sys, btcwolf.jobs.risk; print({'numba', 'scipy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ({"stop": "-5%"}, Trade(stop=66_500)),
        ({"stop": "65K", "take_profit": "1.2m"}, Trade(stop=65_000, take_profit=1_200_000)),
        ({"stop": " $67,143.50", "take_profit": "10%"}, Trade(stop=67_143.5, take_profit=77_000)),
        ({"stop": "+5%", "take_profit": "10%"}, Trade(stop=73_500, take_profit=63_000, short=True)),
        ({"stop": "5 %", "take_profit": 8e4}, Trade(stop=66_500, take_profit=80_000)),
        ({"take_profit": "−10%"}, Trade(take_profit=63_000, short=True)),
        ({"capital": "100k", "risk": "2%"}, Trade(capital=100_000, loss=2000)),
        ({"risk": "$50", "prices": ["70k", 7e4, "1e-3"]}, Trade((70_000, 0.001), loss=50)),
    ],
)
def test_levels_are_read_as_people_write_them(typed, read):
    assert Question(**typed).about(SERIES) == read


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"stop": "5%"}, "either side"),
        ({"stop": "67,14"}, "thousands"),
        ({"stop": "67.143,5"}, "thousands"),
        ({"stop": -0.05}, "% sign"),
        ({"stop": "65"}, "missing"),
        ({"stop": "+5000"}, "distance"),
        ({"stop": "-100%"}, "above zero"),
        ({"stop": "70k"}, "last close itself"),
        ({"stop": "1e999"}, "too large"),
        ({"stop": "$5%"}, "takes a number"),
        ({"stop": "60k", "take_profit": "65k"}, "both below"),
        ({"capital": "1m"}, "risk is needed"),
        ({"capital": "5%", "risk": "2%"}, "sum of money"),
        ({"risk": "2%"}, "capital is needed"),
        ({"capital": "1m", "risk": 2}, "a share or a sum"),
        ({"capital": "1m", "risk": "101%"}, "more than the capital"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(typed, why):
    with pytest.raises(InputError, match=why):
        Question(**typed).about(SERIES)
