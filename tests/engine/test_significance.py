import math

import numpy as np
import pytest
from arch.bootstrap import MCS
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from statsmodels.stats.diagnostic import pesaran_timmermann
from statsmodels.stats.multitest import multipletests

from btcwolf.engine.evaluate.significance import confidence_set, diebold_mariano, direction, holm

ERRORS = np.array([1, -2, 3, -1, 2, -3, 1, 2, -2, 4, -1, 2.0])
RIVAL = np.array([2, -1, 4, -3, 2, -4, 3, 1, -3, 5, -2, 2.0])


def losses(seed=0, rows=366):
    rng = np.random.default_rng(seed)
    own = rng.normal(size=(rows, 6)) * [0.5, 0.5, 0.55, 0.6, 0.65, 1.0]
    return (rng.normal(size=(rows, 1)) + own) ** 2


@pytest.mark.parametrize("size", [1e-15, 1, 1e9])
@pytest.mark.parametrize(
    ("power", "expected"),
    [(2, (-2.93037485216, 0.0136812422573)), (1, (-2.34520787991, 0.0388140918231))],
)
def test_diebold_mariano_equals_dm_test_of_r_forecast(size, power, expected):
    assert diebold_mariano(*abs(np.array([ERRORS, RIVAL]) * size) ** power) == pytest.approx(
        expected, rel=1e-10
    )


@pytest.mark.parametrize("rows", [0, 1, 12])
def test_identical_forecasts_tie(rows):
    assert diebold_mariano(ERRORS[:rows] ** 2, ERRORS[:rows] ** 2) == (0, 1)


@given(arrays(float, st.tuples(st.just(2), st.integers(0, 9)), elements=st.integers(-3, 3)))
def test_swapping_rivals_flips_only_the_sign(pair):
    statistic, p = diebold_mariano(*np.square(pair))
    assert diebold_mariano(*np.square(pair)[::-1]) == (-statistic, p)
    assert math.isfinite(statistic)
    assert 0 <= p <= 1


@settings(max_examples=8)  # the reference collects garbage on every call
@given(st.lists(st.floats(0, 1), min_size=1, max_size=8), st.integers(0, 20))
def test_holm_equals_statsmodels_with_the_missing_tests_at_one(p, missing):
    expected = multipletests(p + [1] * missing, method="holm")[1][: len(p)]
    assert holm(np.array(p), len(p) + missing) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_confidence_set_agrees_with_arch(seed):
    reference = MCS(losses(seed), 0.1, reps=2000, block_size=19, bootstrap="circular", seed=1)
    reference.compute()
    expected = reference.pvalues["Pvalue"].sort_index().to_numpy()
    assert confidence_set(losses(seed)) == pytest.approx(expected, abs=0.04)


def test_duplicate_systems_share_a_p_value_and_change_no_other():
    columns = [0, 1, 2, 3, 4, 5, 3, 0]
    assert (
        confidence_set(losses()[:, columns]).tolist() == confidence_set(losses())[columns].tolist()
    )


@pytest.mark.parametrize("size", [1e-30, 1e18])
def test_confidence_set_ignores_the_unit(size):
    assert confidence_set(losses() * size) == pytest.approx(confidence_set(losses()))


@given(arrays(float, st.tuples(st.integers(0, 6), st.integers(1, 4)), elements=st.integers(0, 3)))
def test_the_best_system_is_always_in_the_set(few):
    p = confidence_set(few)
    assert p[few.sum(axis=0) == few.sum(axis=0).min()].max() == 1
    assert (p >= 0).all()


@pytest.mark.parametrize("skill", [-0.2, 0, 0.2])
def test_direction_equals_statsmodels(skill):
    actual, noise = np.random.default_rng(0).normal(0.2, 1, (2, 200))
    expected = pesaran_timmermann(actual, skill * actual + noise, alternative="larger")
    assert direction(actual, skill * actual + noise).p == pytest.approx(expected.pvalue)


def test_direction_leaves_out_rows_that_stood_still():
    assert direction(np.array([1, -1, 0, 1, 1, 1.0]), np.array([1, -1, 1, 0, -1, 1.0]))[0] == 75


def test_a_forecast_that_never_changes_its_mind_cannot_be_tested():
    assert np.isnan(direction(ERRORS, np.zeros(12))).all()
    assert direction(ERRORS, np.ones(12)) == pytest.approx((700 / 12, math.nan), nan_ok=True)


def overlapping(horizon, *shape):
    """Errors of forecasts `horizon` bars ahead, along the last axis: sums of that many shocks."""
    shocks = np.random.default_rng(horizon).normal(size=(*shape[:-1], shape[-1] + horizon))
    totals = shocks.cumsum(axis=-1)
    return totals[..., horizon:] - totals[..., :-horizon]


@pytest.mark.parametrize("horizon", [5, 30])
def test_overlapping_errors_seldom_break_a_true_tie(horizon):
    pairs = overlapping(horizon, 600, 2, 366) ** 2
    aware, unaware = ([diebold_mariano(*pair, h).p < 0.05 for pair in pairs] for h in (horizon, 1))
    assert np.mean(aware) < 0.065
    assert np.mean(unaware) > 0.2


def test_a_real_gap_is_found_despite_the_overlap():
    pairs = overlapping(5, 100, 2, 366) ** 2
    assert np.mean([diebold_mariano(a / 2, b, 5).p < 0.05 for a, b in pairs]) > 0.8


@pytest.mark.parametrize("horizon", [5, 30])
def test_overlapping_moves_seldom_show_a_false_sense_of_direction(horizon):
    found = [direction(*pair, horizon).p < 0.05 for pair in overlapping(horizon, 600, 2, 366)]
    assert np.mean(found) < 0.06


def test_overlapping_equals_stay_in_the_confidence_set():
    draws = overlapping(30, 100, 4, 366) ** 2
    assert np.mean([confidence_set(each.T, horizon=30).min() < 0.1 for each in draws]) < 0.14
