"""The stretch of time that --start and --end ask for."""

from dataclasses import dataclass

import numpy as np

from btcwolf.dates import parse_moment
from btcwolf.engine.arrays import Mask, Times
from btcwolf.errors import InputError, named

_BARE_DATE = len("2024-01-31")


@dataclass(frozen=True)
class Span:
    """Both ends are inclusive; None leaves that end open."""

    start: np.datetime64 | None = None
    end: np.datetime64 | None = None

    @classmethod
    def parse(cls, start: str | None, end: str | None) -> "Span":
        first, last = _moment(start, "start"), _moment(end, "end")
        if end and last is not None and len(end.strip()) <= _BARE_DATE:
            last += np.timedelta64(86_399, "s")
        if first is not None and last is not None and first > last:
            raise InputError(f"{named('start')} {start} is after {named('end')} {end}.", "start")
        return cls(first, last)

    def holds(self, times: Times) -> Mask:
        inside = np.ones(len(times), dtype=bool)
        if self.start is not None:
            inside &= times >= self.start
        if self.end is not None:
            inside &= times <= self.end
        return inside


def _moment(text: str | None, field: str) -> np.datetime64 | None:
    if not text:
        return None
    moment = parse_moment(text, field)
    if moment.tzinfo:
        message = f"{named(field)} is on the series' own clock: leave out the zone."
        raise InputError(message, field)
    return np.datetime64(moment, "s")
