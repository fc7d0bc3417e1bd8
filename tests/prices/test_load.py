"""Options, the sample, pandas objects, and the cleaning that every source shares."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from btcwolf.errors import InputError
from btcwolf.prices.load import from_pandas, load
from btcwolf.prices.source import Source


def counting(times):
    return pd.Series(np.arange(len(times)) + 100.0, pd.DatetimeIndex(times))


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"data": "a.csv", "ticker": "A"}, "ticker"),
        ({"data": " "}, "data"),
        ({"ticker": ""}, "ticker"),
        ({"column": "Open"}, "column"),
        ({"ticker": "A", "column": "Volume"}, "column"),
        ({"ticker": "A", "symbol": "B"}, "symbol"),
        ({"start": "01/02/2020"}, "start"),
        ({"end": "2021-02-30"}, "end"),
        ({"end": "2021-02-03T10:00+02:00"}, "end"),
        ({"start": "2021-01-02", "end": "2021-01-01"}, "start"),
        ({"start": "2026-01-01"}, "start"),
        ({"end": "2001-01-01"}, "end"),
    ],
)
def test_bad_options_name_their_field(options, field):
    with pytest.raises(InputError) as caught:
        load(Source(**options))
    assert caught.value.field == field


def test_the_sample_is_named_and_has_every_day():
    series = load(Source())
    assert "bundled Coin Metrics sample" in series.name
    assert "ticker BTC-USD" in series.notes[0]
    assert (series.bars.times == pd.date_range("2018-03-27", "2025-04-14")).all()
    assert len(load(Source(start="2018-03-27", end="2023-03-27")).bars) == 1827


def test_the_sample_and_files_need_no_heavy_library(tmp_path):
    (tmp_path / "a.csv").write_text("Date,Close\n2024-01-01,5\n")
    code = (
        "import sys; from btcwolf.prices.load import Source, load;"
        "load(Source()); load(Source(sys.argv[1]));"
        "print({'pandas', 'yfinance'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.csv"]).strip()
        == b"set()"
    )


def test_a_bare_end_date_takes_the_whole_day(read):
    text = counting(pd.date_range("2024-01-01", periods=72, freq="h")).to_csv(header=["Close"])
    assert len(read(text, start="2024-01-02", end="2024-01-02").bars) == 24
    assert len(read(text, start="2024-01-02", end="2024-01-02 05:00").bars) == 6


def test_only_rows_in_range_are_counted(read):
    series = read("Date,Close\n2024-01-01,-3\n2024-01-02,\n2024-01-03,5\n", start="2024-01-03")
    assert (series.dropped, series.notes) == (0, ())


@pytest.mark.parametrize("direction", [1, -1])
def test_gaps_and_repeats_are_left_out_and_reported(direction):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta([0, 1, 2, 3, 3, 3, 4], unit="D")
    prices = pd.Series([5, np.nan, 0, 6, 7, np.nan, -1], days)
    series = from_pandas(prices.iloc[::direction])
    assert (series.bars.close.tolist(), series.dropped) == ([5, 7, -1], 4)
    assert series.notes == (
        "Left out 2 rows without a close.",
        "Left out 1 row with a close of zero.",
        "Left out 1 row with a repeated date, keeping the latest.",
        "With 1 negative close, the series is modelled in differences instead of log returns.",
    )


@pytest.mark.parametrize(
    ("freq", "last", "zone", "dropped"),
    [
        ("D", "2024-03-13", None, 1),
        ("D", "2024-03-12", None, 0),
        ("D", "2024-03-13", "Asia/Tokyo", 0),
        ("D", "2024-03-14", "Asia/Tokyo", 1),
        ("h", "2024-03-13 20:00", None, 1),
        ("h", "2024-03-13 19:00", None, 0),
        ("h", "2024-03-13 16:00", "America/New_York", 1),
        ("W-MON", "2024-03-11", None, 1),
        ("W-MON", "2024-03-04", None, 0),
        ("W-FRI", "2024-03-08", None, 0),
        ("W-FRI", "2024-03-15", None, 1),
        ("MS", "2024-03-01", None, 1),
        ("ME", "2024-02-29", None, 0),
        ("ME", "2024-03-31", None, 1),
    ],
)
def test_a_bar_under_way_is_left_out(set_clock, freq, last, zone, dropped):
    set_clock("2024-03-13T20:30")
    series = from_pandas(counting(pd.date_range(end=last, periods=30, freq=freq, tz=zone)))
    assert (len(series.bars), series.dropped) == (30 - dropped, dropped)


def test_a_live_quote_does_not_hide_the_week_under_way(set_clock):
    set_clock("2024-03-13T20:30")
    weeks = [*pd.date_range(end="2024-03-11", periods=30, freq="W-MON"), "2024-03-13"]
    assert from_pandas(counting(weeks)).describe()["last"] == "2024-03-04"


def test_a_series_that_runs_into_the_future_is_kept_and_flagged(set_clock):
    set_clock("2024-01-10T12:00")
    series = from_pandas(counting(pd.date_range("2024-01-01", periods=20)))
    assert (len(series.bars), series.notes) == (20, ("Kept 9 bars dated in the future.",))


def test_a_likely_split_without_adjusted_prices_is_flagged():
    series = from_pandas(pd.Series([400, 404, 102.0], pd.bdate_range("2024-01-01", periods=3)))
    assert "leaps on 2024-01-03" in series.notes[0]


def test_a_frame_from_yfinance_keeps_its_dates_and_sound_ranges():
    days = pd.date_range("2024-03-05", periods=10, tz="Asia/Tokyo")
    close = counting(days)
    frame = pd.DataFrame({("Close", "X"): close, ("High", "X"): close + 1, ("Low", "X"): close - 1})
    frame.iloc[3, 1] = 50
    bars = from_pandas(frame).bars
    assert (bars.times == days.tz_localize(None)).all()
    np.testing.assert_array_equal(bars.high, np.where(np.arange(10) == 3, np.nan, close + 1))


def test_a_ticker_named_like_a_column_and_a_volume_in_words_do_no_harm():
    close = counting(pd.date_range("2024-03-05", periods=10))
    columns = {"Close": close, "High": close + 1, "Low": close - 2, "Volume": "1.2K"}
    bars = from_pandas(pd.DataFrame({(name, "LOW"): v for name, v in columns.items()})).bars
    assert (bars.low == close - 2).all() and np.isnan(bars.volume).all()


MONTHS = pd.date_range("2023-01-01", periods=12, freq="MS")


@pytest.mark.parametrize(
    "index",
    [
        MONTHS.date,
        MONTHS.strftime("%Y-%m-%d"),
        MONTHS.strftime("%Y-%m"),
        MONTHS.tz_localize("Europe/Berlin").astype(str),
        MONTHS.astype(object),
        MONTHS.to_period("M"),
        MONTHS.to_period("M").astype(object),
    ],
)
def test_any_index_of_dates_reads_the_same(index):
    assert (from_pandas(pd.Series(np.arange(12.0) + 100, index)).bars.times == MONTHS).all()


def test_a_missing_label_is_counted():
    series = from_pandas(pd.Series([5.0, 6, 7], ["2024-01-01", None, "2024-01-03"]))
    assert (series.bars.close.tolist(), series.dropped) == ([5, 7], 1)


@pytest.mark.parametrize(
    ("prices", "cause"),
    [
        (pd.Series([1.0, 2.0]), "index of dates"),
        (pd.Series([1.0], ["01/02/2024"]), "index of dates"),
        (pd.Series([1.0], [20240101]), "index of dates"),
        (pd.Series([1.0], pd.to_timedelta([1], unit="D")), "index of dates"),
        (pd.Series([1.0], pd.MultiIndex.from_tuples([("A", MONTHS[0])])), "index of dates"),
        (pd.Series(["one"], pd.DatetimeIndex(["2024-01-01"])), "must be numbers"),
        (counting([]), "no prices"),
        (counting(["2024-01-01"]).to_frame("Open"), "Close column"),
        ([1.0, 2.0], "not list"),
    ],
)
def test_unusable_pandas_input(prices, cause):
    with pytest.raises(InputError, match=cause):
        from_pandas(prices)
