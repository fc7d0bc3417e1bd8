"""Whatever a feature function returned, as numbers set against the dates of its prices."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from btcwolf.engine.arrays import Floats, Ints, Mask
from btcwolf.errors import InputError

Key = tuple[str, int]  # a column's name, and how many earlier columns share it


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """One entry a price in each column, NaN where `present` says that there was no row.

    The columns in `labels` held no numbers: theirs only tell whether two cells are the same.
    """

    columns: dict[Key, Floats]
    labels: frozenset[Key]
    present: Mask
    notes: tuple[str, ...]


def read_features(output: object, dates: pd.Index) -> FeatureTable:
    frame = _frame(output)
    rows, notes = _rows(frame.index, dates)
    frame, rows = frame.loc[rows >= 0], rows[rows >= 0]
    if frame.empty:
        raise InputError("The feature function returned no values for the dates of the prices.")
    if len(np.unique(rows)) < len(rows):
        raise InputError("The feature function returned several rows for one date.")

    columns: dict[Key, Floats] = {}
    labels = set()
    seen: Counter[str] = Counter()
    for name, cells in frame.items():
        key = (str(name), seen[str(name)])
        seen[str(name)] += 1
        columns[key] = np.full(len(dates), np.nan)
        try:
            columns[key][rows] = _numbers(cells)
        except (TypeError, ValueError):
            labels.add(key)
            hashes = pd.util.hash_pandas_object(cells.map(str), index=False)
            columns[key][rows] = np.where(cells.isna(), np.nan, hashes)
    return FeatureTable(columns, frozenset(labels), np.isin(np.arange(len(dates)), rows), notes)


def _frame(output: object) -> pd.DataFrame:
    if isinstance(output, pd.DataFrame | pd.Series):
        return pd.DataFrame(output)
    if isinstance(output, np.ndarray) and output.ndim in (1, 2):
        return pd.DataFrame(output)
    raise InputError(
        "The feature function must return a DataFrame, a Series or an array of one or two "
        f"dimensions, not {type(output).__name__}."
    )


def _rows(index: pd.Index, dates: pd.Index) -> tuple[Ints, tuple[str, ...]]:
    """The bar that each row belongs to, or -1, and what had to be assumed."""
    undated = index.equals(pd.RangeIndex(len(index)))
    if undated:
        short = len(dates) - len(index)
        if short < 0 or len(index) < len(dates) / 2:
            raise InputError(
                f"The feature function returned {len(index):,} rows without dates for "
                f"{len(dates):,} prices. Return one row a date, or keep the dates as the index."
            )
        note = (
            f"The output has no dates and {short:,} fewer rows than the prices. Its last row was "
            "taken to belong to the last date; keep the dates as the index to have that checked."
        )
        return np.arange(short, len(dates)), (note,) if short else ()
    numbered = index.dtype.kind in "iu" and dates.dtype.kind not in "iu"
    rows = (pd.RangeIndex(len(dates)) if numbered else dates).get_indexer(index).astype(np.int64)
    strays = int(np.sum(rows < 0))
    return rows, (f"Rows not checked, as no price has their date: {strays:,}.",) if strays else ()


def _numbers(cells: pd.Series) -> Floats:
    if cells.dtype.kind in "mM":
        raise TypeError("times are compared as labels")
    if cells.dtype.kind == "c":
        cells = cells.map(lambda number: number.real + number.imag)
    return cells.to_numpy(dtype=np.float64, na_value=np.nan)
