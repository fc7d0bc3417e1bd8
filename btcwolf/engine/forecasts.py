"""Forecasts, whoever made them, and the rule for when their outcomes may be used.

An origin is the last bar that a forecast has seen. The forecast is of bar origin + horizon.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Mask

Origin = TypeVar("Origin", int, Ints)

REFIT = 30  # origins between refits
BAND = 0.05, 0.95  # the chances whose quantiles make the 90% interval


def unknown_from(origin: Origin, horizon: int) -> Origin:
    """The first origin whose outcome is not yet known at `origin`.

    Only earlier ones may train, validate or calibrate a forecast that is made there.
    """
    return origin - horizon + 1


def known_at(origin: int, horizon: int, most: int, earliest: int = 0) -> slice:
    """The latest origins whose outcomes are known at `origin`."""
    stop = unknown_from(origin, horizon)
    return slice(max(earliest, stop - most), stop)


@dataclass(frozen=True, eq=False)
class Forecasts:
    """One entry for each origin, in order. Quantiles are by chance, and NaN where not given."""

    origins: Ints
    horizon: int
    points: Floats
    quantiles: Mapping[float, Floats] = field(default_factory=dict)

    @classmethod
    def joined(cls, parts: Sequence["Forecasts"]) -> "Forecasts":
        origins = np.concatenate([part.origins for part in parts])
        points = np.concatenate([part.points for part in parts])
        chances = parts[0].quantiles
        quantiles = {p: np.concatenate([part.quantiles[p] for part in parts]) for p in chances}
        return cls(origins, parts[0].horizon, points, quantiles)

    def __getitem__(self, rows: slice | Mask | Ints) -> "Forecasts":
        quantiles = {chance: values[rows] for chance, values in self.quantiles.items()}
        return Forecasts(self.origins[rows], self.horizon, self.points[rows], quantiles)

    def between(self, start: int, stop: int) -> "Forecasts":
        """Those made from origin `start`, and before `stop`."""
        return self[slice(*np.searchsorted(self.origins, [start, stop]))]

    def at(self, origins: Ints) -> "Forecasts":
        return self[np.searchsorted(self.origins, origins)]

    @property
    def band(self) -> tuple[Floats, Floats]:
        low, high = (self.quantiles.get(chance, self.points * np.nan) for chance in BAND)
        return low, high
