import time
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from btcwolf.views.charts.axis import count_axis, end_axis, log_axis, value_axis
from btcwolf.views.charts.dates import date_axis, seconds


def read(label):
    unit = {"k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}.get(label[-1], 1)
    return float(label.rstrip("kMBT").replace(",", "")) * unit


def labels(axis):
    return [label for _, label in axis.ticks]


@settings(max_examples=300)
@given(st.floats(-9, 9), st.floats(-5, 1), st.sampled_from([1, -1]), st.integers(3, 60))
def test_value_ticks_are_round_true_and_cover_the_data(power, spread, sign, rows):
    low = sign * 10**power
    high = low + 10 ** (power + spread)
    axis = value_axis((low, high), rows)
    bottom, top = axis.place([low, high])
    assert bottom >= -1e-6 and top <= 1 + 1e-6
    assert top - bottom > (0.25 if rows < 10 else 0.5)
    assert axis.ticks
    for place, label in axis.ticks:
        assert "e" not in label
        assert axis.place(read(label)) == pytest.approx(place, abs=1e-6)
    for below, above in pairwise(map(read, labels(axis))):
        assert f"{above - below:.2e}"[:4] in ("1.00", "2.00", "5.00")


@settings(max_examples=200)
@given(st.floats(-9, 9), st.floats(0.001, 8), st.sampled_from([1, -1]), st.integers(6, 60))
def test_log_ticks_are_true_and_equal_ratios_equally_long(power, decades, sign, rows):
    low, high = sign * 10**power, 10 ** (power + decades)
    axis = log_axis((low, high), rows)
    assert axis.place([low, high]) == pytest.approx([0.5 / rows, 1 - 0.5 / rows])
    assert len(axis.ticks) >= 2
    for place, label in axis.ticks:
        assert axis.place(read(label)) == pytest.approx(place, abs=1e-6)
    middle = (low * high) ** 0.5 if sign > 0 else axis.value(0.5)
    assert axis.place(middle) == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize(
    ("span", "rows", "expected"),
    [
        ((3_212, 106_100), 2, ["3.2k", "110k"]),
        ((1.0812, 1.0849), 2, ["1.0812", "1.0849"]),
        ((-4.24e-8, 1.1e-7), 3, ["-4.2e-8", "1.1e-7"]),
        ((-14_200, 9_000), 1, ["+-14k"]),
    ],
)
def test_a_few_rows_are_labelled_with_their_extremes(span, rows, expected):
    assert labels(end_axis(span, rows)) == expected


def test_labels_are_short():
    assert labels(value_axis((40_000, 46_000), 13)) == ["40k", "42k", "44k", "46k"]
    assert "0.0000125" in labels(value_axis((0.0000115, 0.0000135), 17))
    assert labels(log_axis((0.001, 1), 10)) == ["0.001", "0.01", "0.1", "1"]
    assert labels(count_axis(30, 28)) == ["0", "10", "20", "30"]


def dates(first, last, step, columns):
    times = np.arange(
        np.datetime64(first), np.datetime64(last) + np.timedelta64(1, step), np.timedelta64(1, step)
    )
    return date_axis(seconds(times), columns)


@pytest.mark.parametrize(
    ("first", "last", "step", "columns", "expected"),
    [
        ("1927-12-30", "2023-01-01", "D", 40, "1940|1960|1980|2000|2020"),
        ("2018-03-27", "2021-03-27", "D", 30, "2019|2020|2021"),
        ("2022-03-27", "2023-03-27", "D", 30, "Apr|Jul|Oct|2023"),
        ("2022-02-10", "2022-05-20", "D", 30, "Mar 2022|Apr|May"),
        ("2024-02-28", "2024-03-01", "D", 200, "28 Feb 2024|29 Feb|1 Mar"),
        ("2022-02-01T09", "2022-02-02T07", "h", 40, "12:00|18:00|2 Feb|06:00"),
        ("2022-02-01T09:10", "2022-02-01T10:20", "m", 30, "1 Feb 09:30|10:00"),
        ("2022-02-01", "2022-02-01", "D", 30, "1 Feb 2022"),
    ],
)
def test_dates_fall_on_round_boundaries(first, last, step, columns, expected):
    assert labels(dates(first, last, step, columns)) == expected.split("|")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
@pytest.mark.parametrize("zone", ["PST8", "NZST-12"])
def test_dates_ignore_the_time_zone(zone, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", zone)
        time.tzset()
        axis = dates("2023-03-01", "2023-03-03", "D", 60)
    time.tzset()
    assert axis.ticks == [(0, "1 Mar 2023"), (0.5, "2 Mar"), (1, "3 Mar")]
