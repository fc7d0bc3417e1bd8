"""Recover the dates that a function threw away.

Once `dropna()` has run and the index is gone, a centred mean and a trailing one are the same
numbers for any prices. Only their dates told them apart, so we watch those being dropped.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

import numpy as np
import pandas as pd

from btcwolf.engine.leaks.alignment import is_undated

UNDATING = frozenset({"reset_index", "to_numpy", "values", "__array__", "tolist", "__setattr__"})


@contextmanager
def watching(dates: pd.Index, fewest: int) -> Iterator[list[pd.DataFrame]]:
    """Collects each pandas object of `fewest` rows or more as it loses its dates.

    A profiling hook sees the calls of this thread and, unlike a patch, alters nothing in pandas.
    """
    seen: list[pd.DataFrame] = []

    def hook(call: FrameType, event: str, result: object) -> None:
        name, table = call.f_code.co_name, None
        if event == "call" and name in UNDATING and _drops_dates(call):
            table = _if_dated(call.f_locals.get("self"), dates, fewest)
        elif event == "return" and name == "dropna" and _in_pandas(call):
            table = _if_shortened(call.f_locals.get("self"), result, dates)
        if table is not None:
            seen.append(table)

    if sys.getprofile() is not None:  # a profiler could not be put back
        yield seen
        return
    sys.setprofile(hook)
    try:
        yield seen
    finally:
        sys.setprofile(None)


def redated(output: pd.DataFrame, seen: list[pd.DataFrame]) -> pd.DataFrame:
    """`output` with the dates of the table that it copies, or else the latest that it can have."""
    sources = [table for table in seen if len(table) >= len(output) > 0]
    wanted = _contents(output)
    copied = [t for t in sources if len(t) == len(output) and wanted and wanted <= _contents(t)]
    source = max(copied or sources, key=lambda table: (table.index.max(), len(table)), default=None)
    if source is None or (not copied and not source.index.is_monotonic_increasing):
        return output
    return output.set_axis(source.index[-len(output) :])


def _if_dated(table: object, dates: pd.Index, fewest: int) -> pd.DataFrame | None:
    if not isinstance(table, pd.Series | pd.DataFrame) or len(table) < fewest:
        return None
    index = table.index
    dated = index.dtype == dates.dtype and index.is_unique and index.isin(dates).all()
    return pd.DataFrame(table).copy(deep=False) if dated else None


def _if_shortened(table: object, kept: object, dates: pd.Index) -> pd.DataFrame | None:
    """Numbered rows end at the last date at the latest, so without their last they end sooner."""
    if not (isinstance(table, pd.Series | pd.DataFrame) and isinstance(kept, type(table))):
        return None
    if not is_undated(table.index) or not 0 < len(kept) < len(table) <= len(dates):
        return None
    before, after = pd.DataFrame(table), pd.DataFrame(kept)
    if not after.equals(before.iloc[after.index]) or after.index[-1] == len(before) - 1:
        return None  # numbered afresh, or whole at the end
    return after.set_axis(dates[-len(before) :][after.index])


def _drops_dates(call: FrameType) -> bool:
    if call.f_code.co_name == "__setattr__":  # as in `dropna(ignore_index=True)`
        return _in_pandas(call) and call.f_locals.get("name") == "index" and _numbers_rows(call)
    return _in_pandas(call) and not (call.f_back and _in_pandas(call.f_back))


def _numbers_rows(call: FrameType) -> bool:
    return isinstance(call.f_locals.get("value"), range | pd.RangeIndex)


def _in_pandas(call: FrameType) -> bool:
    return str(call.f_globals.get("__name__")).startswith("pandas.")


def _contents(table: pd.DataFrame) -> set[bytes]:
    """Its columns of numbers, in single precision, to which models' inputs are often cast."""
    columns = set()
    for _, cells in table.items():
        with suppress(TypeError, ValueError), np.errstate(over="ignore"):
            columns.add(cells.to_numpy(np.float32, na_value=np.nan).tobytes())
    return columns
