"""Written times of day: after a date, or in a column of their own."""

import re
from dataclasses import replace

import numpy as np

from btcwolf.prices.files.cells import Cells, Row
from btcwolf.prices.files.shapes import has_digit

_CLOCK = re.compile(
    r"[T\s,_]*(?P<hour>\d\d?)(?::?(?P<minute>\d\d)(?::?(?P<second>\d\d)(?:[.,:]\d+|\d{3})?)?)?"
    r"[-\s]*(?:(?P<half>[AaPp])\.?\s?[Mm]\b\.?)?\s*(?:[A-Za-z]{1,5}(?:/\w+)?)?\s*"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?:\s*[(\[A-Z].*)?"
)
_WITHOUT_COLON = re.compile(
    r"(?<=\d[ T])(?:\d\d?[- ]?[AP]M|\d{6}(?:\d{3})?Z?)$|(?<=^\d{8})(?:\d{4}|\d{6}|\d{9})$"
)
_MORNING = re.compile(r"(?:上午|午前|오전)(.*)")
_AFTERNOON = re.compile(r"(?:下午|午後|오후)(.*)")
_BARE = re.compile(r"(?:[01]?\d|2[0-4])?(?:[0-5]\d){1,2}|\d")


def split_clock(text: str) -> tuple[str, str]:
    """The date, and the time of day with its zone."""
    if not text.isascii():
        text = _MORNING.sub(r"\1 AM", _AFTERNOON.sub(r"\1 PM", text))
    colon = text.find(":")
    if colon > 1:
        return text[: colon - 2], text[colon - 2 :]
    bare = _WITHOUT_COLON.search(text) if len(text) > 11 else None
    return (text[: bare.start()], bare[0]) if bare else (text, "")


def read_clock(text: str) -> tuple[float, int]:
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


def is_clock(text: str) -> bool:
    return ":" in text[:3] and not np.isnan(read_clock(text)[0])


def holds_clocks(cells: Row, *, bare: bool) -> bool:
    """Whether most cells are times of day. With `bare`, 0930 and 093000 count too."""
    numbers = list(filter(has_digit, cells))
    if bare and sum(len(cell) > 2 for cell in numbers) * 2 > len(numbers):
        digits = sum(bool(_BARE.fullmatch(cell)) for cell in numbers)
        if digits >= 0.95 * len(numbers):
            return True
    return sum(map(is_clock, numbers)) * 2 > len(numbers)


def with_clocks(dates: Cells, clocks: Cells) -> Cells:
    """Dates joined with their times of day, which may be bare digits: 930, 0930 or 093000."""
    times = clocks.texts
    if (bare := np.strings.isdigit(times)).any():
        digits = 6 if np.strings.str_len(times[bare]).max() > 4 else 4
        times = np.where(bare, np.strings.zfill(times, digits), times)
        times = np.where(bare & (digits == 4), times + "00", times)
    days = np.strings.partition(dates.texts, np.array(" 00:00:00", dates.texts.dtype))[0]
    return replace(dates, texts=np.strings.strip(days + " " + times))
