import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import fftconvolve
from vmdpy import VMD

from btcwolf.engine.leaks.evidence import ROW_CHOICE
from btcwolf.engine.leaks.probe import probe
from btcwolf.errors import Cancelled, InputError
from tests.support import random_walk

ROWS = 400


def series(rows=ROWS, seed=0):
    bars = random_walk(rows, seed)
    return pd.Series(bars.close, pd.DatetimeIndex(bars.times), name="Close")


def only(build, prices=None, seed=0):
    (column,) = probe(build, series() if prices is None else prices, seed).columns
    return column


def reaches(build, prices=None):
    report = probe(build, series() if prices is None else prices)
    return [(column.name, column.reach) for column in report.columns]


def fft_mean(p, dtype=float):
    return fftconvolve(p.to_numpy(dtype), np.full(10, 0.1, dtype))[: len(p)]


CAUSAL = {
    "trailing mean": lambda p: p.rolling(20).mean(),
    "trailing skew": lambda p: p.pct_change().rolling(20).skew(),
    "dropped warm-up": lambda p: p.rolling(50).std().dropna(),
    "zero-filled warm-up": lambda p: p.rolling(50).std().fillna(0),
    "ewm": lambda p: p.ewm(span=12).mean(),
    "expanding z-score": lambda p: (p - p.expanding().mean()) / p.expanding().std(),
    "expanding rank": lambda p: p.expanding().rank(pct=True),
    "last week's close": lambda p: p.resample("W").last().reindex(p.index, method="ffill"),
    "fft": fft_mean,
    "single-precision fft": lambda p: fft_mean(p, np.float32),
    "ratio to single-precision fft": lambda p: p / fft_mean(p, np.float32),
    "nothing but rounding": lambda p: np.fft.irfft(np.fft.rfft(p), len(p)) - p,
    "single precision": lambda p: p.astype("float32").diff(),
    "infinities": lambda p: 1 / p.diff().clip(lower=0),
    "nullable flags": lambda p: p.convert_dtypes().diff() > 0,
    "text": lambda p: p.diff().gt(0).map({True: "up", False: "down"}),
    "dates": lambda p: p.index.to_series().where(p == p.cummax()).ffill(),
    "dummies": lambda p: pd.get_dummies(p.index.to_series().dt.to_period("Q")),
    "shorter array": lambda p: np.diff(p.to_numpy()),
    "row numbers": lambda p: p.reset_index(drop=True).diff(3).dropna(),
    "newest first": lambda p: p.diff()[::-1],
}
BOUNDED = {
    "tomorrow": (lambda p: p.shift(-1), 1),
    "tomorrow, dropped": (lambda p: p.shift(-1).dropna(), 1),
    "tomorrow's direction": (lambda p: p.shift(-1) > p, 1),
    "tomorrow as text": (lambda p: (p.shift(-1) > p).map({True: "up", False: "down"}), 1),
    "a trace of tomorrow": (lambda p: p + 1e-3 * p.shift(-1).fillna(0), 1),
    "gradient": (lambda p: np.gradient(p.to_numpy()), 1),
    "centred mean": (lambda p: p.rolling(21, center=True).mean(), 10),
    "centred, dropped": (lambda p: p.rolling(101, center=True).mean().dropna(), 50),
    "centred, no gaps": (lambda p: p.rolling(7, center=True, min_periods=1).mean(), 3),
    "centred median": (lambda p: p.rolling(11, center=True).median(), 5),
    "centred minimum": (lambda p: p.rolling(11, center=True).min(), 5),
    "backfilled warm-up": (lambda p: p.rolling(20).mean().bfill(), 19),
    "backfilled first return": (lambda p: p.pct_change().bfill(), 1),
    "backfilled weeks": (lambda p: p.resample("W").last().reindex(p.index, method="bfill"), 6),
    "one backfilled hole": (lambda p: p.mask(np.arange(len(p)) == 123).bfill(), 1),
    "one interpolated hole": (lambda p: p.mask(np.arange(len(p)) == 123).interpolate(), 1),
    "ratio to a backfilled warm-up": (lambda p: p / p.rolling(30).mean().bfill(), 29),
    "monthly mean": (lambda p: p.groupby(p.index.to_period("M")).transform("mean"), 30),
}
WHOLE = {
    "z-score": lambda p: (p - p.mean()) / p.std(),
    "z-score of returns": lambda p: (r := p.pct_change().dropna()) / r.std(),
    "min-max": lambda p: (p - p.min()) / (p.max() - p.min()),
    "rank": lambda p: p.rank(pct=True),
    "rank with ties": lambda p: (p / p.iloc[0]).round(1).rank(),
    "constant": lambda p: p * 0 + p.mean(),
    "mean-filled warm-up": lambda p: p.rolling(5).mean().fillna(p.mean()),
    "share of the length": lambda p: np.linspace(1, 2, len(p)),
}


@pytest.mark.parametrize("size", [1e-9, 1, 1e7])
@pytest.mark.parametrize("name", CAUSAL)
def test_causal_features_raise_no_alarm(name, size):
    report = probe(CAUSAL[name], series() * size)
    assert not report.leaks
    assert report.deterministic


@pytest.mark.parametrize("name", BOUNDED)
def test_reach_is_exact(name):
    build, reach = BOUNDED[name]
    column = only(build)
    assert (column.reach, column.at_least) == (reach, False)


@pytest.mark.parametrize("name", WHOLE)
def test_whole_series_statistics_see_as_far_as_was_probed(name):
    column = only(WHOLE[name])
    assert column.at_least
    assert column.reach > ROWS / 2


def test_rounding_in_a_series_that_grew_a_thousandfold_is_no_leak():
    prices = series() * np.geomspace(1, 1000, ROWS)
    assert not probe(CAUSAL["ratio to single-precision fft"], prices).leaks
    assert not probe(lambda p: fft_mean(p.pct_change().fillna(0), np.float32), prices).leaks


def test_whole_series_vmd_leaks_in_every_mode():
    report = probe(lambda p: VMD(p.to_numpy(), 2000, 0, 3, 0, 1, 1e-3)[0].T, series(120))
    assert [column.at_least for column in report.columns] == [True] * 3


@settings(max_examples=15)
@given(st.integers(1, 30), st.integers(0, 99), st.sampled_from([1e-12, 1, -1, 1e9]))
def test_a_lead_is_measured_and_a_lag_is_cleared(bars, seed, size):
    def build(p):
        return pd.DataFrame({"lead": p.shift(-bars), "lag": p.shift(bars)}).dropna()

    report = probe(build, series(200, seed) * size, seed)
    assert [column.reach for column in report.columns] == [bars, 0]


def test_shift_is_in_standard_deviations():
    prices = series()
    seen = []

    def build(p):
        seen.append(p)
        return p.shift(-1)

    shift = only(build, prices).shift
    leaps = [(p - prices).loc[lambda gap: gap != 0].abs().head(1).sum() for p in seen]
    assert shift == pytest.approx(max(leaps) / prices[1:].std(ddof=0))
    assert math.isnan(only(BOUNDED["tomorrow as text"][0]).shift)


def test_gaps_in_the_prices_show_a_backfill():
    prices = series().mask(np.arange(ROWS) == 77)
    assert only(lambda p: p.interpolate(), prices).reach == 1
    assert only(lambda p: p.ffill(), prices).reach == 0


def test_rows_chosen_by_the_future_leak():
    assert reaches(lambda p: p[p.shift(-1) > p]) == [("Close", 0), (ROW_CHOICE, 1)]
    assert reaches(lambda p: p[p.shift(1) > p]) == [("Close", 0)]


def test_random_columns_are_named_and_the_others_still_judged():
    rng = np.random.default_rng(0)

    def build(p):
        return pd.DataFrame({"noise": rng.random(len(p)), "lead": p.shift(-2), "lag": p.shift(2)})

    report = probe(build, series())
    verdicts = [(column.deterministic, column.reach) for column in report.columns]
    assert verdicts == [(False, 0), (True, 2), (True, 0)]
    assert not report.deterministic


def test_columns_that_share_a_name_are_judged_apart():
    assert reaches(lambda p: pd.concat([p, p.shift(-3)], axis=1)) == [("Close", 0), ("Close", 3)]


def test_a_function_may_change_its_input():
    def build(p):
        p.iloc[:] = np.log(p)
        p.index.name = "changed"
        return p

    prices = series()
    assert reaches(build, prices) == [("Close", 0)]
    pd.testing.assert_series_equal(prices, series())


def test_a_function_may_refuse_short_input():
    def build(p):
        return pd.DataFrame({"lag": p.diff().to_numpy(), "lead": p.diff(-1)}, series().index)

    assert reaches(build) == [("lag", 0), ("lead", 1)]


def test_many_columns_share_a_few_dozen_calls():
    calls = []

    def build(p):
        calls.append(len(p))
        return pd.DataFrame({bars: p.rolling(bars).max().bfill() for bars in range(2, 40)})

    assert all(reach > 0 for _, reach in reaches(build))
    assert len(calls) <= 55


@pytest.mark.parametrize(
    ("build", "note"),
    [
        (lambda p: np.diff(p), "no dates and 1 fewer"),
        (lambda p: series(), "use its argument"),
        (lambda p: p.to_frame().assign(blank=np.nan), "no values to check: blank"),
        (lambda p: p.asfreq("12h"), "no price has their date: 399"),
    ],
)
def test_blind_spots_are_stated(build, note):
    (stated,) = probe(build, series()).notes
    assert note in stated


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda p: None, "not NoneType"),
        (lambda p: np.zeros((len(p), 2, 2, 2)), "up to three dimensions"),
        (lambda p: np.vstack([p, p]), "2 rows without dates"),
        (lambda p: p[:0], "no values"),
        (lambda p: p.describe(), "no values for the dates"),
        (lambda p: p * np.nan, "only missing values"),
        (lambda p: pd.concat([p, p]), "several rows for one date"),
        (lambda p: p["Volume"], "failed with KeyError"),
        (lambda p: p if p.equals(series()) else None, "fails on most other prices"),
    ],
)
def test_unusable_functions_get_a_clear_error(build, message):
    with pytest.raises(InputError, match=message):
        probe(build, series())


@pytest.mark.parametrize(
    ("prices", "message"), [(series(5), "at least"), (series()[::-1], "order")]
)
def test_unusable_prices_get_a_clear_error(prices, message):
    with pytest.raises(InputError, match=message):
        probe(lambda p: p, prices)


def test_reports_import_without_pandas():
    code = "import sys, btcwolf.engine.leaks.probe; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_cancelling_stops_the_probe():
    def build(p):
        if len(p) < ROWS:
            raise Cancelled("Cancelled.")
        return p

    with pytest.raises(Cancelled):
        probe(build, series())
