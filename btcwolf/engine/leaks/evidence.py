"""What the trials showed of every column, and what follows from it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.leaks.column_watch import ColumnWatch
from btcwolf.engine.leaks.report import Cause, ColumnReach, Kind, LeakReport
from btcwolf.errors import InputError

if TYPE_CHECKING:
    from btcwolf.engine.leaks.output_table import Key, OutputTable

ROW_CHOICE = "(which rows are kept)"
ACTUALS = ("actual", "actuals", "observed", "true", "y", "y_true", "y_test")


class Evidence:
    def __init__(self, real: OutputTable, prices: Floats, kind: Kind) -> None:
        self._real, self._kind = real, kind
        self._forecasts = kind == "forecaster"
        self._size = float(np.nanmax(np.abs(prices[:, 0]), initial=0))
        self._actuals = _actuals(real, prices) if self._forecasts else []
        self._watches = {
            key: ColumnWatch(key[0], values, numeric=key not in real.labels)
            for key, values in real.columns.items()
            if key not in self._actuals
        }
        self.watches = list(self._watches.values())
        self._row_choice = ColumnWatch(ROW_CHOICE, real.present.astype(float), numeric=False)
        if not len(self.filled_rows()):
            raise InputError("The function returned only missing values.")

    def filled_rows(self) -> Ints:
        return np.flatnonzero(np.any([~np.isnan(watch.real) for watch in self.watches], axis=0))

    def allow_rounding(self, nudged: OutputTable, cut: int) -> None:
        for key, watch in self._watches.items():
            watch.allow_rounding(self._column(nudged, key)[:cut], self._size)

    def repeat(self, again: OutputTable) -> None:
        for key, watch in self._watches.items():
            watch.repeat(self._column(again, key))
        self._row_choice.repeat(again.present.astype(float))

    def repeatable(self) -> bool:
        """Whether any column is left to judge."""
        return any(watch.deterministic for watch in self.watches)

    def compare(self, trial: OutputTable, cut: int) -> None:
        """Take in the output for prices that are real before row `cut`."""
        cut += self._forecasts  # the forecast for that row must not move either
        for key, watch in self._watches.items():
            watch.compare(self._column(trial, key), cut)
        if len(trial.present) == len(self._real.present):  # a stop drops rows, but not by value
            self._row_choice.compare(trial.present.astype(float), cut)

    def report(self, calls: int, failures: int, *, windows: bool) -> LeakReport:
        columns = [self._verdict(watch) for watch in self.watches]
        if windows:
            columns = _worst_by_name(columns)
        if (rows := self._verdict(self._row_choice)).reach or not rows.deterministic:
            columns.append(rows)
        report = LeakReport(
            tuple(columns), all(column.deterministic for column in columns), (), self._kind, calls
        )
        cleared = report.deterministic and not report.leaks
        if self._forecasts and cleared and not any(watch.responds for watch in self.watches):
            raise InputError(
                "No forecast changed with the prices, so the function cannot be judged. "
                "It must use the prices that it is given, not load or remember its own."
            )
        return replace(report, notes=(*self._real.notes, *self._blind_spots(failures, cleared)))

    def _column(self, table: OutputTable, key: Key) -> Floats:
        """A column of `table`, with the real values in rows that either of them lacks.

        One leaking column and `dropna` remove rows from all, which is not the others' fault.
        """
        rows = len(table.present)
        before = self._real.columns[key][:rows]
        absent = np.where(np.isnan(before), np.nan, 0.0)  # as for a dummy whose case never arose
        shared = table.present & self._real.present[:rows]
        return np.where(shared, table.columns.get(key, absent), before)

    def _verdict(self, watch: ColumnWatch) -> ColumnReach:
        found = watch.verdict()
        return replace(found, cause=self._cause(watch, found)) if found.reach else found

    def _cause(self, watch: ColumnWatch, found: ColumnReach) -> Cause:
        if watch is self._row_choice:
            return "row-choice"
        if not self._forecasts:
            return "whole-series" if found.at_least else "next-bars"
        if found.reach == 1:
            return "own-date"
        rows = self.filled_rows()
        if not found.at_least and watch.leaks_mostly() and found.reach < len(rows) / 2:
            return "next-bars"
        if np.mean(np.diff(rows) > 1) > 0.25:
            return "shuffled"
        most_dates = len(rows) > len(watch.real) / 2
        return "in-sample" if most_dates and watch.ends_clean() else "whole-series"

    def _blind_spots(self, failures: int, cleared: bool) -> list[str]:
        notes = []
        if self._actuals:
            notes.append(f"Left out, as the actual prices: {_names(self._actuals)}.")
        if empty := [key for key, watch in self._watches.items() if np.isnan(watch.real).all()]:
            notes.append(f"Columns with no values to check: {_names(empty)}.")
        deaf = [key for key, w in self._watches.items() if not w.responds and key not in empty]
        if cleared and self._forecasts and deaf:
            notes.append(f"Not judged, as they never changed with the prices: {_names(deaf)}.")
        elif cleared and not any(watch.responds for watch in self.watches):
            notes.append("No column changed with the prices. Does the function use its argument?")
        if cleared and self._forecasts and any(watch.stirred for watch in self.watches):
            notes.append(
                "Forecasts moved by rounding alone. If a scaler is fitted on the whole series, it "
                "cancels out in this model, but would leak in another."
            )
        if failures:
            notes.append(f"Trials left out because the function failed on them: {failures}.")
        return notes


def _actuals(table: OutputTable, prices: Floats) -> list[Key]:
    """Columns beside the forecasts that are named as the outcome, and hold it."""
    rows = table.present
    found = [
        key
        for key, values in table.columns.items()
        if key[0].lower() in ACTUALS
        and any(np.allclose(values[rows], price, 1e-6, 0, True) for price in prices[rows].T)
    ]
    return found if len(found) < len(table.columns) else []


def _worst_by_name(columns: list[ColumnReach]) -> list[ColumnReach]:
    """A feature of a window is as bad as its worst lag."""
    worst = {}
    for column in sorted(columns, key=lambda column: (column.reach, not column.deterministic)):
        worst[column.name] = column
    return [worst[name] for name in dict.fromkeys(column.name for column in columns)]


def _names(keys: list[Key]) -> str:
    return ", ".join(dict.fromkeys(name for name, _ in keys))
