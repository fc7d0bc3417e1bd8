"""The function under audit, called on whatever numbers stand in for its prices."""

import random
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import pandas as pd

from btcwolf.engine.arrays import Floats
from btcwolf.engine.leaks import lost_dates
from btcwolf.engine.leaks.alignment import indexed_by_date, is_undated
from btcwolf.engine.leaks.output_table import OutputTable, as_frame, read_table
from btcwolf.engine.leaks.report import Kind
from btcwolf.errors import InputError, users_code

FEWEST_PRICES = 20


class Subject:
    """`prices` has a column for each of `names`: the numeric columns of what was given."""

    def __init__(
        self, function: Callable[[Any], object], given: pd.Series | pd.DataFrame, kind: Kind
    ) -> None:
        self.kind = kind
        self.calls = 0
        self.windows = False
        self._function, self._given = function, given
        self._watches_dates = False
        table = given.to_frame("close") if isinstance(given, pd.Series) else given
        self._numeric = [
            place
            for place, dtype in enumerate(table.dtypes)
            if dtype.kind in "fiu" or isinstance(given, pd.Series)
        ]
        self.prices = _checked(table.iloc[:, self._numeric])
        self.names = [
            str(name).lower() for name in table.columns.get_level_values(0)[self._numeric]
        ]

    def real(self) -> OutputTable:
        """The output for the real prices. This call comes first."""
        frame = self._output(self.prices)
        if self.kind == "features" and is_undated(frame.index) and len(frame) < len(self.prices):
            self._watches_dates = True
            frame = self._output(self.prices)
        return read_table(frame, self._given.index, self.kind)

    def run(self, prices: Floats) -> OutputTable:
        with warnings.catch_warnings(action="ignore"):  # they would be about prices that we made up
            frame = self._output(prices)
        return read_table(frame, self._given.index[: len(prices)], self.kind)

    def _output(self, prices: Floats) -> pd.DataFrame:
        argument = self._argument(prices)
        if not self._watches_dates:
            return self._call(argument)
        dates = argument.index
        with lost_dates.watching(dates, len(dates) // 2) as seen:
            frame = self._call(argument)
        if not is_undated(frame.index):
            return frame
        dated = lost_dates.redated(frame, seen)
        # Rows that end at the last date may only have been assumed to, which `align` will say.
        return frame if dated.index.equals(dates[len(dates) - len(frame) :]) else dated

    def _argument(self, prices: Floats) -> pd.Series | pd.DataFrame:
        given = self._given.iloc[: len(prices)]
        if isinstance(given, pd.Series):
            return pd.Series(prices[:, 0].copy(), given.index.copy(), name=given.name)
        frame = given.set_axis(given.index.copy()).copy()
        for place, column in zip(self._numeric, prices.T, strict=True):
            frame.isetitem(place, column.copy())
        return frame

    def _call(self, argument: pd.Series | pd.DataFrame) -> pd.DataFrame:
        self.calls += 1
        draws = _same_draws() if self.kind == "forecaster" else nullcontext()
        with draws, users_code("The function", InputError):
            output = self._function(argument)
        if isinstance(output, list) and len({np.shape(row) for row in output}) == 1:
            output = np.array(output)
        self.windows = isinstance(output, np.ndarray) and output.ndim == 3
        return indexed_by_date(as_frame(output, self.kind))


def _checked(table: pd.DataFrame) -> Floats:
    count = max(table.count(), default=0)
    if count < FEWEST_PRICES:
        raise InputError(f"An audit needs at least {FEWEST_PRICES} prices, not {count}.")
    if not (table.index.is_unique and table.index.is_monotonic_increasing):
        raise InputError("An audit needs prices in order, oldest first, with no date repeated.")
    try:
        return table.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"An audit needs prices that are numbers ({error}).") from None


@contextmanager
def _same_draws() -> Iterator[None]:
    """scikit-learn's unseeded models and shuffles draw on NumPy's global generator."""
    python, numpy = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)
