import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.decompose import ceemdan, decompose, ewt, splitter
from btcwolf.engine.methods import DECOMPOSITIONS
from btcwolf.errors import InputError
from tests.support import SHARED, needs_shared

methods = pytest.mark.parametrize("method", DECOMPOSITIONS)
backends = pytest.mark.parametrize("backend", ["fast", "reference"])


@pytest.fixture(autouse=True, scope="module")
def few_trials():
    """EMD-signal takes seconds a signal for CEEMDAN's hundred."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ceemdan, "TRIALS", 3)
        yield


def walks(count, samples, seed=0):
    return np.random.default_rng(seed).normal(size=(count, samples)).cumsum(axis=1)


def parts(signals, method, modes=5, backend="fast"):
    return decompose(np.atleast_2d(signals), splitter(DECOMPOSITIONS[method], backend), modes)


@methods
@given(st.integers(16, 300), st.integers(2, 12), st.integers(-9, 9), st.integers(0, 999))
def test_rows_sum_to_any_input_and_their_count_is_fixed(method, samples, modes, power, seed):
    signals = (
        walks(2, samples, seed).round(seed % 3) + 50
    ) * 10.0**power  # rounding makes plateaus
    found = parts(signals, method, modes)
    assert found.shape == (2, modes + 1, samples)
    np.testing.assert_allclose(found.sum(axis=1), signals, rtol=1e-9)


@pytest.mark.parametrize("method", ["modwt", "ewt", "emd", "ssa"])
@pytest.mark.parametrize(("samples", "modes"), [(256, 5), (101, 3), (37, 7)])
def test_equal_to_the_stock_library(method, samples, modes):
    signals = walks(40, samples)
    theirs = parts(signals, method, modes, "reference")
    np.testing.assert_allclose(parts(signals, method, modes), theirs, atol=1e-9)


@pytest.mark.parametrize(("samples", "modes"), [(256, 5), (101, 2), (37, 12), (16, 6)])
def test_ceemdan_equals_emd_signals(samples, modes):
    signals = walks(8, samples)
    theirs = parts(signals, "ceemdan", modes, "reference")
    np.testing.assert_allclose(parts(signals, "ceemdan", modes), theirs, atol=1e-9)


@pytest.mark.parametrize("method", ["emd", "ceemdan"])
def test_plateaus_are_sifted_as_emd_signal_sifts_them(method):
    signals = np.repeat(walks(5, 40), np.tile([1, 1, 2, 3, 4], 8), axis=1)
    theirs = parts(signals, method, backend="reference")
    np.testing.assert_allclose(parts(signals, method), theirs, atol=1e-9)


@methods
def test_a_signal_is_split_alike_to_the_bit_whatever_shares_its_batch(method):
    signals, others = walks(6, 75), walks(6, 75, seed=1)
    others[0], others[1], others[3] = 1.0, np.arange(75), signals[3]
    np.testing.assert_array_equal(parts(signals, method)[3], parts(others, method)[3])


def test_vmd_is_within_a_hundredth_of_a_deviation_of_vmdpy():
    signals = walks(12, 256)
    gaps = np.abs(parts(signals, "vmd") - parts(signals, "vmd", backend="reference"))
    assert (gaps.max(axis=(1, 2)) < 0.01 * signals.std(axis=1)).all()


def test_ewt_boundaries_are_ewtpys():
    from ewtpy import EWT1D

    signals = walks(10, 256)
    signals -= signals.mean(axis=1, keepdims=True)
    np.testing.assert_allclose(ewt.boundaries(signals, 5), [EWT1D(x, N=5)[2] for x in signals])


@needs_shared
def test_modwt_equals_waveslim():
    r = pd.read_csv(SHARED / "reference" / "modwt-waveslim.csv")
    expected = r[["la8_mrarefl_S2", "la8_mrarefl_D2", "la8_mrarefl_D1"]].to_numpy().T
    np.testing.assert_allclose(
        parts(r["x"].to_numpy(float), "modwt", 3)[0, :3], expected, atol=1e-9
    )


@backends
def test_modwt_does_not_wrap_the_oldest_value_round_to_the_newest(backend):
    assert parts(np.linspace(100, 200, 256), "modwt", backend=backend)[0, 0, -1] > 197


@methods
@backends
def test_odd_lengths_keep_the_newest_sample_in_its_place(method, backend):
    signal = walks(1, 129)[0] / 20 + np.sin(np.arange(129.0))
    signal[-3] += 30
    modes = parts(signal, method, backend=backend)[0, :-1]
    assert modes.sum(axis=0).argmax() == 126


@methods
@backends
def test_tiny_prices_behave_like_large_ones(method, backend):
    signal = walks(1, 128) + 100
    tiny = parts(signal * 3e-9, method, backend=backend)
    np.testing.assert_allclose(tiny / 3e-9, parts(signal, method, backend=backend), atol=1e-6)


@methods
@backends
def test_a_flat_window_is_all_trend(method, backend):
    found = parts(np.full(70, 0.1), method, backend=backend)[0]
    np.testing.assert_allclose(found[0], 0.1)
    assert not found[1:].any()


@pytest.mark.parametrize("method", ["modwt", "emd", "vmd"])
def test_two_tones_come_apart_slow_first(method):
    t = np.arange(512)
    slow, fast = np.sin(2 * np.pi * t / 64), 0.5 * np.sin(2 * np.pi * t / 2.9)
    found = parts(slow + fast, method, 2)[0, :, 30:-30]
    assert np.corrcoef(found[0], slow[30:-30])[0, 1] > 0.97
    assert np.corrcoef(found[1], fast[30:-30])[0, 1] > 0.97


def test_ewt_invents_no_bands_where_there_are_no_peaks():
    found = parts(np.arange(64.0), "ewt")[0]
    assert found[1].any()
    assert not found[2:].any()


@backends
@pytest.mark.parametrize("method", ["emd", "ceemdan"])
def test_sifting_leaves_a_steady_rise_all_trend(method, backend):
    assert not parts(np.arange(32.0), method, backend=backend)[0, 1:].any()


@backends
def test_ssa_makes_no_rows_out_of_rounding(backend):
    line = parts(np.arange(100.0), "ssa", backend=backend)[0]  # a line has rank two
    assert line.any(axis=1).tolist() == [True, True, False, False, False, False]


def test_ssa_gives_each_tone_a_pair_of_rows_in_order_of_frequency_not_size():
    t = np.arange(512)
    slow, fast = np.sin(2 * np.pi * t / 16), 3 * np.sin(2 * np.pi * t / 4)
    found = parts(slow + fast, "ssa", 4)[0]
    np.testing.assert_allclose(
        [found[:2].sum(axis=0), found[2:4].sum(axis=0)], [slow, fast], atol=0.02
    )


def test_vmdpy_is_refused_a_length_that_would_exhaust_memory():
    with pytest.raises(InputError, match="10,000"):
        parts(walks(1, 10_001), "vmd", backend="reference")
