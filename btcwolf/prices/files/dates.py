"""A column of dates or times: written out, as epochs, or as a spreadsheet's day numbers."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.prices import cadence
from btcwolf.prices.files import days, steps
from btcwolf.prices.files.cells import Cells
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.wording import printable

_CLOCK = re.compile(
    r"[T\s,_]*(?P<hour>\d\d?)(?::?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,:]\d+|\d{3})?)?)?"
    r"[-\s]*(?:(?P<half>[AaPp])\.?\s?[Mm]\b\.?)?\s*(?:[A-Za-z]{1,5}(?:/\w+)?)?\s*"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?:\s*[(\[A-Z].*)?"
)
_BARE_CLOCK = re.compile(
    r"(?<=\d[ T])(?:\d\d?[- ]?[AP]M|\d{6}(?:\d{3})?Z?)$|(?<=^\d{8})(?:\d{4}|\d{6}|\d{9})$"
)
_MORNING = re.compile(r"(?:上午|午前|오전)(.*)")
_AFTERNOON = re.compile(r"(?:下午|午後|오후)(.*)")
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
    day, time = _split(text.strip())
    if days.is_day(day) and not np.isnan(_clock(time)[0]):
        return Kind.WRITTEN
    size = abs(as_number(text.strip()))
    if 1e4 <= size < 8e4:
        return Kind.SERIAL
    return Kind.EPOCH if size >= 1e8 or (size > 8e4 and size % 60 == 0) else None


def usual_kind(texts: Iterable[str]) -> Kind | None:
    kinds = Counter(filter(None, map(kind_of, texts)))
    return kinds.most_common(1)[0][0] if kinds else None


def is_clock(text: str) -> bool:
    return ":" in text[:3] and not np.isnan(_clock(text)[0])


def with_clocks(dates: Cells, clocks: Cells) -> Cells:
    """Dates joined with their times of day, which may be bare digits: 930, 0930 or 093000."""
    times = clocks.texts
    if (bare := np.strings.isdigit(times)).any():
        digits = 6 if np.strings.str_len(times[bare]).max() > 4 else 4
        times = np.where(bare, np.strings.zfill(times, digits), times)
        times = np.where(bare & (digits == 4), times + "00", times)
    days = np.strings.partition(dates.texts, np.array(" 00:00:00", dates.texts.dtype))[0]
    return replace(dates, texts=np.strings.strip(days + " " + times))


def read_dates(cells: Cells, kind: Kind, *, from_1904: bool = False) -> Stamps:
    """NaT where a cell is no date."""
    if kind is Kind.WRITTEN:
        return _written(cells)
    numbers = np.fromiter(map(as_number, cells.texts), np.float64, len(cells.texts))
    if not steps.is_calendar(numbers[~np.isnan(numbers)]):
        raise Unreadable(
            f"has no column of dates: the numbers in {printable(cells.name)} do not step like a "
            "calendar. It needs a date and a close on each row."
        )
    if kind is Kind.EPOCH:
        return _from_epochs(numbers)
    days = numbers - _SERIAL_ZERO + from_1904 * _DAYS_TO_1904
    return Stamps(_times(np.round(days * cadence.DAY)))


def _written(cells: Cells) -> Stamps:
    day_places: dict[str, int] = {}
    clock_places: dict[str, int] = {}
    day_rows, clock_rows = array("q"), array("q")
    for day, time in map(_split, cells.texts):
        day_rows.append(day_places.setdefault(day, len(day_places)))
        clock_rows.append(clock_places.setdefault(time, len(clock_places)))
    reading, *others = days.readings(list(day_places), intraday=len(clock_places) > 3)
    if others:
        place = int(np.argmax(reading.view(np.int64) != others[0].view(np.int64)))
        raise Unreadable(
            f"has {cells.cite(day_rows.index(place))}, which may be {reading[place]} "
            f"or {others[0][place]}, and no other date settles the order of day, month and year. "
            "Save the dates as YYYY-MM-DD."
        )
    seconds, offsets = np.array([_clock(time) for time in clock_places])[clock_rows].T
    wall = _times(seconds) + (reading[day_rows] - np.datetime64(0, "D"))
    return Stamps.of(wall, offsets.astype("timedelta64[s]"))


def _split(text: str) -> tuple[str, str]:
    """The date, and the time of day with its zone."""
    if not text.isascii():
        text = _MORNING.sub(r"\1 AM", _AFTERNOON.sub(r"\1 PM", text))
    colon = text.find(":")
    if colon > 1:
        return text[: colon - 2], text[colon - 2 :]
    bare = _BARE_CLOCK.search(text) if len(text) > 11 else None
    return (text[: bare.start()], bare[0]) if bare else (text, "")


def _clock(text: str) -> tuple[float, int]:
    """Seconds since midnight (NaN if this is no time), and seconds ahead of UTC."""
    match = _CLOCK.fullmatch(text or "0") if len(text) < 80 else None
    if match is None:
        return np.nan, 0
    hour, minute, second, hours, minutes = (
        int(match[part] or 0) for part in ("hour", "minute", "second", "hours", "minutes")
    )
    if hour > 24 or minute > 59 or second > 60:
        return np.nan, 0
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] in "Pp")
    offset = (hours * 60 + minutes) * 60
    return (hour * 60 + minute) * 60 + second, -offset if match["sign"] == "-" else offset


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
    known = np.sort(times[~np.isnat(times)])
    if len(known) >= 10 and cadence.usual_step(known) == cadence.DAY:
        late = known - known.astype("datetime64[D]") >= np.timedelta64(11, "h")
        weekdays = np.bincount(cadence.weekday(known), minlength=7)
        if late.all() and weekdays[6] and not weekdays[4:6].any():
            note = "Times run from Sunday to Thursday evening in UTC: each bar has the next date."
            return Stamps(times + np.timedelta64(1, "D"), notes=(note,))
    return Stamps(times)
