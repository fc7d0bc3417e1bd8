"""Which bars train, validate and test."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from btcwolf.dates import parse_moment
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.bars import Bars
from btcwolf.engine.forecasts import unknown_from
from btcwolf.engine.methods import MOST_FOLDS
from btcwolf.engine.settings import DEFAULT_TEST_SIZE, SHORTEST_WINDOW, Settings
from btcwolf.errors import InputError, named

Clock = Callable[[np.datetime64], np.datetime64]

MIN_TRAINING_ROWS = 60
VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Split:
    """Origins: the earliest that is learnt from, and the stretch that is validated on."""

    first: int
    validation: int
    held: int

    @classmethod
    def of(cls, target: Target, settings: Settings) -> "Split":
        earliest, gap = settings.window - 1, target.horizon - 1
        stop = unknown_from(target.test - 1, target.horizon)
        held = min(math.ceil(VALIDATION_SHARE * (stop - gap - earliest)), settings.train_rows // 3)
        first = stop - MOST_FOLDS * held - gap - settings.train_rows
        return cls(max(earliest, first), stop - held, held)

    def folds(self, count: int) -> range:
        """The first origin of each of the latest stretches."""
        stop = self.validation + self.held
        return range(stop - count * self.held, stop, self.held)


def longest_horizon(bars: Bars) -> int:
    return max(len(bars) // 10, 1)


def check_horizon(bars: Bars, horizon: int) -> None:
    if horizon > (most := longest_horizon(bars)):
        message = f"takes at most a tenth of the series, {most:,} here, not {horizon:,}."
        raise InputError(f"{named('horizon')} {message}", "horizon")


def first_test_bar(bars: Bars, settings: Settings, local: Clock | None = None) -> int:
    """Raises InputError, with the remedy, where the series cannot carry a study.

    `local` puts a moment in UTC on the clock of bars that have a time of day.
    """
    horizon = settings.horizon
    check_horizon(bars, horizon)
    # Outcomes must be known twice over: for training, and then for validation.
    needed = settings.window + MIN_TRAINING_ROWS + 2 * (horizon - 1)
    if settings.test_start is None:
        test = _training_rows(len(bars), settings)
        if test < needed:
            rows = bisect_left(range(2**62), needed, key=lambda n: _training_rows(n, settings))
            otherwise = f"Use a longer series, or a smaller {named('test_size')}."
            raise InputError(
                f"Too few prices: there are {len(bars):,} and this study needs {rows:,}. "
                + _remedy(settings.window - needed + test, test, otherwise),
                "window" if settings.test_size is None else "test_size",
            )
    else:
        test = _row_at(bars, settings.test_start, local)
        if test < needed:
            raise InputError(
                f"Too few prices before {named('test_start')}: there are {test:,} and training "
                f"needs {needed:,}. "
                + _remedy(settings.window - needed + test, test, "Start the test later."),
                "test_start",
            )
    if len(bars) - test < horizon:
        message = f"A test of {len(bars) - test:,} bars is too short for a horizon of {horizon:,}."
        raise InputError(message, "test_size" if settings.test_start is None else "test_start")
    if np.ptp(bars.close[:test][-2 * settings.train_rows :]) == 0:
        raise InputError("The training prices are constant, so there is nothing to learn.", "data")
    return test


def _row_at(bars: Bars, text: str, local: Clock | None) -> int:
    typed = parse_moment(text, "test_start")
    start: np.datetime64 = np.datetime64(typed.replace(tzinfo=None), "s")
    if typed.tzinfo and local:
        start = local(np.datetime64(int(typed.timestamp()), "s"))
    if start > bars.times[-1]:
        raise InputError(f"{named('test_start')} {text} is after the last price.", "test_start")
    return int(np.searchsorted(bars.times, start))


def _remedy(longest: int, training_bars: int, otherwise: str) -> str:
    """A window of at most half the bars leaves the rest to learn from."""
    window = min(longest, max(training_bars // 2, SHORTEST_WINDOW))
    if window >= SHORTEST_WINDOW:
        return f"{named('window')} {window} would work."
    return f"No {named('window')} is short enough. {otherwise}"


def _training_rows(rows: int, settings: Settings) -> int:
    size = settings.test_size or DEFAULT_TEST_SIZE
    if size >= 1:
        return rows - int(size)
    return math.floor((1 - Fraction(str(size))) * rows)  # exact, as 0.7 * 10 is not in floats
