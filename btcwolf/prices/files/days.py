"""Written dates. The order of day, month and year is decided once for a column."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Ints, Times
from btcwolf.prices import clock
from btcwolf.prices.files.words import month_of

_ORDERS = ("dmy", "mdy", "ymd")
_NAMED = "named"  # 24-Apr-19: the day and the year may be either way round
_SHORT_MONTH = "short month"  # Apr 19: a month, unless it is a day without its year
_MOST_WORDS = 5  # with more, it is a sentence that mentions a date
_NO_DAY = np.iinfo(np.int64).min  # NaT
_EPOCH = date(1970, 1, 1).toordinal()
_ISO_OR_WORDS = re.compile(r"(?:1\d|20)\d\d-\d\d-\d\d[ T]?|\D*")
_DIGITS, _LETTERS = re.compile(r"\d+"), re.compile(r"[^\W\d_]+")
_FOREIGN_MARK = re.compile(r"[;|#\t]")
_COMPACT = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(\d\d)(?:\.0)?|(\d\d)(\d\d)((?:19|20)\d\d)")
_COMPACT_TAIWANESE = re.compile(r"(1[0-4]\d)(0[1-9]|1[0-2])([0-3]\d)")
_TAIWANESE = re.compile(r"(?:民國)?(1[0-4]\d|0\d\d)[-/.年](\d\d?)[-/.月](\d\d?)日?\*?")
_JAPANESE = re.compile(r"([SHR]|昭和|平成|令和)(\d\d?)[/.年](\d\d?)[/.月](\d\d?)日?")
_ERAS = {"S": 1925, "昭和": 1925, "H": 1988, "平成": 1988, "R": 2018, "令和": 2018}
_TAIWAN, _THAILAND = 1911, -543  # what their years lack of ours
_BARE_MONTH = re.compile(r"\d{4}[-/M年]\d\d?月?|\d\d?[-/]\d{4}")


class _Fields(NamedTuple):
    """A date's three numbers. `order` is empty unless the text itself tells something of it."""

    order: str
    numbers: list[str]


def is_day(text: str) -> bool:
    fields = _fields(text)
    return any(_place(fields, order, 2000) != _NO_DAY for order in _ORDERS)


def readings(texts: list[str], *, intraday: bool) -> list[Times]:
    """The best readings of distinct dates, NaT where there is none. Several mean it is ambiguous.

    A reading must fit the most dates. Ties go to the one with clearly more even steps, then to
    the one that is in order. Bars within the day belong to days that follow one another.
    """
    if (iso := _iso_reading(texts)) is not None:
        return [iso]
    found = _all_readings(texts)
    fewest = min(np.isnat(days).sum() for days in found)
    best = list({d.tobytes(): d for d in found if np.isnat(d).sum() == fewest}.values())
    if len(best) > 1:
        longest_step = 7 if intraday else 360
        best = [days for days in best if np.median(_gaps(days)) < longest_step] or best
        unevenness = [_gaps(days).mean() / np.median(_gaps(days)) for days in best]
        best = [days for days, u in zip(best, unevenness, strict=True) if u < 2 * min(unevenness)]
        best = list(filter(_in_order, best)) or best
    return best


def _iso_reading(texts: list[str]) -> Times | None:
    """The quick way, for a column in which every date is a sound one like 2024-01-31."""
    if all(map(_ISO_OR_WORDS.fullmatch, texts)):
        with suppress(ValueError):
            return np.array([text[:10] if text[:1].isdigit() else "" for text in texts], "M8[D]")
    return None


def _all_readings(texts: list[str]) -> list[Times]:
    year = int(str(clock.now())[:4])
    if any(map(_TAIWANESE.fullmatch, texts)):  # then the year 99 is 2010
        texts = [re.sub(r"^(?=\d\d[-/.年])", "0", text) for text in texts]
    fields = [_fields(text) for text in texts]

    def read(order: str) -> Times:
        return np.array([_place(parts, order, year) for parts in fields], "datetime64[D]")

    own_orders = np.array([parts.order if parts else "none" for parts in fields])
    in_doubt = np.isin(own_orders, ["", _NAMED]).any()
    found = list(map(read, _ORDERS if in_doubt else _ORDERS[:1]))
    year_first, short = own_orders == "ymd", own_orders == _SHORT_MONTH
    if year_first.any() and (own_orders == "").any():
        # A spreadsheet of the other convention swaps the dates it can, and leaves the rest as text.
        found += [np.where(year_first, read("ydm"), days) for days in found[:2]]
    months = found[0][short]
    if not (len(months) > 2 and _in_order(months) and np.median(_gaps(months)) < 360):
        for days in found:
            days[short] = np.datetime64("NaT", "D")
    return found


def _gaps(days: Times) -> Ints:
    gaps = np.diff(np.unique(days[~np.isnat(days)])).astype(np.int64)
    return gaps if len(gaps) else np.ones(1, dtype=np.int64)


def _in_order(days: Times) -> bool:
    gaps = np.diff(days[~np.isnat(days)]).astype(np.int64)
    return bool((gaps >= 0).all() or (gaps <= 0).all())


def _fields(text: str) -> _Fields | None:
    text = text.strip(" ,T_-@'=\"")
    if len(text) > 48 or _FOREIGN_MARK.search(text):
        return None
    if compact := _COMPACT.fullmatch(text):
        return _Fields("ymd" if compact[1] else "", [part for part in compact.groups() if part])
    numbers, names = _DIGITS.findall(text), _LETTERS.findall(text)
    if len(names) > _MOST_WORDS:
        return None
    if era := _JAPANESE.fullmatch(text):
        return _Fields("ymd", [str(_ERAS[era[1]] + int(era[2])), era[3], era[4]])
    if taiwanese := _TAIWANESE.fullmatch(text) or _COMPACT_TAIWANESE.fullmatch(text):
        year, month, day = taiwanese.groups()
        return _Fields("ymd", [str(_TAIWAN + int(year)), month, day])
    if len(numbers) == 3:
        return _Fields("ymd" if len(numbers[0]) == 4 else "", numbers)
    # A weekday comes first and may look like a month: "mar." is also Tuesday.
    months = [month for word in names if (month := month_of(word))]
    if months and len(numbers) == 2:
        order = "ymd" if len(numbers[0]) == 4 else _NAMED if text[0].isdigit() else "dmy"
        return _Fields(order, [numbers[0], str(months[-1]), numbers[1]])
    if months and len(numbers) == 1:
        order = "ymd" if len(numbers[0]) == 4 else _SHORT_MONTH
        return _Fields(order, [numbers[0], str(months[-1]), "1"])
    if _BARE_MONTH.fullmatch(text):
        return _Fields("ymd", [*sorted(numbers, key=len, reverse=True), "1"])
    return None


def _place(fields: _Fields | None, order: str, this_year: int) -> int:
    """Days since 1970. A two-digit year is never more than a year ahead."""
    if fields is None:
        return _NO_DAY
    own_order, numbers = fields
    if own_order == _NAMED:
        order = "ymd" if order == "ymd" else "dmy"
    elif own_order == _SHORT_MONTH:
        order = "ymd"
    elif own_order and order != "ydm":
        order = own_order
    year, month, day = (numbers[order.index(letter)] for letter in "ymd")
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return _NO_DAY
    full_year = int(year) if len(year) == 4 else this_year + 1 - (this_year + 1 - int(year)) % 100
    if 2450 < full_year < 2650:
        full_year += _THAILAND
    try:
        return date(full_year, int(month), int(day)).toordinal() - _EPOCH
    except ValueError:
        return _NO_DAY
