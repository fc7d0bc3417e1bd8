"""Moments moved between UTC and a named time zone, without pandas."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np

from btcwolf.engine.arrays import Times


def to_utc(wall: Times, zone: str) -> Times:
    wall, offset_at = wall.astype("M8[s]"), ZoneInfo(zone).utcoffset
    return np.asarray(
        wall - np.array([offset_at(moment) for moment in wall.tolist()], dtype="m8[s]")
    )


def from_utc(utc: Times, zone: str) -> Times:
    utc, there = utc.astype("M8[s]"), ZoneInfo(zone)
    moments: list[datetime] = utc.tolist()
    offsets = [moment.replace(tzinfo=UTC).astimezone(there).utcoffset() for moment in moments]
    return np.asarray(utc + np.array(offsets, dtype="m8[s]"))
