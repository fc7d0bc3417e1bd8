"""A price's components, for people to look at."""

from dataclasses import dataclass

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.decompose.spectrum import angles, to_spectrum
from btcwolf.engine.decompose.windows import hindsight, rolling
from btcwolf.engine.methods import Method
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers
from btcwolf.errors import InputError

MIN_ROWS = 16


@dataclass(frozen=True, eq=False)
class Modes:
    """Rows are the modes, slow to fast, then the remainder. They sum to the prices from `first`."""

    first: int
    rows: Floats
    periods: Floats  # in bars, at each row's mean frequency; NaN for an empty row
    energy: Floats  # each row's share of the rows' total variance

    @property
    def names(self) -> list[str]:
        return [*(f"mode {k}" for k in range(1, len(self.rows))), "remainder"]


def find_modes(
    close: Floats, decomp: Method, settings: Settings, workers: Workers, *, causal: bool
) -> Modes:
    """With hindsight, or with `causal` each bar's values as they were knowable on that bar."""
    needed = settings.window + 1 if causal else MIN_ROWS
    if len(close) < needed:
        message = f"Too few prices: there are {len(close):,} and this needs {needed:,}."
        raise InputError(message, "data")
    if np.ptp(close) == 0:
        raise InputError("The prices are constant, so there is nothing to decompose.", "data")
    if causal:
        rows = rolling(close, decomp, settings, workers)[:, :, -1].T
    else:
        rows = hindsight(close, decomp, settings)
    power = to_spectrum(rows)[:, 1:] ** 2
    totals = power.sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        periods = 2 * np.pi * totals / (power @ angles(rows.shape[1])[1:])
        return Modes(len(close) - rows.shape[1], rows, periods, totals / totals.sum())
