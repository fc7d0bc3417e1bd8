"""Bars within the day, on every kind of clock."""

import numpy as np
import pandas as pd
import pytest

from btcwolf.prices.calendars import Calendar
from btcwolf.prices.stamps import Stamps
from tests.prices.markets import bars_on, closes, days_of, new_york_bars, plain, series_at

at = np.datetime64
NEW_YORK = "America/New_York"
CLOCKS = {
    "offsets": lambda bars: bars.tz_localize(NEW_YORK),
    "another zone": lambda bars: bars.tz_localize(NEW_YORK).tz_convert("Europe/Berlin"),
    "UTC": lambda bars: bars.tz_localize(NEW_YORK).tz_convert("UTC"),
    "bare UTC": lambda bars: bars.tz_localize(NEW_YORK).tz_convert(None),
    "bare local": lambda bars: bars,
}


def wall(times):
    return plain(times.tz_localize(None))


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize(
    ("first", "last", "following", "closing"),
    [
        ("2024-01-08", "2024-03-08 15:30", "2024-03-11 09:30", "2024-03-11T14:30"),
        ("2024-01-08", "2024-03-11 14:30", "2024-03-11 15:30", "2024-03-11T20:00"),
        ("2023-10-02", "2024-03-28 15:30", "2024-04-01 09:30", "2024-04-01T14:30"),
        ("2024-08-01", "2024-11-01 15:30", "2024-11-04 09:30", "2024-11-04T15:30"),
        ("2024-08-01", "2024-11-29 11:30", "2024-11-29 12:30", "2024-11-29T18:00"),
        ("2024-08-01", "2024-11-29 12:30", "2024-12-02 09:30", "2024-12-02T15:30"),
    ],
)
def test_new_york_hours(clock, first, last, following, closing, read):
    series = read(closes(CLOCKS[clock](new_york_bars(first, last))).to_csv())
    assert series.next_time() == wall(CLOCKS[clock](pd.to_datetime([following])))[0]
    assert series.next_closing() == at(closing)


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize(
    ("step", "hours"), [("15min", ("09:30", "15:59")), ("1h", ("04:00", "19:59"))]
)
def test_months_of_bars_are_foreseen(clock, step, hours):
    bars = CLOCKS[clock](new_york_bars("2024-01-08", "2024-12-31", step, hours))
    cut = len(bars) * 3 // 4
    assert series_at(bars[:cut]).next_times(len(bars) - cut).tolist() == wall(bars[cut:]).tolist()


@pytest.mark.parametrize("clock", CLOCKS)
@pytest.mark.parametrize(("now", "finished"), [("19:59", False), ("20:00", True)])
def test_the_short_last_bar_is_over_at_the_close(clock, now, finished, set_clock):
    set_clock(f"2024-03-11T{now}")
    assert series_at(CLOCKS[clock](new_york_bars("2024-01-08", "2024-03-11 15:30"))).cut != finished


@pytest.mark.parametrize("clock", ["offsets", "UTC", "bare local"])
def test_a_named_exchange_places_three_days(clock, read):
    text = closes(CLOCKS[clock](new_york_bars("2024-03-06", "2024-03-08 15:30"))).to_csv()
    assert read(text, exchange="nasdaq").next_closing() == at("2024-03-11T14:30")


@pytest.mark.parametrize(
    ("last", "following", "closing"),
    [
        ("2024-07-11 10:00", "2024-07-11T11:00", "2024-07-11T02:30"),
        ("2024-07-11 11:00", "2024-07-11T12:30", "2024-07-11T04:30"),
        ("2024-07-11 13:30", "2024-07-11T14:30", "2024-07-11T06:00"),
        ("2024-07-12 14:30", "2024-07-16T09:00", "2024-07-16T01:00"),
    ],
)
def test_tokyo_breaks_for_lunch(last, following, closing):
    bars = bars_on(days_of("XTKS", last[:10], "2024-06-01"), ("09:00", "11:00"), ("12:30", "14:30"))
    series = series_at(bars[bars <= last].tz_localize("Asia/Tokyo"))
    assert (series.next_time(), series.next_closing()) == (at(following), at(closing))


def test_bars_that_bear_their_end():
    bars = new_york_bars("2024-01-08", "2024-03-08 15:30", "30min") + pd.Timedelta("30min")
    series = series_at(bars.tz_localize(NEW_YORK))
    assert (series.next_time(), series.next_closing()) == (at("2024-03-11T10"), at("2024-03-11T14"))


@pytest.mark.parametrize("step", ["1h", "4h"])
@pytest.mark.parametrize(
    ("friday", "opening"), [("2024-03-08", "2024-03-10T21"), ("2024-11-01", "2024-11-03T22")]
)
def test_currencies_in_utc_open_by_new_yorks_clock(step, friday, opening):
    bars = pd.date_range("2023-09-03 17:00", f"{friday} 16:00", freq=step)
    bars = bars[(bars + pd.Timedelta(hours=7)).day_of_week < 5]
    series = series_at(CLOCKS["UTC"](bars))
    assert (series.calendar.exchange, series.next_time()) == (None, at(opening))


def test_futures_open_the_evening_before(read):
    bars = pd.date_range("2024-02-04 17:00", "2024-03-08 15:00", freq="h")
    bars = bars[((bars + pd.Timedelta(hours=7)).day_of_week < 5) & (bars.hour != 16)]
    text = closes(bars.tz_localize("America/Chicago").tz_convert("UTC")).to_csv()
    assert read(text, exchange="CME").next_time() == at("2024-03-10T22")


def test_a_coin_on_a_named_clock_skips_the_lost_hour():
    bars = pd.date_range("2024-02-01", "2024-03-10 01:00", freq="h", tz=NEW_YORK)
    stamps = Stamps.of(wall(bars), wall(bars) - wall(bars.tz_convert("UTC")), NEW_YORK)
    assert stamps.calendar.fitted(stamps.times).next_time(stamps.times) == at("2024-03-10T03")


def test_offsets_that_have_changed_before_tell_of_the_next_change():
    bars = bars_on(pd.bdate_range("2024-01-08", "2024-10-25"), ("06:00", "20:00"))
    assert series_at(bars.tz_localize("Europe/Paris")).next_closing() == at("2024-10-28T06")


def test_bare_office_hours_count_as_utc():
    times = plain(pd.date_range("2024-07-01", "2024-09-30 16:00", freq="bh"))
    assert Calendar().fitted(times).closing(times) == at("2024-09-30T17")


def test_bare_local_hours_without_a_holiday_show_no_exchange():
    """Read as UTC, these would be Reykjavik's."""
    assert series_at(new_york_bars("2024-03-04", "2024-03-20 15:30")).calendar.exchange is None
