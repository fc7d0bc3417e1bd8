"""The textbook forecasts, held to other people's code."""

import runpy

import numpy as np
import pytest
from arch import arch_model
from statsmodels.tsa.ar_model import AutoReg

from btcwolf.engine.evaluate.baselines import baselines, season_of
from btcwolf.engine.risk.garch import Garch
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.views.verdict import verdict
from tests.support import SHARED, completed, daily, needs_shared, random_walk, small, target_of


def echoing(rows, seed=0):
    """Each step repeats 0.6 of the one before."""
    steps = np.random.default_rng(seed).normal(0, 0.01, rows)
    for row in range(1, rows):
        steps[row] += 0.6 * steps[row - 1]
    return daily(100 * np.exp(steps.cumsum()))


def weekly_pattern(rows):
    return daily(random_walk(rows, step=0.002).close * np.resize([5, 6, 6.2, 6, 7, 3, 2], rows))


def test_the_autoregression_equals_statsmodels():
    bars = echoing(1000)
    steps = np.diff(np.log(bars.close[:800]))[29:]
    expected = AutoReg(steps, 1).fit().forecast(1)[0]
    found = baselines(target_of(bars, 800))["ar"].points[0]
    assert np.log(found / bars.close[799]) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("horizon", [1, 3, 7, 9])
def test_drift_and_seasonal_naive_are_exact_on_their_own_series(horizon):
    growing, pattern = 1.01 ** np.arange(300), np.resize([5, 6, 6.2, 6, 7, 3, 2], 300)
    for name, close in (("drift", growing), ("seasonal", pattern)):
        target = target_of(daily(close), 240, horizon)
        tested = target.tested(baselines(target)[name])
        assert tested.points == pytest.approx(target.actual(tested))


def test_a_season_is_found_where_there_is_one():
    assert season_of(np.log(weekly_pattern(500).close)) == 7
    assert not any(season_of(np.log(random_walk(800, seed).close)) for seed in range(30))


def test_a_system_that_only_matches_a_baseline_is_told_so():
    run = completed(echoing(900), "none", "linear", small(wolves=8), save=False)
    (scores,) = run.board.scores.values()
    assert (scores.beats_naive, scores.beats_baseline) == (True, False)
    assert "only matches the strongest baseline, an autoregression" in verdict(run)


def test_garch_equals_arch():
    process = arch_model(None, mean="zero", dist="t")
    process.distribution = type(process.distribution)(seed=1)
    steps = process.simulate([0.05, 0.1, 0.85, 6], 1500)["data"].to_numpy()
    reference = arch_model(steps, mean="zero", dist="t").fit(disp="off")
    model = Garch.fit(steps)
    variances = model.variances(steps)
    assert variances[:-1] == pytest.approx(reference.conditional_volatility**2, rel=0.01)
    ahead = reference.forecast(horizon=30).variance.to_numpy()[-1].mean()
    assert model.mean_ahead(variances[-1:], 30) == pytest.approx(ahead, rel=0.01)


@needs_shared
@pytest.mark.parametrize(("name", "horizon"), [("eth-usd", 1), ("spy", 7)])
def test_volatility_baselines_equal_the_anchors(name, horizon):
    anchors, file = runpy.run_path(SHARED.parent / "anchors.py"), SHARED / "series" / f"{name}.csv"
    anchors["garch"].__globals__["PATHS"] = 10  # only its variances are wanted
    problem = anchors["Problem"](anchors["load"](file, "2021-01-01"), horizon)
    bars = load(Source(data=str(file), start="2021-01-01")).bars
    target = target_of(bars, len(bars) * 4 // 5, horizon, "volatility")
    expected, ours = anchors["forecasts"](problem)[0], baselines(target)
    for our_name, theirs, rel in (
        ("ewma",) * 2 + (1e-6,),
        ("har", "log_har", 1e-6),
        ("garch", "garch_t", 0.01),
    ):
        qlike = anchors["variance_scores"](problem, expected[theirs])["qlike"]
        assert target.losses(target.tested(ours[our_name])).mean() == pytest.approx(qlike, rel=rel)
