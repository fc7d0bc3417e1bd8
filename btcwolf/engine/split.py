"""Which bars train, validate and test."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.engine.models import FOLDS
from btcwolf.engine.settings import DEFAULT_TEST_SIZE, LIMITS, Settings
from btcwolf.errors import InputError

MIN_TRAINING_ROWS = 60
VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    """Indices of the bars forecast: the earliest learnt from, validated on, and tested on."""

    first: int
    validation: int
    test: int

    @classmethod
    def before(cls, test: int, settings: Settings) -> "Split":
        held = min(math.ceil(VALIDATION_SHARE * (test - settings.window)), settings.train_rows // 3)
        first = test - max(FOLDS.values()) * held - settings.train_rows
        return cls(max(settings.window, first), test - held, test)


def first_test_bar(
    bars: Bars, settings: Settings, local: Callable[[np.datetime64], np.datetime64] | None = None
) -> int:
    """Raises InputError, with the remedy, where the series cannot carry a study.

    `local` puts a moment in UTC on the clock of bars that have a time of day.
    """
    needed = settings.window + MIN_TRAINING_ROWS
    if settings.test_start is None:
        test = _training_rows(len(bars), settings)
        if test < needed:
            rows = bisect_left(range(2**62), needed, key=lambda n: _training_rows(n, settings))
            raise InputError(
                f"Too few prices: there are {len(bars):,} and this study needs {rows:,}. "
                + _remedy(test, "Use a longer series, or a smaller --test-size."),
                "window" if settings.test_size is None else "test_size",
            )
    else:
        typed = datetime.fromisoformat(settings.test_start)
        start: np.datetime64 = np.datetime64(typed.replace(tzinfo=None), "s")
        if typed.tzinfo and local:
            start = local(np.datetime64(int(typed.timestamp()), "s"))
        test = int(np.searchsorted(bars.times, start))
        if test == len(bars):
            message = f"--test-start {settings.test_start} is after the last price."
            raise InputError(message, "test_start")
        if test < needed:
            raise InputError(
                f"Too few prices before --test-start: there are {test:,} and training needs "
                f"{needed:,}. " + _remedy(test, "Start the test later."),
                "test_start",
            )
    if np.ptp(bars.close[Split.before(test, settings).first - 1 : test]) == 0:
        raise InputError("The training prices are constant, so there is nothing to learn.", "data")
    return test


def _remedy(training_bars: int, otherwise: str) -> str:
    """A window of at most half the bars leaves the rest to learn from."""
    shortest = LIMITS["window"][0]
    window = min(training_bars - MIN_TRAINING_ROWS, max(training_bars // 2, shortest))
    if window >= shortest:
        return f"--window {window} would work."
    return f"No --window is short enough. {otherwise}"


def _training_rows(rows: int, settings: Settings) -> int:
    size = settings.test_size or DEFAULT_TEST_SIZE
    if size >= 1:
        return rows - int(size)
    return math.floor((1 - Fraction(str(size))) * rows)  # exact, as 0.7 * 10 is not in floats
