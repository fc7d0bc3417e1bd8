"""Tickers, through the real yfinance code and replayed replies."""

import csv
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError, SourceError
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.prices.yahoo import cache
from tests.support import SHARED, needs_shared
from tests.yahoo_replay import NEW_YORK, OFFLINE, RATE_LIMITED, TOKYO, chart, replay

FUTURES = ("FUTURE", "America/New_York", "00:00", "23:59")
CURRENCY = ("CURRENCY", "Europe/London", "00:00", "23:59")


def until(last, freq="D", rows=60):
    close = 100.0 + np.arange(rows)
    times = pd.date_range(end=last, periods=rows, freq=freq).to_numpy("datetime64[s]")
    return Bars(times, close, close + 2, close - 2)


def ticker(symbol="X", current=False, **options):
    return load(Source(ticker=symbol, **options), current=current)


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
    yahoo.replies["X"] = chart(bars[(bars.close < 110) | (bars.close > 115)], TOKYO)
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


def without_bars():
    reply = chart(until("2024-03-14"))
    del reply["chart"]["result"][0]["timestamp"]
    reply["chart"]["result"][0]["indicators"] = {"quote": [{}]}
    return reply


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (OFFLINE, "cannot be reached"),
        (RATE_LIMITED, "limiting requests"),
        (without_bars(), "sent no prices"),
        ((503, "<html>Will be right back</html>"), "could not be read"),
        ({"chart": {"result": [{}]}}, "could not be read"),
    ],
)
def test_each_failure_has_its_message_after_bounded_retries(yahoo, reply, message):
    working, yahoo.replies["X"] = yahoo.replies["X"], reply
    with pytest.raises(SourceError, match=message):
        ticker()
    assert yahoo.pauses == [1, 3]
    yahoo.replies["X"] = working
    assert len(ticker().bars) == 59


def test_a_passing_failure_is_retried(yahoo):
    yahoo.replies["X"] = [OFFLINE, yahoo.replies["X"]]
    assert len(ticker().bars) == 59
    assert yahoo.pauses == [1]


@pytest.mark.parametrize("symbol", ["NOPE", "^N0PE", "A B", "../x", "X?range=1d"])
def test_unknown_and_impossible_symbols_are_not_retried(yahoo, symbol):
    with pytest.raises(InputError, match="symbol") as caught:
        ticker(symbol)
    assert (caught.value.field, yahoo.pauses) == ("ticker", [])


def test_the_cache_serves_offline_only_what_it_covers(yahoo):
    first = ticker()
    yahoo.replies["X"] = OFFLINE
    yahoo.set_clock("2024-03-15T23:59")
    assert ticker(current=True).describe() == first.describe()
    yahoo.set_clock("2024-03-16T00:01")
    assert ticker(end="2024-03-14").bars.close.tolist() == first.bars.close.tolist()
    assert yahoo.requests == ["X"]
    for end in (None, "2024-03-15"):  # that day's bar was saved unfinished
        with pytest.raises(SourceError, match=r"cannot be reached.*--end 2024-03-14"):
            ticker(end=end)


def test_a_stock_needs_no_request_over_the_weekend(yahoo):
    yahoo.replies["X"] = chart(until("2024-03-15", "B"), NEW_YORK)
    for now in ("2024-03-15T22:00", "2024-03-18T15:00"):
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


def test_a_cache_that_cannot_be_written_is_no_failure(yahoo, home):
    home.write_text("a file where the folder should be")
    assert len(ticker().bars) == 59


def test_the_cache_is_bounded_and_holds_yfinances_own(yahoo, home, monkeypatch):
    monkeypatch.setattr(cache, "MOST_SYMBOLS", 2)
    for symbol in ("^GSPC", "EURUSD=X", "M&M.NS"):
        yahoo.replies[symbol] = yahoo.replies["X"]
        ticker(symbol)
    assert len(list((home / "cache" / "yahoo").iterdir())) == 2
    assert cache.recall("M&M.NS") is not None
    assert list((home / "cache" / "yfinance").iterdir())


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
