"""Which of a ticker's bars are due, finished or under way, and when Yahoo is asked again."""

from dataclasses import replace

import exchange_calendars
import numpy as np
import pandas as pd
import pytest

from btcwolf.engine.bars import Bars
from btcwolf.errors import SourceError
from btcwolf.prices.exchanges.lookup import timetable
from btcwolf.prices.yahoo.codes import MICS
from tests.yahoo_replay import (
    CRYPTO,
    CURRENCY,
    ELSEWHERE,
    FUND,
    FUTURES,
    LONDON,
    NEW_YORK,
    OFFLINE,
    SAO_PAULO,
    SEOUL,
    TOKYO,
    UNKNOWN,
    chart,
    replay,
    ticker,
    until,
)

INDEX = ("INDEX", *NEW_YORK[1:4], "SNP")


def traded(market, last_trade, close=159.0, **meta):
    """A reply whose last row is for the day of `last_trade`, on the exchange's clock."""
    bars = until(last_trade[:10], "D" if market is CRYPTO else "B")
    return chart(Bars(bars.times, np.r_[bars.close[:-1], close]), market, last_trade, **meta)


def last(**options):
    found = ticker(**options).describe()
    return found["last"], found["last_close"]


def test_every_exchange_that_is_named_has_a_calendar():
    assert [mic for mic in set(MICS.values()) if timetable(mic, quick=True) is None] == []


@pytest.mark.parametrize(
    ("market", "last_trade", "now", "finished"),
    [
        pytest.param(NEW_YORK, "2024-11-29T13:00", "18:29", False, id="a half day, settling"),
        pytest.param(NEW_YORK, "2024-11-29T13:00", "18:30", True, id="a half day"),
        pytest.param(NEW_YORK, "2024-03-08T15:31", "20:31", False, id="winter time"),
        pytest.param(NEW_YORK, "2024-03-11T16:00", "20:31", True, id="summer time"),
        pytest.param(SAO_PAULO, "2024-01-16T17:00", "20:40", False, id="Sao Paulo trades on"),
        pytest.param(SAO_PAULO, "2024-01-16T18:07", "21:40", True, id="Sao Paulo is over"),
        pytest.param(SEOUL, "2024-03-14T15:00", "06:35", False, id="Seoul's auction"),
        pytest.param(SEOUL, "2024-03-14T15:30", "07:00", True, id="Seoul is over"),
        pytest.param(SEOUL, "2024-03-14T17:40", "09:00", False, id="past the calendar's end"),
        pytest.param(ELSEWHERE, "2024-03-14T15:00", "09:45", False, id="past the stated end"),
        pytest.param(ELSEWHERE, "2024-03-14T14:30", "09:45", True, id="the stated end"),
        pytest.param(INDEX, "2024-03-14T16:45", "20:46", True, id="an index is restated"),
        pytest.param(FUND, "2024-03-14T20:00", "23:59", True, id="a fund is priced"),
    ],
)
def test_when_a_bar_is_finished(monkeypatch, market, last_trade, now, finished):
    replay(monkeypatch, {"X": traded(market, last_trade)}, f"{last_trade[:10]}T{now}")
    series = ticker()
    assert (series.bars.close[-1], series.cut) == ((159, False) if finished else (158, True))


def test_a_bar_that_changes_after_the_close_is_not_frozen(monkeypatch):
    replies = [traded(SAO_PAULO, "2024-01-19T18:00", close) for close in (159, 160, 161)]
    yahoo = replay(monkeypatch, {"X": replies})
    visits = {"19T21:31": 159, "19T21:40": 159, "19T22:00": 160, "20T12:00": 161, "21T12:00": 161}
    for now, close in visits.items():
        yahoo.set_clock(f"2024-01-{now}")
        assert last(current=True) == ("2024-01-19", close)
    assert len(yahoo.requests) == 3


@pytest.mark.parametrize("later", [OFFLINE, UNKNOWN, traded(NEW_YORK, "2024-03-13T16:00")])
def test_saved_prices_serve_if_a_second_look_brings_less(monkeypatch, later):
    replies = [traded(NEW_YORK, "2024-03-14T16:00"), later]
    yahoo = replay(monkeypatch, {"X": replies}, "2024-03-14T21:00")
    ticker()
    yahoo.set_clock("2024-03-15T09:00")
    series = ticker(current=True)
    assert series.describe()["last"] == "2024-03-14"
    assert "Used the prices saved at 2024-03-14 21:00 UTC." in series.notes[-1]


@pytest.mark.parametrize(
    "early",
    [
        pytest.param(chart(until("2024-03-13", "B"), FUND, "2024-03-14T08:06"), id="no row"),
        pytest.param(traded(FUND, "2024-03-14T08:06", 158), id="the day before again"),
        pytest.param(traded(FUND, "2024-03-14T09:45", np.nan, regularMarketPrice=158), id="null"),
        pytest.param(traded(FUND, "2024-03-14T08:06", 0), id="zero"),
    ],
)
def test_a_fund_is_stale_until_its_price_arrives(monkeypatch, early):
    priced = chart(until("2024-03-14", "B"), FUND, "2024-03-15T08:06")
    yahoo = replay(monkeypatch, {"X": [early, priced]}, "2024-03-14T22:00")
    with pytest.raises(SourceError, match="no X bar for 2024-03-14"):
        ticker(current=True)
    yahoo.set_clock("2024-03-15T12:30")
    assert last(current=True) == ("2024-03-14", 159)


def test_a_fund_may_be_priced_as_the_day_before(monkeypatch):
    replay(monkeypatch, {"X": traded(FUND, "2024-03-14T20:00", 158)}, "2024-03-15T01:00")
    assert last(current=True) == ("2024-03-14", 158)


@pytest.mark.parametrize("market", [CRYPTO, NEW_YORK, FUTURES, ELSEWHERE])
@pytest.mark.parametrize("null", [True, False])
@pytest.mark.parametrize("end", [None, "2024-03-13"])
def test_a_hole_is_asked_for_again(monkeypatch, market, null, end):
    whole = until("2024-03-14", "D" if market is CRYPTO else "B", rows=15)
    hole = whole.times == np.datetime64("2024-03-12")
    holed = replace(whole, close=np.where(hole, np.nan, whole.close)) if null else whole[~hole]
    yahoo = replay(monkeypatch, {"X": [chart(holed, market), chart(whole, market)]})
    for now, there in (("17:00", False), ("17:05", False), ("17:20", True), ("18:00", True)):
        yahoo.set_clock(f"2024-03-15T{now}")
        found = ticker(end=end or ("2024-03-14" if market is ELSEWHERE else None))
        assert (np.datetime64("2024-03-12") in found.bars.times) == there
    assert len(yahoo.requests) == 2


def test_an_old_hole_is_noted_and_gets_one_request_a_day(monkeypatch):
    whole = until("2024-03-14")
    replies = [chart(whole[whole.close != 110]), chart(whole)]
    yahoo = replay(monkeypatch, {"X": replies}, "2024-03-15T01:00")
    assert "no bar for 1 trading day, last on 2024-01-25" in ticker(end="2024-02-01").notes[-1]
    for now, rows in (("15T23:00", 17), ("16T01:00", 18), ("20T01:00", 18)):
        yahoo.set_clock(f"2024-03-{now}")
        assert len(ticker(end="2024-02-01").bars) == rows
    assert len(yahoo.requests) == 2


def test_a_missing_session_does_not_pass_as_a_holiday(monkeypatch):
    bars = until("2024-03-15", "B")
    reply = chart(bars[bars.close != 158], NEW_YORK, "2024-03-15T11:00")
    replay(monkeypatch, {"X": reply}, "2024-03-15T15:00")
    with pytest.raises(SourceError, match="no X bar for 2024-03-14"):
        ticker(current=True)


def test_a_long_holiday_needs_no_request(monkeypatch):
    shanghai = ("EQUITY", "Asia/Shanghai", "09:30", "15:00", "SHH")
    yahoo = replay(monkeypatch, {"X": chart(until("2024-02-08", "B", 20), shanghai)})
    for day in range(9, 19):  # the Spring Festival
        yahoo.set_clock(f"2024-02-{day:02}T12:00")
        series = ticker(current=True)
        assert (series.describe()["last"], series.cut) == ("2024-02-08", False)
    assert yahoo.requests == ["X"]


@pytest.mark.parametrize(
    ("market", "last_trade", "now", "end", "cut"),
    [
        pytest.param(NEW_YORK, "14T16:00", "15T13:00", None, False, id="before the open"),
        pytest.param(NEW_YORK, "14T16:00", "15T13:00", "14", False, id="an end that hides nothing"),
        pytest.param(NEW_YORK, "14T16:00", "15T13:00", "13", True, id="a hidden bar"),
        pytest.param(NEW_YORK, "15T11:00", "15T15:00", None, True, id="in session"),
        pytest.param(NEW_YORK, "15T11:00", "15T15:00", "14", True, id="a hidden running bar"),
        pytest.param(ELSEWHERE, "15T11:00", "15T05:30", None, True, id="with no calendar"),
        pytest.param(FUND, "14T20:00", "15T15:00", None, False, id="a fund has no running bar"),
        pytest.param(CRYPTO, "15T00:14", "15T00:15", None, False, id="a coin"),
        pytest.param(CRYPTO, "15T00:14", "15T00:15", "14", False, id="a coin to yesterday"),
        pytest.param(CRYPTO, "15T00:14", "15T00:15", "13", True, id="a coin's hidden bar"),
        pytest.param(CURRENCY, "15T12:00", "15T12:00", None, True, id="a currency"),
        pytest.param(FUTURES, "15T08:00", "15T12:00", None, False, id="a future"),
    ],
)
def test_cut_says_that_the_next_bar_is_no_secret(monkeypatch, market, last_trade, now, end, cut):
    replay(monkeypatch, {"X": traded(market, f"2024-03-{last_trade}")}, f"2024-03-{now}")
    for _ in ("fetched", "from the cache"):
        assert ticker(current=True, end=end and f"2024-03-{end}").cut is cut


@pytest.mark.parametrize("end", [None, "2024-03-28"])
def test_an_old_cache_cannot_show_that_the_next_bar_has_not_begun(monkeypatch, end):
    yahoo = replay(monkeypatch, {"X": chart(until("2024-03-28", "B", 20), NEW_YORK)})
    visits = {"03-29T09:00": False, "03-29T15:00": False, "04-01T13:29": False, "04-01T13:30": True}
    for now, cut in visits.items():  # over Good Friday
        yahoo.set_clock(f"2024-{now}")
        assert ticker(current=True, end=end).cut is cut
    assert yahoo.requests == ["X"]


@pytest.mark.parametrize(
    ("market", "last_day", "day", "closing"),
    [
        pytest.param(NEW_YORK, "03-07", "03-08", "03-08T21:00", id="winter"),
        pytest.param(NEW_YORK, "03-08", "03-11", "03-11T20:00", id="into summer time"),
        pytest.param(NEW_YORK, "03-28", "04-01", "04-01T20:00", id="Good Friday"),
        pytest.param(NEW_YORK, "11-27", "11-29", "11-29T18:00", id="Thanksgiving"),
        pytest.param(FUND, "07-03", "07-05", "07-05T20:00", id="a fund"),
        pytest.param(LONDON, "03-28", "04-02", "04-02T15:30", id="Easter in London"),
        pytest.param(TOKYO, "05-02", "05-07", "05-07T06:00", id="Golden Week"),
        pytest.param(SEOUL, "03-13", "03-14", "03-14T06:30", id="later than stated"),
        pytest.param(ELSEWHERE, "03-15", "03-18", "03-18T09:00", id="no calendar"),
        pytest.param((*NEW_YORK[:4], "?"), "03-08", "03-11", "03-11T20:00", id="none, in summer"),
        pytest.param(CRYPTO, "03-15", "03-16", "03-17T00:00", id="a coin"),
        pytest.param(CURRENCY, "03-29", "04-01", "04-01T23:00", id="a currency"),
        pytest.param(FUTURES, "03-08", "03-11", "03-11T21:00", id="a future"),
    ],
)
@pytest.mark.parametrize("hidden", [0, 150])
def test_when_the_next_bar_closes(monkeypatch, market, last_day, day, closing, hidden):
    end = np.datetime64(f"2024-{last_day}")
    bars = until(str(end + np.timedelta64(hidden, "D")), "D" if market is CRYPTO else "B", 300)
    replay(monkeypatch, {"X": chart(bars, market)}, "2025-06-01")
    series = ticker(end=str(end))
    assert series.next_time() == np.datetime64(f"2024-{day}")
    assert series.next_closing() == np.datetime64(f"2024-{closing}")


@pytest.mark.parametrize(("market", "mic"), [(NEW_YORK, "XNYS"), (LONDON, "XLON")])
def test_any_run_of_visits_agrees_with_the_calendar_library(monkeypatch, market, mic):
    schedule = exchange_calendars.get_calendar(mic, "2024-08-01", "2025-01-31").schedule
    yahoo, random = replay(monkeypatch, {}), np.random.default_rng(0)
    minutes = np.sort(random.choice(70 * 24 * 60, 80, replace=False))
    for now in pd.Timestamp("2024-10-24", tz="UTC") + pd.to_timedelta(minutes, "min"):
        begun = schedule[schedule["open"] <= now]
        trade = min(now, begun["close"].iloc[-1]).tz_convert(market[1]).isoformat()[:16]
        bars = Bars.of_closes(begun.index.to_numpy(), 100.0 + np.arange(len(begun)))
        yahoo.replies["X"] = chart(bars, market, trade)
        yahoo.set_clock(now.tz_localize(None))
        series = ticker(current=True)
        over = int((schedule["close"] + pd.Timedelta(minutes=30) <= now).sum())
        assert (len(series.bars), series.cut) == (over, len(begun) > over)
        assert series.next_closing() == schedule["close"].iloc[over].tz_localize(None)
    assert len(yahoo.requests) < len(minutes)
