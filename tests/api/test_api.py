from datetime import date, datetime
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

import btcwolf
from btcwolf.engine.settings import OPTIONS
from tests.support import completed, cycles, write_csv

BARS = cycles(400)
CLOSE = pd.Series(BARS.close, pd.DatetimeIndex(BARS.times), name="Close")
SMALL = {"window": 64, "wolves": 4, "iterations": 2}


def test_run_gives_the_engines_numbers_and_saves_nothing(home):
    result = btcwolf.run(CLOSE, "vmd", "rgp,knn", **SMALL)
    assert not home.exists()
    expected = completed(BARS, "vmd", "rgp,knn").board
    assert result.scores.model.tolist() == [
        "naive",
        "rgp",
        "knn",
        "drift",
        "ar",
        "seasonal",
        "combined",
    ]
    assert result.scores.rmse[1:3].tolist() == [s.rmse for s in expected.scores.values()]
    rgp = result.predictions.query("model == 'rgp'").set_index("date")
    assert rgp.actual.to_dict() == CLOSE.tail(80).to_dict()
    assert result.to_dict()["test"]["rows"] == 80
    assert "2 of 2 systems beat" in repr(result)


def test_forecast_from_a_loaded_file(tmp_path):
    made = btcwolf.forecast(btcwolf.load_prices(write_csv(tmp_path / "p.csv", BARS)), **SMALL)
    assert made["date"] == "2020-02-05"
    assert made["forecast"] == pytest.approx(cycles(401).close[-1], rel=0.02)


def test_decompose_takes_lists_and_refuses_holes():
    np.testing.assert_allclose(btcwolf.decompose(CLOSE.tolist(), "ewt").sum(axis=0), CLOSE)
    with pytest.raises(btcwolf.InputError, match="finite"):
        btcwolf.decompose(CLOSE.shift())


def test_audit_tells_the_transformer_from_a_whole_series_decomposition():
    assert btcwolf.audit(lambda prices: btcwolf.decompose(prices).T, CLOSE).leaks
    assert not btcwolf.audit(btcwolf.CausalModes(window=64).fit_transform, CLOSE).leaks


def test_the_transformer_carries_on_from_fitted_dates_but_never_uses_later_ones():
    modes = btcwolf.CausalModes("emd", window=64)
    whole = modes.fit_transform(CLOSE)
    np.testing.assert_array_equal(clone(modes).fit(CLOSE[:300]).transform(CLOSE[300:]), whole[300:])
    np.testing.assert_array_equal(modes.transform(CLOSE[:100]), whole[:100])
    np.testing.assert_array_equal(modes.transform(CLOSE[:100].to_numpy()), whole[:100])
    with pytest.raises(ValueError, match="oldest first"):
        modes.transform(CLOSE[::-1])


def test_the_transformer_works_in_a_pipeline():
    target = np.log(CLOSE).diff().shift(-1).dropna()
    pipeline = make_pipeline(btcwolf.CausalModes(window=64), StandardScaler(), Ridge())
    scores = cross_val_score(pipeline, CLOSE[:-1].to_frame(), target, cv=TimeSeriesSplit(2))
    assert scores.min() > 0.7
    frame = btcwolf.CausalModes(window=64).set_output(transform="pandas").fit_transform(CLOSE)
    np.testing.assert_allclose(frame["price_step0"][1:], target, atol=1e-12)


@pytest.mark.parametrize("dated", [CLOSE, CLOSE.to_period(), CLOSE.set_axis(CLOSE.index.date)])
def test_after_a_gap_the_transformer_reads_real_prices(dated):
    found = btcwolf.CausalModes(window=64).fit(dated[:300]).transform(dated[305:])
    joined = np.delete(CLOSE.to_numpy(), range(300, 305))
    np.testing.assert_allclose(found, btcwolf.CausalModes(window=64).fit_transform(joined)[300:])


def test_the_transformer_knows_its_inputs_name():
    modes = btcwolf.CausalModes(window=64)
    assert modes.fit(CLOSE.to_frame("Last")).feature_names_in_.tolist() == ["Last"]
    assert not hasattr(modes.fit(CLOSE.to_numpy()), "feature_names_in_")


@pytest.mark.parametrize(
    "kind", [date.fromisoformat, datetime.fromisoformat, pd.Timestamp, np.datetime64]
)
def test_dates_lists_and_numpy_numbers_are_arguments_too(kind):
    assert len(btcwolf.load_prices(start=kind("2020-01-01"), end=kind("2020-01-31"))) == 31
    numbers = {name: np.int64(value) for name, value in SMALL.items()} | {"jobs": np.int32(1)}
    systems = ["none"], ("rgp", "knn")
    run = btcwolf.run(CLOSE, *systems, test_start=kind("2020-01-01"), fee=np.int64(1), **numbers)
    assert (run.to_dict()["test"]["first"], len(run.to_dict()["systems"])) == ("2020-01-01", 2)
    made = btcwolf.forecast(CLOSE, price=np.int64(90), test_size=np.int64(50), **numbers)
    assert (made["price"], made["backtest"]["rows"]) == (90, 50)


ODD = [[1, 2], [], date(2020, 1, 1), pd.Timestamp("2020-01-01"), pd.NaT, np.int64(3), "x", {}, None]
CALLS = {
    btcwolf.run: {"prices": CLOSE, "decomp": "none", "model": "knn", "fee": 0, "jobs": 1, "typo": 0}
    | dict.fromkeys(OPTIONS)
    | SMALL,
    btcwolf.forecast: {"prices": CLOSE, "decomp": "none", "model": "knn", "price": 1, **SMALL}
    | dict.fromkeys(["horizon", "stop", "take_profit", "capital", "risk"]),
    btcwolf.load_prices: dict.fromkeys(["data", "column", "symbol", "start", "end", "sheet"]),
    btcwolf.decompose: {"values": CLOSE, "decomp": "ewt", "modes": 3, "backend": "fast"},
    btcwolf.audit: {"build": pd.Series.diff, "prices": CLOSE, "seed": 0},
}


@pytest.mark.parametrize("function", CALLS)
def test_any_argument_works_or_is_refused(function):
    sound, refused = {name: v for name, v in CALLS[function].items() if name != "typo"}, set()
    function(**sound)
    for name, odd in product(CALLS[function], ODD):
        try:
            function(**sound | {name: odd})
        except btcwolf.InputError:
            refused.add(name)
    assert refused == set(CALLS[function])


def test_a_batch_gives_each_runs_numbers_and_leaves_nothing_behind(home):
    threads = threadpool_info()
    prices = {"cycles": CLOSE, "short": CLOSE[:30]}
    done = btcwolf.batch(prices, model="knn", seeds=2, **SMALL)
    for seed, run in enumerate(done["runs"]):
        alone = btcwolf.run(CLOSE, model="knn", seed=seed, **SMALL).to_dict()
        assert (run["data"]["name"], run["settings"]["seed"]) == ("cycles", seed)
        assert run["systems"][0]["rmse"] == alone["systems"][0]["rmse"]
    assert done["summary"][0]["runs"] == 2
    assert [error["source"] for error in done["errors"]] == ["short"]
    assert not home.exists()
    assert threadpool_info() == threads
    for wrong in ({"prices": CLOSE}, {"seeds": "2"}, {"fee": -1}):
        with pytest.raises(btcwolf.InputError):
            btcwolf.batch(**{"prices": prices} | wrong)
