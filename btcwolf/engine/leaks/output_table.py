"""Whatever a function returned, as numbers set against the dates of its prices."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.leaks.alignment import align
from btcwolf.engine.leaks.report import Kind
from btcwolf.errors import InputError

Key = tuple[str, int]  # a column's name, and how many earlier columns share it


@dataclass(frozen=True, eq=False)
class OutputTable:
    """One entry a price in each column, NaN where `present` says that there was no row.

    The columns in `labels` held no numbers: theirs only tell whether two cells are the same.
    """

    columns: dict[Key, Floats]
    labels: frozenset[Key]
    present: Mask
    notes: tuple[str, ...]


def read_table(frame: pd.DataFrame, dates: pd.Index, kind: Kind) -> OutputTable:
    rows, notes = align(frame.index, dates, kind)
    frame, rows = frame.loc[rows >= 0], rows[rows >= 0]
    if frame.empty:
        hint = " A forecast of a later date cannot be checked." if kind == "forecaster" else ""
        raise InputError(f"The function returned no values for the dates of the prices.{hint}")
    if len(np.unique(rows)) < len(rows):
        raise InputError("The function returned several rows for one date.")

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
    return OutputTable(columns, frozenset(labels), np.isin(np.arange(len(dates)), rows), notes)


def as_frame(output: object, kind: Kind) -> pd.DataFrame:
    """Windows become a column for each lag and feature, named for the feature."""
    if isinstance(output, np.ndarray) and output.ndim == 3:
        samples, lags, features = output.shape
        names = np.tile(np.arange(features), lags)
        return pd.DataFrame(output.reshape(samples, lags * features), columns=names)
    if isinstance(output, pd.Series):
        unnamed = output.name is None and kind == "forecaster"
        return pd.DataFrame(output.rename("forecast") if unnamed else output)
    if isinstance(output, np.ndarray) and output.ndim == 1 and kind == "forecaster":
        return pd.DataFrame({"forecast": output})
    if isinstance(output, np.ndarray) and output.ndim in (1, 2):
        return pd.DataFrame(output)
    if isinstance(output, pd.DataFrame):
        return output
    raise InputError(
        "The function must return a DataFrame, a Series or an array of up to three "
        f"dimensions, not {type(output).__name__}."
    )


def _numbers(cells: pd.Series) -> Floats:
    if cells.dtype.kind in "mM":
        raise TypeError("times are compared as labels")
    if cells.dtype.kind == "c":
        cells = cells.map(lambda number: number.real + number.imag)
    return cells.to_numpy(dtype=np.float64, na_value=np.nan)
