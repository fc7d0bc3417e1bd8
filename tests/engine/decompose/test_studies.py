"""CEEMDAN and SSA, which `all` leaves out, at their full settings."""

import numpy as np
import pytest
from PyEMD import CEEMDAN

from btcwolf.engine.decompose import ceemdan, decompose
from tests.engine.test_causality import BARS, TEST, changed_from, forecasts, moved
from tests.support import alone_and_issued, completed, cycles, random_walk, small

BOTH = "ceemdan,ssa"


def test_ceemdan_is_emd_signals_with_its_defaults_and_no_adapter():
    signal = random_walk(48).close
    theirs = CEEMDAN(parallel=False, seed=0)(signal - signal.mean(), max_imf=2)[::-1]
    theirs[0] += signal.mean()
    np.testing.assert_allclose(decompose(signal[None], ceemdan.split, 3)[0, :3], theirs, atol=1e-9)


def test_a_series_too_long_to_keep_its_noise_gets_the_same_noise(monkeypatch):
    signal = random_walk(200).close[None]
    shared = decompose(signal, ceemdan.split, 5)
    monkeypatch.setattr(ceemdan, "MAX_SHARED", 100)
    np.testing.assert_array_equal(decompose(signal, ceemdan.split, 5), shared)


@pytest.mark.parametrize(("protocol", "leaks"), [("causal", 0), ("whole", 2)])
def test_later_prices_move_forecasts_only_under_a_leaky_protocol(protocol, leaks):
    def upto(bars):
        return forecasts(bars, TEST + 47, BOTH, "linear", protocol=protocol)

    real = upto(BARS)
    assert len(moved(real, upto(BARS[: TEST + 48]))) == leaks
    assert len(moved(real, upto(changed_from(BARS, TEST + 47)))) == leaks


@pytest.mark.parametrize(("series", "low", "high"), [(cycles, 0, 0.4), (random_walk, 0.97, 1.05)])
def test_cycles_are_forecast_and_a_random_walk_is_not(series, low, high):
    ratios, _ = alone_and_issued(completed(series(600), BOTH, "linear", small(), save=False))
    assert len(ratios) == 2
    assert ((low < ratios) & (ratios < high)).all()
