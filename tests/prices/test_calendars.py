"""Daily, weekly and monthly bars: their exchange, the next one, and when each is over."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.tseries.holiday import USFederalHolidayCalendar

from btcwolf.errors import InputError
from btcwolf.prices.cadence import recent_step
from btcwolf.prices.calendars import Calendar
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from tests.prices.markets import HOLIDAYS, closes, days_of, plain, series_at
from tests.support import SHARED, needs_shared

at = np.datetime64
WEEKDAYS = pd.bdate_range("2022-01-01", "2024-12-31")


def exchange_of(days):
    return Calendar().fitted(plain(days)).exchange


def without(days, *dates):
    return days[~days.strftime("%m-%d").isin(dates)]


@needs_shared
@pytest.mark.parametrize("name", ["spy", "aapl", "sp500-gspc", "wti-cl-f"])
def test_real_files_are_followed_by_their_real_next_days(name):
    times = load(Source(str(SHARED / "series" / f"{name}.csv"))).bars.times
    for cut in range(len(times) - 250, len(times), 25):
        calendar = Calendar().fitted(times[:cut])
        assert calendar.next_times(times[:cut], 25).tolist() == times[cut : cut + 25].tolist()


@needs_shared
def test_real_oil_futures_are_not_over_at_the_close_of_stocks(set_clock):
    oil = load(Source(str(SHARED / "series/wti-cl-f.csv")))
    for now, under_way in (("2026-07-13T20:30", True), ("2026-07-13T21:00", False)):
        set_clock(now)
        assert oil.calendar.unfinished(oil.bars.times)[-1] == under_way


@needs_shared
@pytest.mark.parametrize(
    "name", ["investing-en-mdy-bondyield", "nasdaq-aapl-short", "stooq-pl-btc", "metatrader-btc"]
)
def test_real_files_that_show_no_exchange(name):
    assert load(Source(str(SHARED / "exports" / f"{name}.csv"))).calendar.exchange is None


@pytest.mark.parametrize("exchange", HOLIDAYS)
def test_an_exchange_is_recognised_and_its_holidays_are_foreseen(exchange):
    series = series_at(days_of(exchange, "2024-06-30"))
    coming = days_of(exchange, "2024-12-31", "2024-07-01")
    assert series.calendar.exchange == exchange
    assert series.next_times(len(coming)).tolist() == plain(coming).tolist()


@given(
    missing=st.sets(st.integers(0, 740), max_size=5), extra=st.sets(st.integers(0, 28), max_size=1)
)
def test_a_few_missing_or_extra_days_do_not_hide_an_exchange(missing, extra):
    days = days_of("XNYS", "2024-12-31").delete(list(missing))
    assert exchange_of(days.union(pd.to_datetime(HOLIDAYS["XNYS"])[list(extra)])) == "XNYS"


def test_a_long_hole_does_not_hide_an_exchange():
    assert exchange_of(days_of("XLON", "2024-12-31").delete(slice(300, 400))) == "XLON"


@pytest.mark.parametrize(
    "days",
    [
        pd.date_range("2022-01-01", "2024-12-31"),
        WEEKDAYS,
        without(WEEKDAYS, "01-01", "12-25"),
        without(WEEKDAYS, "01-01", "12-25").drop(["2022-04-15", "2023-04-07", "2024-03-29"]),
        WEEKDAYS.difference(USFederalHolidayCalendar().holidays("2022", "2025")),
        without(days_of("XETR", "2024-12-31"), "06-12", "10-01", "05-27"),
        days_of("XNYS", "2024-03-15", "2024-01-02"),
    ],
    ids=["coin", "weekdays", "currency", "gold", "federal", "unlisted market", "short"],
)
def test_other_series_keep_their_own_calendar(days):
    assert exchange_of(days) is None


@given(seed=st.integers(0, 10_000), share=st.floats(0.005, 0.3), length=st.integers(30, 780))
def test_random_holes_are_no_exchange(seed, share, length):
    days = WEEKDAYS[-length:]
    assert exchange_of(days[np.random.default_rng(seed).random(length) > share]) is None


@pytest.mark.parametrize(
    ("exchange", "close"),
    [
        ("XNYS", "2024-03-08T21:00"),
        ("XNYS", "2024-03-11T20:00"),
        ("XNYS", "2024-11-01T20:00"),
        ("XNYS", "2024-11-04T21:00"),
        ("XNYS", "2024-11-29T18:00"),
        ("XLON", "2024-03-28T16:30"),
        ("XLON", "2024-04-02T15:30"),
        ("XLON", "2024-12-24T12:30"),
        ("XTKS", "2024-11-01T06:00"),
        ("XTKS", "2024-11-05T06:30"),
    ],
)
def test_a_day_is_over_at_its_close(exchange, close, read, set_clock):
    days = days_of(exchange, close[:10])
    text = closes(days).to_csv()
    set_clock(at(close) - np.timedelta64(1, "m"))
    before = read(text)
    assert (before.next_time(), before.next_closing(), before.cut) == (days[-1], at(close), True)
    set_clock(close)
    assert read(text).bars.times[-1] == days[-1]


def test_exchanges_with_the_same_holidays_get_the_safe_hours(read, set_clock):
    """Xetra closes at 17:30, and Stuttgart at 22:00."""
    text = closes(days_of("XETR", "2024-06-12")).to_csv()
    set_clock("2024-06-12T17:00")
    assert read(text).cut
    assert read(text).next_closing() == at("2024-06-12T15:30")
    assert not read(text, exchange="xetr").cut
    set_clock("2024-06-12T20:00")
    assert not read(text).cut


@pytest.mark.parametrize(("typed", "code"), [("nyse", "XNYS"), (" Lse", "XLON"), ("XNAS", "XNYS")])
def test_a_named_exchange_needs_no_evidence(typed, code, read):
    series = read(closes(pd.bdate_range("2024-03-18", "2024-03-28")).to_csv(), exchange=typed)
    assert series.calendar.exchange == code
    assert series.next_time() == at({"XNYS": "2024-04-01", "XLON": "2024-04-02"}[code])


@pytest.mark.parametrize(("typed", "hint"), [("nasdac", "NASDAQ"), ("../Atlantis", "XNYS")])
def test_an_unknown_exchange_is_refused(typed, hint, read):
    with pytest.raises(InputError, match=hint) as refusal:
        read(closes(WEEKDAYS).to_csv(), exchange=typed)
    assert refusal.value.field == "exchange"


def test_futures_without_bars_on_holidays_keep_their_own_hours(read):
    series = read(closes(days_of("XNYS", "2024-01-12")).to_csv(), exchange="NYMEX")
    assert (series.next_time(), series.next_closing()) == (at("2024-01-16"), at("2024-01-16T22:00"))


@pytest.mark.parametrize("friday", ["1601-06-15", "1960-06-17", "2150-06-12", "9999-06-11"])
def test_beyond_the_known_years_weekdays_and_usual_hours_hold(friday):
    days = np.busday_offset(friday, np.arange(-300, 1)).astype("datetime64[s]")
    calendar = Calendar(exchange="XTKS").fitted(days)
    assert calendar.next_time(days) == at(friday) + np.timedelta64(3, "D")
    assert abs(calendar.closing(days) - at(f"{friday}T06:30")) < np.timedelta64(20, "m")


def test_without_an_exchange_a_day_ends_at_midnight_on_its_own_clock():
    assert series_at(WEEKDAYS).next_closing() == at("2025-01-02T00:00")
    zoned = series_at(pd.date_range("2023-01-01", "2024-03-09", tz="America/Los_Angeles"))
    assert zoned.next_closing() == at("2024-03-11T07:00")


def by_session(freq, last, pick):
    days = days_of("XNYS", last).to_series()
    return pd.DatetimeIndex(days.groupby(days.index.to_period(freq)).agg(pick))


def every(freq, last):
    return pd.date_range("2022-01-01", last, freq=freq)


@pytest.mark.parametrize(
    ("days", "exchange", "date", "closing"),
    [
        (every("W-MON", "2024-03-04"), "XNYS", "2024-03-11", "2024-03-15T20:00"),
        (every("W-MON", "2024-05-20"), "XNYS", "2024-05-27", "2024-05-31T20:00"),
        (every("W-MON", "2024-03-18"), "XNYS", "2024-03-25", "2024-03-28T20:00"),
        (every("W-SUN", "2024-02-25"), "XNYS", "2024-03-03", "2024-03-08T21:00"),
        (every("W-FRI", "2024-03-22"), "XNYS", "2024-03-29", "2024-03-28T20:00"),
        (by_session("W", "2024-05-24", "min"), None, "2024-05-28", "2024-05-31T20:00"),
        (by_session("W", "2024-03-22", "max"), "XNYS", "2024-03-28", "2024-03-28T20:00"),
        (by_session("W", "2024-03-28", "max"), "XNYS", "2024-04-05", "2024-04-05T20:00"),
        (every("MS", "2024-05-01"), "XNYS", "2024-06-01", "2024-06-28T20:00"),
        (every("ME", "2024-02-29"), "XNYS", "2024-03-31", "2024-03-28T20:00"),
        (by_session("M", "2024-08-31", "min"), "XNYS", "2024-09-03", "2024-09-30T20:00"),
        (by_session("M", "2024-10-31", "max"), "XNYS", "2024-11-29", "2024-11-29T18:00"),
        (every("QE", "2023-12-31"), "XTKS", "2024-03-31", "2024-03-29T06:00"),
        (every("W-MON", "2024-03-04"), None, "2024-03-11", "2024-03-18T00:00"),
        (every("W-FRI", "2024-03-08"), None, "2024-03-15", "2024-03-16T00:00"),
        (every("MS", "2024-05-01"), None, "2024-06-01", "2024-07-01T00:00"),
        (every("BMS", "2024-05-01"), None, "2024-06-03", "2024-06-29T00:00"),
        (every("ME", "2024-02-29"), None, "2024-03-31", "2024-04-01T00:00"),
    ],
)
def test_weeks_and_months(days, exchange, date, closing, read):
    series = read(closes(days).to_csv(), exchange=exchange)
    assert (series.next_time(), series.next_closing()) == (at(date), at(closing))


@pytest.mark.parametrize("pick", ["min", "max"])
@pytest.mark.parametrize(("day", "finished"), [("2024-06-12", False), ("2024-06-14", True)])
def test_a_week_of_a_stock_is_over_at_fridays_close(pick, day, finished, read, set_clock):
    set_clock(f"{day}T22:00")
    assert read(closes(by_session("W", day, pick)).to_csv(), exchange="NYSE").cut != finished


def test_a_calendar_survives_json():
    series = series_at(days_of("XNYS", "2024-03-28").tz_localize("America/New_York"))
    again = Calendar(**json.loads(json.dumps(asdict(series.calendar))))
    assert again.next_time(series.bars.times) == at("2024-04-01")
    assert again.closing(series.bars.times) == at("2024-03-28T20:00")


@given(
    start=st.integers(-(10**9), 3 * 10**9),
    step=st.sampled_from([1, 300, 3600, 18_000, 86_400, 3 * 86_400, 604_800, 2_630_000]),
    gaps=st.lists(st.sampled_from([1, 1, 1, 1, 2, 3, 18, 66]), max_size=120),
    exchange=st.sampled_from([None, "XNYS", "XTKS", "CMES", "XSAU"]),
    offset=st.sampled_from([0, -18_000, 19_800]),
)
def test_any_times_have_later_bars_and_an_end_nearby(start, step, gaps, exchange, offset):
    times = (start + step * np.cumsum([0, *gaps])).astype("datetime64[s]")
    if step >= 86_400 or not gaps:
        times = times.astype("datetime64[D]").astype("datetime64[s]")
    calendar = Calendar(((0, offset),) if offset else (), exchange).fitted(times)
    coming = calendar.next_times(times, 3)
    assert (np.diff([times[-1], *coming]) > np.timedelta64(0, "s")).all()
    reach = np.timedelta64(2 * recent_step(times) + 86_400, "s")
    assert abs(calendar.closing(times) - times[-1]) <= reach
