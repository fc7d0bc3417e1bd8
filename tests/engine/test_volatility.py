from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.bars import Bars, Scale
from btcwolf.engine.risk.volatility import volatility

pytestmark = pytest.mark.filterwarnings("error")


def simulate(deviations, hours=24, seed=0):
    """Bars whose highs and lows come from a path of 24 ticks each."""
    ticks = np.random.default_rng(seed).normal(size=(len(deviations), 24)) / 24**0.5
    path = 100 * np.exp((ticks * deviations[:, None]).cumsum()).reshape(-1, 24)
    times = np.datetime64("2020-01-06", "s") + np.arange(len(path)) * np.timedelta64(hours, "h")
    return Bars(times, path[:, -1].copy(), path.max(axis=1), path.min(axis=1))


def sigma_of(bars, scale=Scale.LOG):
    return volatility(bars, bars.times[-1] + (bars.times[-1] - bars.times[-2]), scale)


@st.composite
def awkward_bars(draw):
    bars = simulate(
        np.full(150, 0.02), draw(st.sampled_from([1, 24, 168])), draw(st.integers(0, 9))
    )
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


@given(awkward_bars())
def test_sigma_is_finite_and_positive(bars):
    sigma = sigma_of(bars, Scale.of(bars.close))
    assert len(sigma) == len(bars) + 1
    assert np.isfinite(sigma).all()
    assert (sigma > 0).all()


@given(awkward_bars(), st.integers(1, 149))
def test_cutting_the_future_changes_no_bit(bars, cut):
    scale = Scale.of(bars.close)
    early = volatility(bars[:cut], bars.times[cut], scale)
    assert np.array_equal(early, sigma_of(bars, scale)[: cut + 1])


@pytest.mark.parametrize("size", [1e-15, 1e9])
def test_the_unit_of_price_does_not_matter(size):
    bars = simulate(np.full(300, 0.02))
    scaled = Bars(bars.times, bars.close * size, bars.high * size, bars.low * size)
    assert sigma_of(scaled) == pytest.approx(sigma_of(bars))
    assert sigma_of(scaled, Scale.LINEAR) / size == pytest.approx(sigma_of(bars, Scale.LINEAR))


@pytest.mark.parametrize(("hours", "cycle", "quiet"), [(24, 7, 2), (1, 24, 8)])
def test_quiet_weekends_and_nights_are_learnt(hours, cycle, quiet):
    calm = np.arange(1500) % cycle < quiet
    sigma = sigma_of(simulate(np.where(calm, 0.01, 0.02), hours))[1000:-1]
    assert sigma[calm[1000:]].mean() / sigma[~calm[1000:]].mean() == pytest.approx(0.5, abs=0.07)


def test_ranges_track_the_true_volatility_better_than_closes():
    truth = 0.02 * np.exp(0.7 * np.sin(np.arange(1500) / 30))
    bars = simulate(truth)
    ranged, plain = (
        np.log(sigma_of(given)[300:-1] / truth[300:])
        for given in (bars, Bars.of_closes(bars.times, bars.close))
    )
    assert ranged.std() < plain.std() < 0.6 * np.log(truth).std()
    assert np.exp(ranged.mean()) == pytest.approx(np.sqrt(2 / np.pi), rel=0.25)


def test_a_stray_low_soon_fades():
    bars = simulate(np.full(600, 0.02))
    stray = replace(bars, low=np.where(np.arange(600) == 500, 1e-6, bars.low))
    assert sigma_of(stray)[530:] == pytest.approx(sigma_of(bars)[530:], rel=0.2)
