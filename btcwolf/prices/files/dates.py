"""A column of dates or times: written out, as epochs, or as a spreadsheet's day numbers."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.prices import cadence
from btcwolf.prices.files import days, steps
from btcwolf.prices.files.cells import Cells
from btcwolf.prices.files.clocks import read_clock, split_clock
from btcwolf.prices.files.refusal import USE_ISO, Unreadable
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.wording import one_line

_PLAIN = re.compile(r"-?\d{1,19}(?:[.,]\d+)?")
_GROUPED_EPOCH = re.compile(r"\d{1,3}(?:[., ]\d{3}){3,6}")
_SERIAL_ZERO = 25_569  # 1970-01-01 in a spreadsheet
_DAYS_TO_1904 = 1_462
_SECONDS_LIMIT = 5e9  # the year 2128


class Kind(Enum):
    WRITTEN = auto()
    EPOCH = auto()
    SERIAL = auto()


@lru_cache(maxsize=16_384)
def kind_of(text: str) -> Kind | None:
    day, time = split_clock(text.strip())
    if days.is_day(day) and not np.isnan(read_clock(time)[0]):
        return Kind.WRITTEN
    size = abs(as_number(text.strip()))
    if 1e4 <= size < 8e4:
        return Kind.SERIAL
    return Kind.EPOCH if size >= 1e8 or (size > 8e4 and size % 60 == 0) else None


def usual_kind(texts: Iterable[str]) -> Kind | None:
    kinds = Counter(filter(None, map(kind_of, texts)))
    return kinds.most_common(1)[0][0] if kinds else None


def read_dates(cells: Cells, kind: Kind, *, from_1904: bool = False) -> Stamps:
    """NaT where a cell is no date."""
    if kind is Kind.WRITTEN:
        return _written(cells)
    numbers = np.fromiter(map(as_number, cells.texts), np.float64, len(cells.texts))
    if not steps.is_calendar(numbers[~np.isnan(numbers)]):
        raise Unreadable(
            f"has no column of dates: the numbers in {one_line(cells.name)} do not step like a "
            "calendar. It needs a date and a close on each row."
        )
    if kind is Kind.EPOCH:
        return _from_epochs(numbers)
    since_1970 = numbers - _SERIAL_ZERO + from_1904 * _DAYS_TO_1904
    return Stamps(_times(np.round(since_1970 * cadence.DAY)))


def _written(cells: Cells) -> Stamps:
    day_places: dict[str, int] = {}
    clock_places: dict[str, int] = {}
    day_rows, clock_rows = array("q"), array("q")
    for day, time in map(split_clock, cells.texts):
        day_rows.append(day_places.setdefault(day, len(day_places)))
        clock_rows.append(clock_places.setdefault(time, len(clock_places)))
    reading, *others = days.readings(list(day_places), intraday=len(clock_places) > 3)
    if others:
        place = int(np.argmax(reading.view(np.int64) != others[0].view(np.int64)))
        raise Unreadable(
            f"has {cells.cite(day_rows.index(place))}, which may be {reading[place]} "
            f"or {others[0][place]}, and no other date settles the order of day, month and year. "
            f"{USE_ISO}"
        )
    seconds, offsets = np.array([read_clock(time) for time in clock_places])[clock_rows].T
    wall = _times(seconds) + (reading[day_rows] - np.datetime64(0, "D"))
    return Stamps.of(wall, offsets.astype("timedelta64[s]"))


def as_number(text: str) -> float:
    """A date that is written as one number, or NaN."""
    if _PLAIN.fullmatch(text):
        return float(text.replace(",", "."))
    return float(re.sub(r"\D", "", text)) if _GROUPED_EPOCH.fullmatch(text) else np.nan


def _times(seconds: Floats) -> Times:
    """NaT for NaN, and for anything beyond four-digit years."""
    known = np.abs(seconds) < 6e10
    times = np.where(known, seconds, 0).astype(np.int64).astype("datetime64[s]")
    return np.where(known, times, np.datetime64("NaT", "s"))


def _from_epochs(numbers: Floats) -> Stamps:
    """Units may change within a file; only near 1970 does a number's size not tell its own."""
    thousands = np.ceil(np.log10(np.maximum(np.abs(numbers) / _SECONDS_LIMIT, 1)) / 3)
    if (np.abs(numbers / 1000**thousands) < 1e8).any():
        thousands[:] = np.nanmedian(thousands).round()
    times = _times(np.floor(numbers / 1000**thousands + 1e-3))
    if _are_eves(np.sort(times[~np.isnat(times)])):
        note = "Times run from Sunday to Thursday evening in UTC: each bar has the next date."
        return Stamps(times + np.timedelta64(1, "D"), notes=(note,))
    return Stamps(times)


def _are_eves(times: Times) -> bool:
    """Whether sorted times are the midnights that start weekdays somewhere east of Greenwich."""
    if len(times) < 10 or cadence.usual_step(times) != cadence.DAY:
        return False
    late = times - times.astype("datetime64[D]") >= np.timedelta64(11, "h")
    *_, friday, saturday, sunday = np.bincount(cadence.weekday(times), minlength=7)
    return bool(late.all() and sunday and not (friday or saturday))
