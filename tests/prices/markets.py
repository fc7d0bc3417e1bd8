"""Made-up series on real calendars. The holidays are typed in, apart from the calendar library."""

import numpy as np
import pandas as pd

from btcwolf.prices.load import from_pandas


def _dates(by_year):
    return [f"{year}-{day}" for year, days in by_year.items() for day in days.split()]


HOLIDAYS = {
    "XNYS": _dates(
        {
            2022: "01-17 02-21 04-15 05-30 06-20 07-04 09-05 11-24 12-26",
            2023: "01-02 01-16 02-20 04-07 05-29 06-19 07-04 09-04 11-23 12-25",
            2024: "01-01 01-15 02-19 03-29 05-27 06-19 07-04 09-02 11-28 12-25",
        }
    ),
    "XLON": _dates(
        {
            2022: "01-03 04-15 04-18 05-02 06-02 06-03 08-29 09-19 12-26 12-27",
            2023: "01-02 04-07 04-10 05-01 05-08 05-29 08-28 12-25 12-26",
            2024: "01-01 03-29 04-01 05-06 05-27 08-26 12-25 12-26",
        }
    ),
    "XETR": _dates(
        {
            2022: "04-15 04-18 12-26",
            2023: "04-07 04-10 05-01 12-25 12-26",
            2024: "01-01 03-29 04-01 05-01 12-24 12-25 12-26 12-31",
        }
    ),
    "XTKS": _dates(
        {
            2024: "01-01 01-02 01-03 01-08 02-12 02-23 03-20 04-29 05-03 05-06 07-15 08-12 "
            "09-16 09-23 10-14 11-04 12-31"
        }
    ),
}
NEW_YORK_HALF_DAYS = ["2023-07-03", "2023-11-24", "2024-07-03", "2024-11-29", "2024-12-24"]


def days_of(exchange, last, first=None):
    holidays = HOLIDAYS[exchange]
    return pd.bdate_range(first or f"{holidays[0][:4]}-01-01", last, freq="C", holidays=holidays)


def bars_on(days, *stretches, step="1h"):
    """Each stretch is the first and last time of day at which a bar may start."""
    slots = [
        slot for a, b in stretches for slot in pd.timedelta_range(f"{a}:00", f"{b}:00", freq=step)
    ]
    return pd.DatetimeIndex([day + slot for day in days for slot in slots])


def new_york_bars(first, last, step="1h", hours=("09:30", "15:59")):
    """On New York's clock, without a zone. A half day ends three hours early."""
    bars = bars_on(days_of("XNYS", last[:10], first), hours, step=step)
    shut = bars.normalize() + pd.Timedelta(f"{hours[1]}:00") - pd.Timedelta(hours=3)
    early = bars.normalize().isin(pd.to_datetime(NEW_YORK_HALF_DAYS))
    return bars[~(early & (bars > shut)) & (bars <= last)]


def closes(times):
    steps = np.random.default_rng(0).normal(0, 0.01, len(times))
    return pd.Series(
        100 * np.exp(steps.cumsum()), pd.DatetimeIndex(times, name="Date"), name="Close"
    )


def series_at(times):
    return from_pandas(closes(times))


def plain(times):
    return pd.DatetimeIndex(times).to_numpy("datetime64[s]")
