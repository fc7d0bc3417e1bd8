"""A date axis with ticks on round boundaries. Times show as given, in any time zone."""

from typing import Literal, TypeAlias

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Times
from btcwolf.prices.cadence import DAY
from btcwolf.views.charts.axis import Axis

Unit: TypeAlias = Literal["s", "m", "h", "D", "M", "Y"]

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# For each unit: its length in seconds, the columns a label needs, and its round multiples.
STEPS: dict[Unit, tuple[float, int, tuple[int, ...]]] = {
    "s": (1, 13, (1, 5, 15, 30)),
    "m": (60, 10, (1, 5, 15, 30)),
    "h": (3600, 10, (1, 3, 6, 12)),
    "D": (DAY, 9, (1, 2, 7, 14)),
    "M": (30.44 * DAY, 7, (1, 2, 3, 6)),
    "Y": (365.25 * DAY, 7, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
}


def seconds(times: Times) -> Floats:
    """Seconds since 1970, the unit of a date axis."""
    since = times.astype("datetime64[ms]") - np.datetime64(0, "ms")
    return np.asarray(since / np.timedelta64(1, "s"), dtype=np.float64)


def date_axis(moments: Floats, columns: int) -> Axis:
    """A level axis over ascending moments, in seconds, with no ticks finer than their spacing."""
    moments = moments[~np.isnan(moments)]
    if len(moments) == 0:
        return Axis()
    first, last = float(moments[0]), float(moments[-1])
    if first == last:
        return Axis(
            first - 1, last + 1, [(0.5, bar_date(np.array([int(first)], "datetime64[s]"), 0))]
        )
    spacing = float(np.diff(moments).min())
    ticks, unit = _boundaries(first, last, columns, spacing)
    places = Axis(first, last).place(seconds(ticks)).tolist()
    return Axis(first, last, list(zip(places, _labels(ticks, unit), strict=True)))


def bar_date(times: Times, bar: int) -> str:
    """27 Mar 2023, with as much of the time of day as tells it from the bars around it."""
    year, month, day, clock = _parts(times[bar])
    near = seconds(times[max(bar - 2, 0) : bar + 3])
    digits = 8 if (near % 60).any() else 5 if (near % DAY).any() else 0
    return f"{day} {month} {year} {clock[:digits]}".strip()


def _boundaries(first: float, last: float, columns: int, spacing: float) -> tuple[Times, Unit]:
    start, end = np.array([np.ceil(first), last]).astype(np.int64).astype("datetime64[s]")
    reserve: tuple[Times, Unit] | None = None
    for unit, (length, room, multiples) in STEPS.items():
        for multiple in multiples:
            step = length * multiple
            # One label alone gives no scale, so a somewhat tighter step is kept in reserve.
            if 1.5 * step * columns < room * (last - first) or step < 0.9 * spacing:
                continue
            ticks = _round_times(start, end, unit, multiple)
            if len(ticks) and step * columns >= room * (last - first):
                return reserve if reserve and len(ticks) == 1 else (ticks, unit)
            reserve = (ticks, unit) if len(ticks) else reserve
    return np.array([start]), "D"


def _round_times(start: np.datetime64, end: np.datetime64, unit: Unit, multiple: int) -> Times:
    kind = f"datetime64[{unit}]"
    first, last = np.array([start, end]).astype(kind).astype(np.int64)
    every: Times = np.arange(first, last + 1).astype(kind)
    return every[(every >= start) & _is_round(every, unit, multiple)]


def _is_round(times: Times, unit: Unit, multiple: int) -> Mask:
    if unit != "D":
        counts = times.astype(np.int64) + (1970 if unit == "Y" else 0)
        return np.asarray(counts % multiple == 0, dtype=np.bool_)
    months = times.astype("datetime64[M]")
    gone = (times - months).astype(np.int64)
    left = (months + np.timedelta64(1, "M") - times).astype(np.int64)
    roomy = left >= multiple  # so that none crowds the next 1st
    return np.asarray(roomy & (gone % multiple == 0), dtype=np.bool_)


def _parts(time: np.datetime64) -> tuple[str, str, int, str]:
    date, clock = str(np.datetime_as_string(time, unit="s")).split("T")
    year, month, day = date.rsplit("-", 2)
    return year, MONTHS[int(month) - 1], int(day), clock


def _labels(ticks: Times, unit: Unit) -> list[str]:
    """Short labels. Where none starts a year (or, for hours, a day), the first one says which."""
    labels, anchored, anchor = [], False, ""
    for year, month, day, clock in map(_parts, ticks):
        if unit in ("s", "m", "h"):
            short, turns = clock if unit == "s" else clock[:5], clock == "00:00:00"
            larger = f"{day} {month}"
            anchor = anchor or f"{larger} {short}"
        else:
            short, turns = f"{day} {month}" if unit == "D" else month, (day, month) == (1, "Jan")
            larger = year
            anchor = anchor or f"{short} {year}"
        labels.append(larger if turns else short)
        anchored |= turns
    return labels if anchored else [anchor, *labels[1:]]
