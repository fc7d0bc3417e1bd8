"""Successive test periods: of equal length, without overlap, the last ending with the series."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from btcwolf.engine.backtest.split import first_test_bar
from btcwolf.engine.settings import DEFAULT_TEST_SIZE, SHORTEST_WINDOW, Settings
from btcwolf.errors import InputError, named
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.wording import counted
from btcwolf.runs import Run

TESTED_SHARE = 0.5  # of a series, by default, so that the first period has the rest to learn from


def with_default_size(settings: Settings, count: int) -> Settings:
    """Each period is as long as a single test, unless together they would take too much."""
    if settings.test_size or settings.test_start:
        return settings
    return replace(settings, test_size=min(DEFAULT_TEST_SIZE, round(TESTED_SHARE / count, 6)))


def periods(
    series: PriceSeries, settings: Settings, count: int
) -> list[tuple[PriceSeries, Settings]]:
    """Oldest first. Each series ends where its test does, so no protocol can see a later period."""
    if count == 1:
        return [(series, settings)]
    rows, length = len(series.bars), _length(series, with_default_size(settings, count), count)
    if not _fits(series, settings, count, length):
        raise InputError(_refusal(series, settings, count, length), "windows")
    ends = range(rows - (count - 1) * length, rows, length)
    earlier = [replace(series, bars=series.bars[:end], cut=True) for end in ends]
    return [(part, _sized(settings, length)) for part in (*earlier, series)]


def _length(series: PriceSeries, settings: Settings, count: int) -> int:
    rows, size = len(series.bars), settings.test_size
    if size is None:  # the periods share the bars from the first test date on
        return (rows - Run.plan(series, (), settings).test) // count
    return int(size) if size >= 1 else math.ceil(Fraction(str(size)) * rows)


def _sized(settings: Settings, length: int) -> Settings:
    return replace(settings, test_size=length, test_start=None)


def _fits(series: PriceSeries, settings: Settings, count: int, length: int) -> bool:
    """Whether the first period, which has the least history, can carry a study."""
    training = len(series.bars) - count * length
    if min(training, length) < 1:
        return False
    try:
        first_test_bar(series.bars[: training + length], _sized(settings, length))
    except InputError:
        return False
    return True


def _refusal(series: PriceSeries, settings: Settings, count: int, length: int) -> str:
    rows, asked = len(series.bars), f"{count:,} test periods of {counted(length, 'bar')}"
    if length < settings.horizon:
        fault = f"{asked} are too short for a horizon of {settings.horizon:,}."
    else:
        left = max(rows - count * length, 0)
        fault = f"{asked} leave {left:,} of the {rows:,} to learn from, too few for this study."
    if remedies := [*_remedies(series, settings, count, length)]:
        instead = f", in place of {named('test_start')}" if settings.test_start else ""
        return f"{fault} What would work{instead}: {'; or '.join(remedies)}."
    # If even the least demanding single test fails, its reason is the better one.
    Run.plan(series, (), _sized(replace(settings, window=SHORTEST_WINDOW), settings.horizon))
    return f"{fault} Use fewer periods, a shorter horizon or a longer series."


def _remedies(series: PriceSeries, settings: Settings, count: int, length: int) -> Iterator[str]:
    """Shorter periods, fewer of them, or less history for each row."""
    windows, size, rows = named("windows"), named("test_size"), len(series.bars)
    lengths, length = range(settings.horizon, rows), max(length, settings.horizon)
    if longest := _largest(lengths, lambda bars: _fits(series, settings, count, bars)):
        yield f"{windows} {count} {size} {longest} (the longest that fits)"
    if most := _largest(range(1, count), lambda fewer: _fits(series, settings, fewer, length)):
        yield f"{windows} {most} {size} {length}"
    window = max((rows - count * length) // 2, SHORTEST_WINDOW)
    if window < settings.window and _fits(series, replace(settings, window=window), count, length):
        yield f"{windows} {count} {size} {length} {named('window')} {window}"


def _largest(candidates: range, fits: Callable[[int], bool]) -> int | None:
    fitting = bisect_left(candidates, True, key=lambda candidate: not fits(candidate))
    return candidates[fitting - 1] if fitting else None
