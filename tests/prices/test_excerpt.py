import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.prices.excerpt import Excerpt
from tests.support import daily, random_walk

SEEDS = st.integers(0, 999)


@given(SEEDS, st.sampled_from([1, 2, 1.5, 0.05, 1.003]), st.sets(st.integers(60, 99), max_size=2))
def test_a_series_is_known_after_rescaling_rounding_and_corrections(seed, scale, corrected):
    close = random_walk(110, seed).close
    restated = (close / scale).round(3)
    restated[list(corrected)] *= 1.05
    found = Excerpt.of(daily(close[:100].round(3))).scale_of(daily(restated))
    assert found == pytest.approx(scale, rel=1e-4)


@given(SEEDS, st.sampled_from([2e-4, 0.02]))
def test_a_fund_is_not_the_index_that_it_tracks(seed, tracking_error):
    index = random_walk(100, seed, 0.01).close * 50
    fund = index / 10 * np.exp(np.random.default_rng(seed + 1).normal(0, tracking_error, 100))
    assert Excerpt.of(daily(fund.round(2))).scale_of(daily(index.round(2))) is None


def test_a_long_flat_stretch_does_not_make_two_series_one():
    ours, theirs = (daily(np.repeat([*steps, 4.5], 50)) for steps in ((1, 2, 3), (7, 5, 4)))
    assert Excerpt.of(ours).scale_of(ours) == 1
    assert Excerpt.of(ours).scale_of(theirs) is None


def test_a_history_adjusted_for_an_earlier_split_leaves_the_units_alone():
    close = random_walk(101).close
    unadjusted = np.r_[2 * close[:99], close[99]]
    assert Excerpt.of(daily(unadjusted)).scale_of(daily(close)) == 1
