from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import btcwolf
from btcwolf.api.functions import StudyOptions
from btcwolf.engine.settings import Settings
from tests.support import completed, cycles, write_csv

BARS = cycles(400)
CLOSE = pd.Series(BARS.close, pd.DatetimeIndex(BARS.times), name="Close")
SMALL = {"window": 64, "wolves": 4, "iterations": 2}


def test_run_gives_the_engines_numbers_and_saves_nothing(home):
    result = btcwolf.run(CLOSE, "vmd", "rgp,knn", **SMALL)
    assert not home.exists()
    expected = completed(BARS, "vmd", "rgp,knn").board
    assert result.scores.model.tolist() == ["naive", "rgp", "knn"]
    assert result.scores.rmse[1:].tolist() == [s.errors.rmse for s in expected.standings]
    rgp = result.predictions.query("model == 'rgp'").set_index("date")
    assert rgp.actual.to_dict() == CLOSE.tail(80).to_dict()
    assert result.to_dict()["test"]["rows"] == 80
    assert "2 of 2 systems beat" in repr(result)


def test_every_setting_is_an_option():
    assert list(StudyOptions.__annotations__) == [field.name for field in fields(Settings)]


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
