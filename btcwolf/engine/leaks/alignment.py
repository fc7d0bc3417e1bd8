"""Which bar each row of a function's output belongs to."""

from contextlib import suppress

import numpy as np
import pandas as pd

from btcwolf.engine.arrays import Ints
from btcwolf.engine.leaks.report import Kind
from btcwolf.errors import InputError

DATE_COLUMNS = ("date", "datetime", "time", "timestamp", "ds", "index")

Alignment = tuple[Ints, tuple[str, ...]]


def is_undated(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))


def indexed_by_date(frame: pd.DataFrame) -> pd.DataFrame:
    """Numbered rows take their dates from a column, such as `reset_index()` leaves."""
    if frame.index.dtype.kind in "iu" and frame.columns.is_unique and frame.shape[1] > 1:
        for name, cells in frame.items():
            if str(name).lower() in DATE_COLUMNS and cells.dtype.kind == "M" and cells.is_unique:
                return frame.set_index(name)
    return frame


def align(index: pd.Index, dates: pd.Index, kind: Kind) -> Alignment:
    """The bar of each row, or -1, and what had to be assumed."""
    numbered = index.dtype.kind in "iu" and dates.dtype.kind not in "iu"
    if kind == "forecaster" and len(index) and (numbered or is_undated(index)):
        return _numbered_forecasts(index.to_numpy(np.int64), len(dates))
    if is_undated(index):
        return _undated_features(len(index), len(dates))
    index = index if numbered else _like(dates, index)
    rows = (pd.RangeIndex(len(dates)) if numbered else dates).get_indexer(index).astype(np.int64)
    strays = index[rows < 0]
    if kind == "forecaster":
        with suppress(TypeError):
            strays = strays[strays < dates[-1]]  # no price could leak into a later date
    note = f"Rows not checked, as no price has their date: {len(strays):,}."
    return rows, (note,) if len(strays) else ()


def _like(dates: pd.Index, index: pd.Index) -> pd.Index:
    """Periods, text and `date` objects as times, if the prices have times."""
    if isinstance(dates, pd.DatetimeIndex) and not isinstance(index, pd.DatetimeIndex):
        if isinstance(index, pd.PeriodIndex):
            return index.to_timestamp()
        with suppress(TypeError, ValueError):
            return pd.DatetimeIndex(pd.to_datetime(index, format="ISO8601"))
    return index


def _numbered_forecasts(numbers: Ints, bars: int) -> Alignment:
    """The numbers may have started afresh after a warm-up, so they count back from the end."""
    if numbers.max() > bars:
        raise InputError(
            f"The function returned {numbers.max() + 1:,} rows without dates for {bars:,} prices. "
            "Index each forecast by the date that it is for."
        )
    rows = numbers + max(bars - 1 - numbers.max(), 0)
    which = "the date after the last" if rows.max() == bars else "the last date"
    note = (
        f"The forecasts have no dates, so the last was taken to be for {which}. "
        "If it is not, index them by the dates that they are for."
    )
    return np.where(rows < bars, rows, -1), (note,)


def _undated_features(rows: int, bars: int) -> Alignment:
    short = bars - rows
    if short < 0 or rows < bars / 2:
        raise InputError(
            f"The function returned {rows:,} rows without dates for {bars:,} prices. "
            "Return one row a date, or keep the dates as the index."
        )
    note = (
        f"The output has no dates and {short:,} fewer rows than the prices. Its last row was "
        "taken to belong to the last date; keep the dates as the index to have that checked."
    )
    return np.arange(short, bars), (note,) if short else ()
