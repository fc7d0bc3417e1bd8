"""Tickers, through the real yfinance code and replayed replies."""

import csv
import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.bars import Bars
from btcwolf.errors import SourceError
from btcwolf.prices.yahoo import cache
from btcwolf.prices.yahoo.units import in_one_unit
from tests.support import SHARED, needs_shared
from tests.yahoo_replay import (
    CURRENCY,
    ELSEWHERE,
    FUTURES,
    LONDON,
    NEW_YORK,
    OFFLINE,
    TOKYO,
    XETRA,
    chart,
    replay,
    ticker,
    until,
)


@pytest.fixture
def yahoo(monkeypatch):
    """A coin, at noon on 2024-03-15, with that day's bar under way."""
    reply = chart(until("2024-03-15"), last_trade="2024-03-15T12:00")
    return replay(monkeypatch, {"X": reply}, now="2024-03-15T12:00")


def test_finished_bars_with_their_ranges(yahoo):
    series = ticker(" x ", current=True)
    assert (series.name, series.describe()["last"]) == ("X (Yahoo)", "2024-03-14")
    assert (series.dropped, series.notes) == (1, ("Left out 1 unfinished bar.",))
    assert (series.bars.close[-1], series.bars.high[-1], series.bars.low[-1]) == (158, 160, 156)
    assert (series.bars.open[-1], series.bars.volume[-1]) == (157, 1580)


def test_both_ends_are_inclusive(yahoo):
    series = ticker(start="2024-03-01", end="2024-03-03")
    assert series.iso(series.bars.times) == ["2024-03-01", "2024-03-02", "2024-03-03"]
    assert series.notes == ()


def test_five_years_unless_a_start_is_given(yahoo):
    yahoo.replies["X"] = chart(until("2024-03-14", rows=2500))
    assert ticker(end="2023-03-27").describe()["first"] == "2018-03-27"
    assert len(ticker(start="2000-01-01").bars) == 2500


def test_adjusted_closes_on_request(yahoo):
    bars = until("2024-03-14")
    yahoo.replies["X"] = chart(bars, adjusted=bars.close / 2)
    assert ticker().bars.close[0] == 100
    adjusted = ticker(column="adj close").bars
    assert (adjusted.close[0], adjusted.high[0]) == (50, 51)


@pytest.mark.parametrize(
    ("market", "last_bar", "last_trade", "now", "last"),
    [
        pytest.param(NEW_YORK, "03-15", "03-15T11:00", "03-15T15:00", "03-14", id="in session"),
        pytest.param(NEW_YORK, "03-15", "03-15T16:00", "03-15T20:05", "03-14", id="at the bell"),
        pytest.param(NEW_YORK, "03-15", "03-15T16:00", "03-15T21:00", "03-15", id="after hours"),
        pytest.param(NEW_YORK, "03-15", "03-15T16:00", "03-18T09:00", "03-15", id="weekend"),
        pytest.param(NEW_YORK, "03-28", "03-28T16:00", "03-30T09:00", "03-28", id="holiday"),
        pytest.param(NEW_YORK, "03-28", "04-01T10:00", "04-01T14:00", "03-28", id="after one"),
        pytest.param(TOKYO, "03-15", "03-15T15:30", "03-15T08:00", "03-15", id="ahead of UTC"),
        pytest.param(FUTURES, "03-15", "03-17T19:00", "03-17T23:00", "03-15", id="Sunday night"),
        pytest.param(CURRENCY, "03-15", "03-16T05:00", "03-17T12:00", "03-15", id="late tick"),
    ],
)
def test_current_prices_raise_no_alarm(yahoo, market, last_bar, last_trade, now, last):
    yahoo.replies["X"] = chart(until(f"2024-{last_bar}", "B"), market, f"2024-{last_trade}")
    yahoo.set_clock(f"2024-{now}")
    assert ticker(current=True).describe()["last"] == f"2024-{last}"


def test_a_long_holiday_is_allowed_where_there_has_been_one(yahoo):
    bars = until("2024-03-07", "B")
    yahoo.replies["X"] = chart(bars[(bars.close < 110) | (bars.close > 115)], ELSEWHERE)
    assert ticker(current=True).describe()["last"] == "2024-03-07"


@pytest.mark.parametrize(
    "reply",
    [
        pytest.param(chart(until("2024-03-13")), id="a coin lacks yesterday"),
        pytest.param(
            chart(replace(until("2024-03-15"), close=np.r_[np.ones(58), np.nan, 1])), id="null"
        ),
        pytest.param(chart(until("2024-03-13", "B"), NEW_YORK, "2024-03-14T16:00"), id="traded"),
        pytest.param(chart(until("2024-03-08", "B"), NEW_YORK, "2024-03-15T07:59"), id="a week"),
        pytest.param(chart(until("2023-11-01", "B"), NEW_YORK), id="delisted"),
    ],
)
def test_stale_prices_are_never_current(yahoo, reply):
    yahoo.replies["X"] = reply
    for end in (None, "2024-03-15", "2030-01-01"):
        with pytest.raises(SourceError, match="no X bar for 2024-03-14"):
            ticker(current=True, end=end)
    assert "no X bar for 2024-03-14" in " ".join(ticker().notes)
    assert len(ticker(current=True, end="2024-03-10").bars) > 50


def test_a_late_bar_is_fetched_once_it_is_there(yahoo):
    yahoo.replies["X"] = [chart(until("2024-03-13")), chart(until("2024-03-14"))]
    assert ticker().describe()["last"] == "2024-03-13"
    assert ticker(current=True).describe()["last"] == "2024-03-14"


def test_the_cache_serves_offline_only_what_it_covers(yahoo):
    first = ticker()
    yahoo.replies["X"] = OFFLINE
    yahoo.set_clock("2024-03-15T23:59")
    assert ticker(current=True).describe() == first.describe()
    yahoo.set_clock("2024-03-16T00:01")
    assert ticker(end="2024-03-14").bars.close.tolist() == first.bars.close.tolist()
    assert yahoo.requests == ["X"]
    for end in (None, "2024-03-15"):  # that day's bar was saved unfinished
        with pytest.raises(SourceError, match=r"cannot be reached.*: end 2024-03-14"):
            ticker(end=end)


def test_a_stock_needs_no_request_over_the_weekend(yahoo):
    yahoo.replies["X"] = chart(until("2024-03-15", "B"), NEW_YORK)
    for now in ("2024-03-16T09:00", "2024-03-17T09:00", "2024-03-18T15:00"):
        yahoo.set_clock(now)
        ticker(current=True)
    assert yahoo.requests == ["X"]


def test_prices_from_before_and_after_a_split_never_mix(yahoo):
    ticker()
    later = until("2024-03-20", rows=65)
    yahoo.replies["X"] = chart(Bars.of_closes(later.times, later.close / 4))
    yahoo.set_clock("2024-03-21T09:00")
    assert ticker().bars.close.tolist() == (later.close / 4).tolist()
    assert ticker(end="2024-02-01").bars.close[0] == 25


@pytest.mark.parametrize("keep", [0, 3, 500])
def test_a_damaged_cache_is_fetched_again(yahoo, home, keep):
    ticker()
    (path,) = (home / "cache" / "yahoo").iterdir()
    path.write_bytes(path.read_bytes()[:keep])
    assert len(ticker().bars) == 59
    assert yahoo.requests == ["X", "X"]


def test_a_cache_file_in_numpys_format_is_passed_over_and_ages_out(yahoo, home, monkeypatch):
    monkeypatch.setattr(cache, "MOST_SYMBOLS", 1)
    old = home / "cache" / "yahoo" / f"{hashlib.sha256(b'X').hexdigest()[:24]}.npz"
    old.parent.mkdir(parents=True)
    np.savez(old, times=until("2024-03-14").times, prices=np.ones((3, 60)))
    assert ticker().bars.close[-1] == 158
    assert not old.exists()


def test_a_cache_that_cannot_be_written_is_no_failure(yahoo, home):
    home.write_text("a file where the folder should be")
    assert len(ticker().bars) == 59


def test_the_cache_is_bounded(yahoo, home, monkeypatch):
    monkeypatch.setattr(cache, "MOST_SYMBOLS", 2)
    for symbol in ("^GSPC", "EURUSD=X", "M&M.NS"):
        yahoo.replies[symbol] = yahoo.replies["X"]
        ticker(symbol)
    assert len(list((home / "cache" / "yahoo").iterdir())) == 2
    assert cache.recall("M&M.NS") is not None


def with_stamps(reply, **stamps):
    """`last="..."` and `before="..."` move the last two rows to these moments in UTC."""
    times = reply["chart"]["result"][0]["timestamp"]
    for name, moment in stamps.items():
        times[{"last": -1, "before": -2}[name]] = int(pd.Timestamp(moment).timestamp())
    return reply


@pytest.mark.parametrize(("later", "close"), [(170, 170), (np.nan, 158)])
def test_of_two_rows_for_a_day_the_later_price_counts(yahoo, later, close):
    bars = Bars(until("2024-03-15").times, np.r_[100:159, later])
    yahoo.replies["X"] = with_stamps(chart(bars), last="2024-03-14T23:58")
    series = ticker()
    assert (series.describe()["last"], series.bars.close[-1]) == ("2024-03-14", close)


def test_a_bar_stamped_an_hour_early_keeps_its_date_and_so_does_a_late_trade(yahoo):
    reply = chart(until("2024-03-14"), last_trade="2024-03-14T23:00")
    yahoo.replies["X"] = with_stamps(reply, before="2024-03-12T23:00", last="2024-03-14T23:00")
    assert ticker().bars.times.tolist() == until("2024-03-14").times.tolist()


def null_last_row(market, last_trade, **quote):
    bars = Bars(until("2024-03-14", "B").times, np.r_[100:159, np.nan])
    return chart(bars, market, last_trade, **{"regularMarketPrice": 159.5} | quote)


@pytest.mark.parametrize("column", [None, "Adj Close"])
def test_a_null_last_row_takes_the_quoted_close_until_it_is_filled(yahoo, column):
    day = {"regularMarketDayHigh": 161, "regularMarketDayLow": 157, "regularMarketVolume": 9}
    filled = chart(until("2024-03-14", "B"), XETRA)
    yahoo.replies["X"] = [null_last_row(XETRA, "2024-03-14T17:35", **day), filled]
    yahoo.set_clock("2024-03-15T06:00")
    series = ticker(current=True, column=column)
    last = series.bars[-1:]
    assert np.r_[last.close, last.high, last.low, last.volume].tolist() == [159.5, 161, 157, 9]
    assert "close of 2024-03-14 from Yahoo's quote" in " ".join(series.notes)
    yahoo.set_clock("2024-03-15T07:00")
    assert ticker(current=True, column=column).bars.close[-1] == 159


def test_the_quote_of_a_running_session_is_no_close(yahoo):
    yahoo.replies["X"] = null_last_row(XETRA, "2024-03-14T15:00")
    yahoo.set_clock("2024-03-14T14:15")
    series = ticker(current=True)
    assert (series.describe()["last"], series.cut) == ("2024-03-13", True)


@pytest.mark.parametrize("last_trade", ["03-13T17:35", "03-14T08:00", "03-15T12:45"])
def test_the_quote_of_another_session_is_no_close(yahoo, last_trade):
    yahoo.replies["X"] = null_last_row(XETRA, f"2024-{last_trade}")
    with pytest.raises(SourceError, match="no X bar for 2024-03-14"):
        ticker(current=True)


@pytest.mark.parametrize(
    ("currency", "ratio"), [("GBp", 100), ("ZAc", 100), ("ILA", 100), ("KWF", 1000)]
)
@pytest.mark.parametrize("rows", [np.s_[30:31], np.s_[30:], np.s_[:30], np.s_[-1:], np.s_[1:]])
def test_pence_and_pounds_do_not_mix(yahoo, currency, ratio, rows):
    true, scale = until("2024-03-14", "B"), np.ones(60)
    scale[rows] /= ratio
    mixed = Bars(true.times, true.close * scale, true.high * scale, true.low, true.open * scale)
    yahoo.replies["X"] = chart(mixed, LONDON, currency=currency)
    series = ticker()
    for name in ("close", "high", "low", "open"):
        assert getattr(series.bars, name) == pytest.approx(getattr(true, name))
    assert f"Converted {(scale < 1).sum()} bar" in " ".join(series.notes)


def test_a_quote_in_pounds_fills_a_null_row_in_pence(yahoo):
    quote = {"regularMarketPrice": 1.595, "currency": "GBp"}
    yahoo.replies["X"] = null_last_row(LONDON, "2024-03-14T16:35", **quote)
    for column in (None, "Adj Close"):
        assert ticker(column=column).bars.close[-2:] == pytest.approx([158, 159.5])


@given(st.integers(0, 2**32 - 1), st.sampled_from(["GBp", "GBP"]))
def test_any_mix_of_units_is_undone(seed, currency):
    random = np.random.default_rng(seed)
    close = 50 * np.exp(random.normal(0, 0.1, 60).cumsum())
    close[1:-1][random.random(58) < 0.1] = np.nan
    adjusted = close * np.geomspace(0.005, 1, 60)  # after a century of dividends
    wrong = random.random((2, 60)) < random.random()
    wrong[0, random.choice(np.flatnonzero(close > 0))] = False
    scales = np.where(wrong, 0.01 if currency == "GBp" else 100, 1)
    mixed = Bars(until("2024-03-14").times, close * scales[0])
    bars, found = in_one_unit(mixed, adjusted * scales[1], currency)
    np.testing.assert_allclose([bars.close, found], [close, adjusted])


@pytest.mark.parametrize(("currency", "fall"), [("GBp", 20), ("USD", 100)])
def test_a_crash_is_no_change_of_unit(yahoo, currency, fall):
    bars = until("2024-03-14", "B")
    close = np.r_[bars.close[:30], bars.close[30:] / fall]
    yahoo.replies["X"] = chart(Bars(bars.times, close), LONDON, currency=currency)
    assert ticker().bars.close.tolist() == close.tolist()


def test_payouts_count_unless_a_column_is_given(yahoo):
    times = until("2024-03-14", "B", 400).times
    adjusted = 50 * np.exp(np.random.default_rng(0).normal(2e-4, 1e-4, 400).cumsum())
    close = adjusted * 1.004 ** (np.arange(400)[::-1] // 21)
    yahoo.replies["X"] = chart(Bars(times, close), NEW_YORK, adjusted=adjusted)
    for column, name, prices in ((None, "Adj Close", adjusted), ("close", "Close", close)):
        series = ticker(column=column)
        assert (series.column, series.bars.close.tolist()) == (name, prices.tolist())


def test_a_spike_in_another_unit_is_left_out(yahoo):
    bars = until("2024-03-14", "B")
    close = np.where(bars.close == 130, 13_000, bars.close)
    yahoo.replies["X"] = chart(Bars(bars.times, close), NEW_YORK)
    assert ticker().bars.close.tolist() == [*range(100, 130), *range(131, 160)]


def test_currency_ranges_do_not_give_away_the_next_move(yahoo):
    path = np.exp(np.random.default_rng(0).normal(0, 0.005, 401).cumsum())
    close, high, low = path[:-1], np.maximum(path[:-1], path[1:]), np.minimum(path[:-1], path[1:])
    times = until("2024-03-14", "B", 400).times
    yahoo.replies["X"] = chart(Bars(times, close, high * 1.001, low / 1.001, close), CURRENCY)
    bars = ticker().bars
    assert bars.close.tolist() == close.tolist()
    assert np.isnan(bars.high[-300:]).all()


@needs_shared
def test_recorded_replies(monkeypatch):
    answers = csv.DictReader(
        (SHARED / "answers.tsv").read_text("utf-8").splitlines(), delimiter="\t"
    )
    recorded = [a for a in answers if a["file"].startswith("yahoo/") and a["first"]]
    assert recorded
    for number, answer in enumerate(recorded):
        replay(monkeypatch, {f"S{number}": (SHARED / answer["file"]).read_text()})
        found = ticker(f"S{number}", start=answer["first"], end=answer["last"]).describe()
        for key in ("rows", "first", "last", "first_close", "last_close"):
            assert str(found[key]) == answer[key]
    replay(monkeypatch, {"AAPL": (SHARED / "yahoo" / "chart-aapl-no-bars.json").read_text()})
    with pytest.raises(SourceError, match="sent no prices"):
        ticker("AAPL")
