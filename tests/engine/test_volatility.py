from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from btcwolf.engine.bars import Bars, Scale
from tests.support import candles, target_of

pytestmark = pytest.mark.filterwarnings("error")


def sigma_of(bars, horizon=1, coming=None):
    """For each origin."""
    return np.sqrt(target_of(bars, 20, horizon, coming=coming).expected_variance)


@st.composite
def awkward_bars(draw):
    bars = candles(np.full(150, 0.02), draw(st.sampled_from([1, 24, 168])), draw(st.integers(0, 9)))
    stretch = st.builds(slice, st.integers(0, 150), st.integers(0, 150)) | st.just(slice(None))
    flat = draw(stretch)
    bars.close[flat] = bars.high[flat] = bars.low[flat] = 100
    bars.low[draw(stretch)] = draw(st.sampled_from([np.nan, 0, -1, 1e-9, 1e9]))
    bars.times[draw(st.integers(1, 149)) :] += np.timedelta64(draw(st.integers(0, 99)), "h")
    size = draw(st.sampled_from([1e-15, 1, 1e9]))
    offset = draw(st.sampled_from([0, 101]))
    return Bars(
        bars.times, *((price - offset) * size for price in (bars.close, bars.high, bars.low))
    )


@given(awkward_bars(), st.sampled_from([1, 7]))
def test_sigma_is_finite_and_positive(bars, horizon):
    sigma = sigma_of(bars, horizon)
    assert len(sigma) == len(bars)
    assert np.isfinite(sigma).all()
    assert (sigma > 0).all()


@given(awkward_bars(), st.integers(20, 143), st.sampled_from([1, 7]))
def test_cutting_the_future_changes_no_bit(bars, cut, horizon):
    assume(Scale.of(bars.close[:cut]) is Scale.of(bars.close))
    early = sigma_of(bars[:cut], horizon, bars.times[cut : cut + horizon])
    assert np.array_equal(early, sigma_of(bars, horizon)[:cut])


@pytest.mark.parametrize("size", [1e-15, 1e9])
def test_the_unit_of_price_does_not_matter(size):
    bars = candles(np.full(300, 0.02))

    def moved(by, size):
        return Bars(bars.times, *((p - by) * size for p in (bars.close, bars.high, bars.low)))

    assert sigma_of(moved(0, size)) == pytest.approx(sigma_of(moved(0, 1)))
    assert sigma_of(moved(101, size)) / size == pytest.approx(sigma_of(moved(101, 1)))


@pytest.mark.parametrize(("hours", "cycle", "quiet"), [(24, 7, 2), (1, 24, 8)])
def test_quiet_weekends_and_nights_are_learnt(hours, cycle, quiet):
    calm = np.arange(1000 + 100 * cycle) % cycle < quiet
    sigma = sigma_of(candles(np.where(calm, 0.01, 0.02), hours))[-501:-1]
    assert sigma[calm[-500:]].mean() / sigma[~calm[-500:]].mean() == pytest.approx(0.5, abs=0.07)


def test_ranges_track_the_true_volatility_better_than_closes():
    truth = 0.02 * np.exp(0.7 * np.sin(np.arange(1500) / 30))
    bars = candles(truth)
    ranged, plain = (
        np.log(sigma_of(given)[299:-1] / truth[300:])
        for given in (bars, Bars.of_closes(bars.times, bars.close))
    )
    assert ranged.std() < plain.std() < 0.6 * np.log(truth).std()
    assert np.exp(ranged.mean()) == pytest.approx(1, rel=0.25)


def test_a_stray_low_soon_fades():
    bars = candles(np.full(600, 0.02))
    stray = replace(bars, low=np.where(np.arange(600) == 500, 1e-6, bars.low))
    until_its_echo = slice(530, 590)
    assert sigma_of(stray)[until_its_echo] == pytest.approx(sigma_of(bars)[until_its_echo], rel=0.2)
