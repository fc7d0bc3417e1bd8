"""Prices handed over as pandas objects."""

import re
from contextlib import suppress
from datetime import date, datetime

import numpy as np
import pandas as pd

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.span import Span
from btcwolf.prices.splits import choose_close
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.wording import listed, quoted


def read_pandas(prices: "pd.Series | pd.DataFrame") -> PriceSeries:
    if isinstance(prices, pd.Series):
        name, frame = str(prices.name or "Series"), prices.to_frame("Close")
    elif isinstance(prices, pd.DataFrame):
        name, frame = "DataFrame", prices
    else:
        kind = type(prices).__name__
        raise InputError(f"Prices must be a pandas Series or DataFrame, not {kind}.", "data")
    stamps = _stamps(frame.index)
    close, adjusted = _column(frame, "close"), _column(frame, "adj close")
    if len(frame) and np.isnan(close).all() and np.isnan(adjusted).all() and frame is prices:
        columns = listed([str(label) for label in frame.columns])
        raise InputError(f"The frame needs prices in a Close column. It has: {columns}.", "data")
    dated = ~np.isnat(stamps.times)
    high, low = _column(frame, "high"), _column(frame, "low")
    bars = Bars(stamps.times, close, high, low, _extra(frame, "open"), _extra(frame, "volume"))
    bars = bars[dated]
    bars, column, notes = choose_close(bars, adjusted[dated], ("Close", "Adj Close"))
    notes, undated = (*stamps.notes, *notes), int((~dated).sum())
    return clean(Rows(name, bars, column, notes, stamps.calendar, undated, live=True), Span())


def _stamps(index: pd.Index) -> Stamps:
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.DatetimeIndex):
        return _stamps_of_labels(index)
    wall = index.tz_localize(None).to_numpy("datetime64[s]")
    utc = index.tz_convert(None).to_numpy("datetime64[s]") if index.tz else wall
    return Stamps.of(wall, wall - utc, getattr(index.tz, "key", None))


def _stamps_of_labels(index: pd.Index) -> Stamps:
    """Each label is read alone, since summer time gives one index several offsets."""
    moments = [_moment(label) for label in index.tolist()]
    wall = np.array([moment and moment.replace(tzinfo=None) for moment in moments], "datetime64[s]")
    offsets = np.array([(moment and moment.utcoffset()) or 0 for moment in moments], "m8[s]")
    return Stamps.of(wall, offsets)


def _moment(label: object) -> datetime | None:
    if label is None or label is pd.NaT or label is pd.NA or label != label:
        return None
    if isinstance(label, pd.Period):
        return label.to_timestamp()
    if isinstance(label, date | np.datetime64):
        return pd.Timestamp(label)
    if isinstance(label, str):
        with suppress(ValueError):
            return datetime.fromisoformat(re.sub(r"^\d{4}-\d\d$", r"\g<0>-01", label.strip()))
    raise InputError(
        f"Prices need an index of dates, but it holds {quoted(str(label))}. "
        "Set one with pandas.to_datetime.",
        "data",
    )


def _column(frame: pd.DataFrame, name: str) -> Floats:
    found = _named(frame, name)
    if not found:
        return np.full(len(frame), np.nan)
    if len(found) > 1:
        raise InputError(f"The frame has {len(found)} {name} columns: pass one asset.", "data")
    try:
        return frame.iloc[:, found[0]].to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} prices must be numbers ({error}).", "data") from None


def _extra(frame: pd.DataFrame, name: str) -> Floats:
    """A column that is no reason to refuse the prices, as a volume of "1.2K" is not."""
    try:
        return _column(frame, name)
    except InputError:
        return np.full(len(frame), np.nan)


def _named(frame: pd.DataFrame, name: str) -> list[int]:
    """Labels may have a level for the ticker too, and tickers such as LOW and OPEN exist."""
    for level in range(frame.columns.nlevels):
        labels = frame.columns.get_level_values(level)
        names = [str(label).strip().lower().replace("_", " ") for label in labels]
        if "close" in names or "adj close" in names:
            return [place for place, found in enumerate(names) if found == name]
    return []
