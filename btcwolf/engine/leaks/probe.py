"""Find look-ahead in a feature function: change the future, and see whether the past moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.leaks import perturbations
from btcwolf.engine.leaks.column_watch import ColumnReach, ColumnWatch
from btcwolf.errors import Cancelled, InputError

if TYPE_CHECKING:
    import pandas as pd

    from btcwolf.engine.leaks.feature_table import FeatureTable, Key

__all__ = ["ColumnReach", "LeakReport", "probe"]

FEWEST_PRICES = 20
REPEATS = 3
FOLLOW_UPS = 10
ROW_CHOICE = "(which rows are kept)"


@dataclass(frozen=True)
class LeakReport:
    """`notes` are sentences on what was assumed, or could not be checked."""

    columns: tuple[ColumnReach, ...]
    deterministic: bool
    notes: tuple[str, ...] = ()

    @property
    def leaks(self) -> bool:
        return any(column.reach > 0 for column in self.columns)


def probe(
    build: Callable[[pd.Series], pd.DataFrame | pd.Series | np.ndarray],
    prices: pd.Series,
    seed: int = 0,
) -> LeakReport:
    """How far ahead each column of `build(prices)` sees, from about 35 to 55 calls.

    A leak that is reported was observed. A clean report is strong evidence, but no proof.
    """
    import pandas as pd

    from btcwolf.engine.leaks.feature_table import read_features

    def run(values: Floats) -> FeatureTable:
        dates = prices.index[: len(values)]
        try:
            output = build(pd.Series(values.copy(), dates.copy(), name=prices.name))
        except Cancelled:
            raise
        except Exception as error:
            message = f"The feature function failed with {type(error).__name__}: {error}"
            raise InputError(message) from error
        return read_features(output, dates)

    return _examine(run, _checked(prices), np.random.default_rng(seed))


def _checked(prices: pd.Series) -> Floats:
    if prices.count() < FEWEST_PRICES:
        raise InputError(f"An audit needs at least {FEWEST_PRICES} prices, not {prices.count()}.")
    if not (prices.index.is_unique and prices.index.is_monotonic_increasing):
        raise InputError("An audit needs prices in order, oldest first, with no date repeated.")
    try:
        return prices.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"An audit needs prices that are numbers ({error}).") from None


def _examine(
    run: Callable[[Floats], FeatureTable], prices: Floats, rng: np.random.Generator
) -> LeakReport:
    real = run(prices)
    if all(np.isnan(values).all() for values in real.columns.values()):
        raise InputError("The feature function returned only missing values.")
    watches = {
        key: ColumnWatch(key[0], values, numeric=key not in real.labels)
        for key, values in real.columns.items()
    }
    row_choice = ColumnWatch(ROW_CHOICE, real.present.astype(float), numeric=False)

    nudge = perturbations.nudged(prices, rng)
    if table := _attempt(run, nudge.prices):
        for key, watch in watches.items():
            watch.allow_rounding(_column(table, real, key)[: nudge.cut], np.nanmax(np.abs(prices)))

    tried = failures = 0
    for cut, values in _trials(prices, list(watches.values()), rng):
        tried += 1
        table = _attempt(run, values)
        if table is None:
            failures += len(values) == len(prices)
            continue
        for key, watch in watches.items():
            watch.compare(_column(table, real, key), cut)
        if len(values) == len(prices):  # dropping the last rows of a series is no choice by value
            row_choice.compare(table.present.astype(float), cut)
    if failures > tried / 2:
        raise InputError("The feature function fails on most other prices, so cannot be audited.")

    columns = [watch.verdict() for watch in watches.values()]
    if (rows := row_choice.verdict()).reach or not rows.deterministic:
        columns.append(rows)
    notes = real.notes + _blind_spots(list(watches.values()), failures)
    return LeakReport(tuple(columns), all(column.deterministic for column in columns), notes)


def _trials(
    prices: Floats, watches: list[ColumnWatch], rng: np.random.Generator
) -> Iterator[perturbations.Perturbation]:
    """The last trials depend on what the watches made of the earlier ones."""
    yield from perturbations.changed(prices, [watch.real for watch in watches], rng)
    yield from perturbations.stopped(prices)
    yield from [perturbations.Perturbation(len(prices), prices)] * REPEATS
    for _ in range(FOLLOW_UPS):
        if cut := next(filter(None, (watch.next_cut() for watch in watches)), None):
            yield perturbations.leap(prices, cut, True, rng)


def _attempt(run: Callable[[Floats], FeatureTable], prices: Floats) -> FeatureTable | None:
    try:
        return run(prices)
    except InputError:
        return None  # it may refuse a short or a wild series


def _column(table: FeatureTable, real: FeatureTable, key: Key) -> Floats:
    """A column of `table`, with the real values in rows that either of them lacks.

    One leaking column and `dropna` remove rows from all, which is not the others' fault.
    """
    rows = len(table.present)
    before = real.columns[key][:rows]
    absent = np.where(np.isnan(before), np.nan, 0.0)  # as for a dummy whose case never arose
    return np.where(table.present & real.present[:rows], table.columns.get(key, absent), before)


def _blind_spots(watches: list[ColumnWatch], failures: int) -> tuple[str, ...]:
    notes = []
    if empty := [watch.name for watch in watches if np.isnan(watch.real).all()]:
        notes.append(f"Columns with no values to check: {', '.join(empty)}.")
    if not any(watch.responds for watch in watches):
        notes.append("No column changed with the prices. Does the function use its argument?")
    if failures:
        notes.append(f"Trials left out because the function failed on them: {failures}.")
    return tuple(notes)
