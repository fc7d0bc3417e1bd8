"""One exchange's days and hours, in a form that needs neither pandas nor the library."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Ints, Mask, Times
from btcwolf.prices import zones
from btcwolf.prices.cadence import A_DAY

SHUT = "0"


@dataclass(frozen=True, eq=False)
class Sessions:
    """Trading days, with their moments in UTC. Without a lunch break, it is empty, at the close."""

    days: Times
    opens: Times
    break_starts: Times
    break_ends: Times
    closes: Times


@dataclass(frozen=True, eq=False)
class Timetable:
    """`days` has a character for each date from `start`: "0" if shut, "1" for `hours[0]`...

    Each of `hours` is the open, the break's start and end, and the close, in minutes from the
    date's midnight in `zone`. A futures session opens the evening before, at a negative minute.
    """

    name: str
    aliases: list[str]
    zone: str
    start: str
    hours: list[list[int]]
    days: str

    @cached_property
    def first(self) -> np.datetime64:
        return np.datetime64(self.start, "D")

    @cached_property
    def last(self) -> np.datetime64:
        return self.first + (len(self.days) - 1) * A_DAY

    def covers(self, days: Times) -> Mask:
        return (self.first <= days) & (days < self.last + A_DAY)

    def is_open(self, days: Times) -> Mask:
        """False too for the days that this does not cover."""
        return self._kinds(days) > 0

    def sessions(self, first: np.datetime64, last: np.datetime64) -> Sessions:
        """Those that are known from one date to another, both included."""
        days = np.arange(first.astype("M8[D]"), last.astype("M8[D]") + A_DAY)
        days = days[self.is_open(days)]
        return Sessions(days, *self._moments(days, self._kinds(days)))

    def close_on(self, day: np.datetime64) -> np.datetime64:
        """In UTC. A day without a known session gets the usual hours."""
        days = np.array([day], dtype="M8[D]")
        kinds = self._kinds(days)
        if not kinds.any():
            latest = self._kinds(self.last - np.arange(365) * A_DAY)
            kinds[0] = np.bincount(latest[latest > 0]).argmax()
        return np.datetime64(self._moments(days, kinds)[-1, 0])

    def _moments(self, days: Times, kinds: Ints) -> Times:
        """A row for each of the four moments of a session."""
        minutes = np.array(self.hours, dtype="m8[m]")[kinds - 1]
        return zones.to_utc(days + minutes.T, self.zone)

    def _kinds(self, days: Times) -> Ints:
        index = (days.astype("M8[D]") - self.first).astype(np.int64)
        codes: Ints = self._codes.take(index + 1, mode="clip").astype(np.int64)
        return codes - ord(SHUT)

    @cached_property
    def _codes(self) -> NDArray[np.uint8]:
        """`days`, between two shut ones that stand for all earlier and later dates."""
        return np.frombuffer(f"{SHUT}{self.days}{SHUT}".encode("latin-1"), dtype=np.uint8)
