import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from btcwolf.engine.backtest.split import first_test_bar
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.settings import Settings
from btcwolf.errors import InputError
from tests.support import completed, daily, random_walk


@given(st.integers(395, 3000))
def test_four_fifths_train(rows):
    assert first_test_bar(random_walk(rows), Settings()) == rows * 4 // 5


@given(st.sampled_from([None, 0.1, 0.3, 0.95, 1, 50]), st.integers(32, 300))
def test_the_refusal_names_exactly_the_rows_needed(size, window):
    settings = Settings(test_size=size, window=window)
    with pytest.raises(InputError) as refusal:
        first_test_bar(random_walk(20), settings)
    needed = int(re.search(r"needs ([\d,]+)\.", str(refusal.value))[1].replace(",", ""))
    assert first_test_bar(random_walk(needed), settings) < needed
    with pytest.raises(InputError, match="Too few"):
        first_test_bar(random_walk(needed - 1), settings)


def test_constant_training_prices_are_refused_whatever_comes_later():
    with pytest.raises(InputError, match="constant"):
        first_test_bar(daily([5.0] * 450 + [6.0] * 50), Settings())


def test_errors_equal_scikit_learns():
    board = completed(random_walk(300), save=False).board
    (scores,), (forecasts,) = board.scores.values(), board.systems.values()
    pair = random_walk(300).close[240:], forecasts.points[-61:-1]
    assert scores.rmse == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert scores.mae == pytest.approx(metrics.mean_absolute_error(*pair))
    assert scores.mape == pytest.approx(100 * metrics.mean_absolute_percentage_error(*pair))


def test_a_narrow_win_counts_alone_but_not_as_one_of_twenty():
    board = completed(random_walk(600), save=False).board
    noise = np.random.default_rng(0).normal(size=len(board.actual)) * board.naive.rmse
    for insight in np.linspace(0, 0.5, 200):
        forecast = board.previous + insight * (board.actual - board.previous) + 0.3 * noise
        systems = {"ours": Forecasts(board.target.origins, 1, forecast)}
        alone, among = (replace(board, systems=systems, tried=n).scores["ours"] for n in (1, 20))
        if alone.beats_naive:
            break
    assert alone.beats_naive
    assert among.holm_p == pytest.approx(20 * alone.dm_p)
    assert not among.beats_naive


def test_a_test_period_without_movement_has_no_ratio():
    close = random_walk(300).close
    close[230:] = close[230]
    (scores,) = completed(daily(close), save=False).board.scores.values()
    assert math.isnan(scores.rmse_ratio)
    assert not scores.beats_naive
