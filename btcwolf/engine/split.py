"""Which bars train, validate and test."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.engine.models import FOLDS
from btcwolf.engine.settings import DEFAULT_TEST_SIZE, Settings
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


def first_test_bar(bars: Bars, settings: Settings) -> int:
    """Raises InputError, with the remedy, where the series cannot carry a study."""
    needed = settings.window + MIN_TRAINING_ROWS
    if settings.test_start is None:
        test = _training_rows(len(bars), settings)
        if test < needed:
            rows = bisect_left(range(2**62), needed, key=lambda n: _training_rows(n, settings))
            raise InputError(
                f"Too few prices: there are {len(bars):,} and this study needs {rows:,}. "
                f"Use a longer series, or lower --window ({settings.window}) or --test-size.",
                "window" if settings.test_size is None else "test_size",
            )
    else:
        start = datetime.fromisoformat(settings.test_start).replace(tzinfo=None)
        test = int(np.searchsorted(bars.times, np.datetime64(start, "s")))
        if test == len(bars):
            message = f"--test-start {settings.test_start} is after the last price."
            raise InputError(message, "test_start")
        if test < needed:
            raise InputError(
                f"Too few prices before --test-start: there are {test:,} and training needs "
                f"{needed:,}. Start the test later, or lower --window ({settings.window}).",
                "test_start",
            )
    if np.ptp(bars.close[Split.before(test, settings).first - 1 : test]) == 0:
        raise InputError("The training prices are constant, so there is nothing to learn.", "data")
    return test


def _training_rows(rows: int, settings: Settings) -> int:
    size = settings.test_size or DEFAULT_TEST_SIZE
    if size >= 1:
        return rows - int(size)
    return math.floor((1 - Fraction(str(size))) * rows)  # exact, as 0.7 * 10 is not in floats
