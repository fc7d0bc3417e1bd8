"""Whole pipelines, and functions of whole bars."""

import numpy as np
import pandas as pd
import pytest

import btcwolf
from tests import pipelines
from tests.support import random_walk

WALK = random_walk(320, 1)
CLOSE = pd.Series(WALK.close, pd.DatetimeIndex(WALK.times), name="Close")
# Slow, or much like another: benchmarks/audits.py runs these too.
LEFT_OUT = {
    *("arima", "arima fitted on everything", "80/20 forest", "min-max inputs, boosting"),
    *(
        "cross-validated",
        "hp trend",
        "vmd",
        "unshifted mean",
        "forest on bars",
        "arima from one origin",
        "z-score, ridge",
        "min-max, forest",
        "list",
    ),
}


def quick(*groups):
    return [name for group in groups for name in group if name not in LEFT_OUT]


@pytest.mark.parametrize("name", quick(pipelines.HONEST, pipelines.HONEST_ON_BARS))
def test_honest_pipelines_pass_in_few_calls(name):
    forecaster = (pipelines.HONEST | pipelines.HONEST_ON_BARS)[name]
    report = btcwolf.audit(
        forecaster=forecaster, prices=CLOSE, frame=name in pipelines.HONEST_ON_BARS
    )
    assert (report.leaks, report.deterministic) == (False, True)
    assert report.calls <= 14


@pytest.mark.parametrize("name", quick(pipelines.LEAKY, pipelines.LEAKY_ON_BARS))
def test_leaky_pipelines_are_caught_with_their_cause(name):
    forecaster, cause = (pipelines.LEAKY | pipelines.LEAKY_ON_BARS)[name]
    report = btcwolf.audit(
        forecaster=forecaster, prices=CLOSE, frame=name in pipelines.LEAKY_ON_BARS
    )
    assert cause in [column.cause for column in report.columns]


def test_a_scaler_that_cancels_out_is_mentioned():
    (note,) = btcwolf.audit(
        forecaster=pipelines.HONEST["scaler that cancels out"], prices=CLOSE
    ).notes
    assert "cancels out" in note


def test_a_negative_price_does_not_move_an_honest_split():
    prices = CLOSE.mask(np.arange(len(CLOSE)) == 300, -5.0)
    assert not btcwolf.audit(forecaster=pipelines.log_returns, prices=prices).leaks


@pytest.mark.parametrize("size", [1e-3, 1e-1, 10])
def test_randomness_that_cannot_be_held_is_neither_cleared_nor_accused(size):
    rng = np.random.default_rng(0)
    report = btcwolf.audit(
        forecaster=lambda p: p.shift() + rng.normal(0, size, len(p)), prices=CLOSE
    )
    assert (report.leaks, report.deterministic, report.calls) == (False, False, 4)


def test_the_callers_random_state_is_put_back():
    np.random.seed(5)
    btcwolf.audit(forecaster=pipelines.shuffled(None), prices=CLOSE)
    assert np.random.random() == np.random.RandomState(5).random()


@pytest.mark.parametrize(
    "relabel", [lambda i: i.date, lambda i: i.astype(str), lambda i: i.to_period()]
)
def test_dates_may_come_back_in_another_type(relabel):
    report = btcwolf.audit(forecaster=lambda p: p.set_axis(relabel(p.index)), prices=CLOSE)
    assert report.columns[0].cause == "own-date"


@pytest.mark.parametrize(
    ("forecaster", "message"),
    [
        (lambda p: CLOSE.shift(-1), "cannot be judged"),
        (lambda p: pipelines.walk(p)[-1:], "later date cannot be checked"),
        (lambda p: p.iloc[-1], "not float64"),
        (lambda p: np.tile(p, 2), "640 rows without dates"),
        (lambda p: p.shift() if p.equals(CLOSE) else 1 / 0, "most other prices.*ZeroDivision"),
    ],
)
def test_what_cannot_be_judged_is_refused(forecaster, message):
    with pytest.raises(btcwolf.InputError, match=message):
        btcwolf.audit(forecaster=forecaster, prices=CLOSE)


@pytest.mark.parametrize("kind", ["features", "forecaster"])
def test_every_column_is_changed_and_bars_stay_valid(kind):
    seen = []

    def function(bars):
        seen.append(bars)
        return bars.assign(range=bars.High / bars.Low, up=bars.Close > bars.Open).shift(-1)

    report = btcwolf.audit(**{kind: function}, prices=CLOSE, frame=True)
    assert [column.reach for column in report.columns] == [1 + (kind == "forecaster")] * 7
    assert "no Open, High, Low, Volume" in report.notes[0]
    for bars in seen:
        assert list(bars) == ["Open", "High", "Low", "Close", "Volume"]
        assert bars.eval("0 < Low <= Open <= High and Low <= Close <= High and Volume > 0").all()


def test_a_dataframe_is_passed_with_its_own_columns():
    bars = pd.DataFrame({"ticker": "X", "close": CLOSE, "mood": np.arange(len(CLOSE)) % 7})

    def build(given):
        assert given.ticker.eq("X").all()
        return given.assign(mood=given.mood.shift(-2))

    assert [column.reach for column in btcwolf.audit(build, bars).columns] == [0, 0, 2]


@pytest.mark.parametrize("functions", [{}, {"features": abs, "forecaster": abs}])
def test_one_function_is_audited_at_a_time(functions):
    with pytest.raises(btcwolf.InputError, match="one function"):
        btcwolf.audit(**functions)
