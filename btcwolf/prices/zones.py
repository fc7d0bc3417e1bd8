"""Moments moved between UTC and the clock on a wall, without pandas."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from btcwolf.engine.arrays import Ints, Times

SUMMER_TIME_ZONES = (
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("Europe/London", "Europe/Berlin", "Europe/Helsinki", "Asia/Jerusalem", "Africa/Cairo"),
    *("Australia/Sydney", "Australia/Adelaide", "Pacific/Auckland", "America/Santiago"),
)
_DATETIME_RANGE = np.datetime64("0002-01-01"), np.datetime64("9998-01-01")


def to_utc(wall: Times, zone: str) -> Times:
    return np.asarray(wall - _offsets(wall, ZoneInfo(zone).utcoffset))


def from_utc(utc: Times, zone: str) -> Times:
    there = ZoneInfo(zone)
    ahead = _offsets(utc, lambda moment: moment.replace(tzinfo=UTC).astimezone(there).utcoffset())
    return np.asarray(utc + ahead)


@dataclass(frozen=True)
class WallClock:
    """A named `zone`, which also knows the changes to come, or else `offsets`, or else UTC.

    Each of `offsets` is an epoch second, and the seconds that the clock runs ahead of UTC from it.
    """

    zone: str | None = None
    offsets: tuple[tuple[int, int], ...] = ()

    def to_utc(self, wall: Times) -> Times:
        if self.zone:
            return to_utc(wall, self.zone)
        since, ahead = self._changes()
        return np.asarray(wall - ahead[_latest(since + ahead, wall)])

    def from_utc(self, utc: Times) -> Times:
        if self.zone:
            return from_utc(utc, self.zone)
        since, ahead = self._changes()
        return np.asarray(utc + ahead[_latest(since, utc)])

    def agrees_with(self, zone: str, wall: Times) -> bool:
        return bool((self.to_utc(wall) == to_utc(wall, zone)).all())

    def _changes(self) -> tuple[Times, NDArray[np.timedelta64]]:
        since, ahead = np.array(self.offsets or [(0, 0)]).T
        return since.astype("M8[s]"), ahead.astype("m8[s]")


def _latest(changes: Times, times: Times) -> Ints:
    return np.maximum(np.searchsorted(changes, times, "right") - 1, 0)


def _offsets(
    times: Times, offset_at: Callable[[datetime], timedelta | None]
) -> NDArray[np.timedelta64]:
    """Clocks change on a quarter hour, so each quarter is asked about once."""
    quarters, places = np.unique(
        np.clip(times, *_DATETIME_RANGE).astype("M8[15m]"), return_inverse=True
    )
    offsets = [offset_at(moment) for moment in quarters.astype("M8[s]").tolist()]
    return np.array(offsets, dtype="m8[s]")[places].reshape(np.shape(times))
