"""The next bar, against pandas' own calendars."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.prices import cadence
from btcwolf.prices.calendars import Calendar

UNITS = {
    "15min": "15 minutes",
    "h": "hour",
    "4h": "4 hours",
    "5h": "5 hours",
    "bh": "hour",
    "D": "day",
    "B": "day",
    "3D": "3 days",
    "W-MON": "week",
    "W-FRI": "week",
    "2W": "2 weeks",
    "MS": "month",
    "ME": "month",
    "BMS": "month",
    "BME": "month",
    "QE": "quarter",
    "YS": "year",
}


def next_after(times):
    return pd.Timestamp(Calendar().next_time(pd.DatetimeIndex(times).to_numpy("datetime64[s]")))


@pytest.mark.parametrize("freq", UNITS)
@given(start=st.integers(0, 3000), rows=st.integers(50, 200))
def test_regular_calendars(freq, start, rows):
    times = pd.date_range(
        np.datetime64("1990-01-01") + np.timedelta64(start, "D"), periods=rows, freq=freq
    )
    assert next_after(times[:-1]) == times[-1]
    assert cadence.unit(times.to_numpy("datetime64[s]")) == UNITS[freq]


def test_holidays_that_were_always_skipped_are_skipped():
    days = pd.bdate_range("2018-01-01", "2024-12-24")
    shut = days[(days.month == 12) & (days.day == 25)]
    assert next_after(days.drop(shut)) == pd.Timestamp("2024-12-26")
    assert next_after(days.drop(shut[1:])) == pd.Timestamp("2024-12-25")
    hours = pd.date_range("2018-01-01", "2024-12-24 17:00", freq="bh")
    assert next_after(hours[~hours.normalize().isin(shut)]) == pd.Timestamp("2024-12-26 09:00")


def test_a_week_that_ended_early_is_followed_by_the_next_week():
    fridays = pd.date_range(end="2024-03-22", periods=20, freq="W-FRI")
    assert next_after([*fridays, "2024-03-28"]) == pd.Timestamp("2024-04-05")


def test_currencies_open_on_sunday_evening():
    hours = pd.date_range("2024-01-01", "2024-02-02 21:00", freq="h")
    since_sunday_open = (hours + pd.Timedelta(hours=2)).day_of_week
    assert next_after(hours[since_sunday_open < 5]) == pd.Timestamp("2024-02-04 22:00")


def test_a_week_from_sunday_to_thursday():
    days = pd.bdate_range("2024-01-01", "2024-03-14", freq="C", weekmask="Sun Mon Tue Wed Thu")
    assert next_after(days) == pd.Timestamp("2024-03-17")


def test_a_single_bar_is_a_day():
    assert next_after(["2024-03-13"]) == pd.Timestamp("2024-03-14")
