import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import mean_pinball_loss

from btcwolf.engine.evaluate.scores import coverage, interval_score
from btcwolf.engine.risk.distribution import (
    LEVELS,
    USUAL,
    ErrorDistribution,
    student_share,
    student_size,
)
from btcwolf.engine.risk.errors import SHARES, past_errors
from tests.support import cycles, daily, random_walk, target_of

pytestmark = pytest.mark.filterwarnings("error")


def spread(levels, forecasts, sigma, start):
    """Arrays are by the bar forecast, and end with the bar after the last."""
    own, naive = (
        np.abs(levels[1:] - each) / sigma[1:-1] for each in (forecasts[1:-1], levels[:-1])
    )
    past = past_errors(own, levels, 1, start - 1, naive)
    return ErrorDistribution.of(forecasts[start:], sigma[start:], past, past.mean)


def bounds_of(errors, level):
    return errors.quantile(0.5 - level / 200), errors.quantile(0.5 + level / 200)


def above(errors, level):
    return errors.chance_beyond(level - errors.forecasts)[-1]


def spread_of(bars, start, steps=0.0):
    """Around the naive forecast plus `steps`."""
    levels = np.log(bars.close)
    sigma = np.append(np.nan, target_of(bars, min(start, 80)).sigma)
    return spread(levels, np.append(levels[0], levels) + steps, sigma, start)


def covered(bars, start, steps=0.0, level=90):
    lo, hi = bounds_of(spread_of(bars, start, steps), level)
    return coverage(np.log(bars.close[start:]), lo[:-1], hi[:-1])


def known_steps(rows, own_from):
    """What a system would forecast that knew the waves in `cycles`, from row `own_from` on."""
    waves = np.log(cycles(rows + 1).close / random_walk(rows + 1, step=0.005).close)
    return np.diff(waves, prepend=0) * (np.arange(rows + 1) >= own_from)


@pytest.mark.parametrize("level", LEVELS)
def test_heavy_tailed_clustered_returns_are_covered_as_stated(level):
    steps = np.random.default_rng(0).standard_t(4, 5000) * np.exp(np.sin(np.arange(5000) / 40))
    bars = daily(np.exp(0.01 * steps.cumsum()))
    assert covered(bars, 500, level=level) == pytest.approx(level, abs=1.5)


def test_short_series_are_covered_as_stated():
    shares = [covered(random_walk(100, seed), 80) for seed in range(60)]
    assert np.mean(shares) == pytest.approx(90, abs=2.5)


def test_bounds_blend_numpy_quantiles_of_the_latest_errors_with_the_usual_shape():
    levels = np.log(random_walk(1001).close)
    _, hi = bounds_of(spread(levels, np.append(levels[0], levels), np.ones(1002), 900), 80)
    errors = np.abs(np.diff(levels))[-750:]
    own, usual = np.quantile(errors, 0.8, method="weibull"), USUAL[SHARES == 0.8] * errors.mean()
    assert hi[-1] - levels[-1] == pytest.approx(0.75 * own + 0.25 * usual[0], rel=1e-3)


def test_the_closed_forms_are_students():
    shares = np.array([0, 0.3, 0.9, 0.9999])
    sizes = stats.t.ppf(0.5 + shares / 2, 4)
    assert student_size(shares) == pytest.approx(sizes)
    assert student_share(sizes) == pytest.approx(shares)


def test_a_skilful_system_gets_the_width_of_its_own_noise():
    steps = known_steps(1827, 1221)
    lo, hi = bounds_of(spread_of(cycles(1827), 1461, steps), 90)
    assert np.mean(hi - lo) == pytest.approx(2 * 1.645 * 0.005, rel=0.12)
    assert covered(cycles(1827), 1461, steps) == pytest.approx(90, abs=3)


def test_a_poor_system_gets_wider_intervals():
    steps = np.random.default_rng(1).normal(0, 0.06, 1828) * (np.arange(1828) >= 1221)
    assert covered(random_walk(1827), 1300, steps) == pytest.approx(90, abs=3)


def test_a_long_flat_stretch_does_not_narrow_what_follows():
    close = random_walk(700).close
    assert covered(daily(np.insert(close, 400, np.full(900, close[399]))), 1300) > 85


@given(st.integers(80, 199), st.integers(1, 199), st.sampled_from([0, 0.05, 1]))
def test_the_future_changes_no_bit_of_the_bounds(cut, own_from, skill):
    bars, steps = cycles(200), skill * known_steps(200, own_from)
    bounds = np.array(bounds_of(spread_of(bars, 80, steps), 90))[:, : cut - 79]
    other = daily(np.append(bars.close[:cut], random_walk(300, step=0.3).close[cut:]))
    changed = bounds_of(spread_of(other, 80, np.pad(steps[: cut + 1], (0, 300 - cut))), 90)
    assert np.array_equal(np.array(changed)[:, : cut - 79], bounds)
    tomorrow = bounds_of(spread_of(bars[:cut], cut, steps[: cut + 1]), 90)
    assert np.array_equal(tomorrow, bounds[:, -1:])


@given(st.integers(2, 150), st.integers(0, 99))
def test_bounds_nest_and_agree_with_the_chances(rows, seed):
    result = spread_of(random_walk(rows, seed), rows // 2)
    lo, hi = np.array([bounds_of(result, level) for level in LEVELS]).transpose(1, 0, 2)
    assert lo.shape == (len(LEVELS), rows - rows // 2 + 1)
    assert (np.diff(np.vstack([lo[::-1], hi]), axis=0) > 0).all()
    for level, lower, upper in zip(LEVELS, lo[:, -1], hi[:, -1], strict=True):
        assert above(result, lower) == pytest.approx(0.5 + level / 200)
        assert above(result, upper) == pytest.approx(0.5 - level / 200)


@pytest.mark.parametrize(
    "close", [random_walk(200).close, np.full(200, 5.0), 2.0 ** np.arange(200)]
)
def test_nothing_is_certain(close):
    result = spread_of(daily(close), 100)
    chances = [above(result, value) for value in (-np.inf, np.log(close[-1]), 1e300)]
    assert 1 > chances[0] > chances[1] == 0.5 > chances[2] > 0


@pytest.mark.parametrize("level", LEVELS)
def test_interval_score_is_the_scaled_pinball_loss_of_both_bounds(level):
    actual, centre = np.random.default_rng(0).normal(size=(2, 100))
    tail = (100 - level) / 200
    pinball = mean_pinball_loss(actual, centre - 1, alpha=tail)
    pinball += mean_pinball_loss(actual, centre + 1, alpha=1 - tail)
    assert interval_score(actual, centre - 1, centre + 1, level) == pytest.approx(pinball / tail)


def test_an_outcome_on_the_bound_is_covered():
    assert coverage(np.array([0, 1, 2, 3.0]), np.zeros(4), np.full(4, 2.0)) == 75


@pytest.mark.parametrize("horizon", [7, 30])
def test_long_horizons_are_covered_as_stated(horizon):
    shares = []
    for seed in range(12):
        steps = np.random.default_rng(seed).standard_t(5, 2000)
        target = target_of(daily(np.exp(0.01 * steps.cumsum())), 1000, horizon)
        tested = target.tested(target.with_band(target.naive))
        shares.append(coverage(target.actual(tested), *tested.band))
    assert np.mean(shares) == pytest.approx(90, abs=3)
