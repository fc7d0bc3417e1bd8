"""What is forecast, and how far ahead: its values, its benchmark and its loss."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Times
from btcwolf.engine.bars import Bars, Scale
from btcwolf.engine.forecasts import BAND, Forecasts, unknown_from
from btcwolf.engine.risk.distribution import ErrorDistribution, error_distribution
from btcwolf.engine.risk.volatility import volatility


@dataclass(frozen=True, eq=False)
class Target:
    """The close, `horizon` bars on. `coming` has the times of that many bars after the last.

    `test` is the first bar that no search may see. Arrays have an entry for each bar.
    """

    bars: Bars
    coming: Times
    test: int
    horizon: int = 1
    coarse: bool = False  # then its rounding can be forecast, but that is worth nothing

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.values)

    @property
    def values(self) -> Floats:
        """Each at the bar on which it becomes known."""
        return self.bars.close

    @cached_property
    def signal(self) -> Floats:
        """What is decomposed."""
        return self.scale.level(self.values)

    @property
    def base(self) -> Floats:
        """The forecast that systems learn to correct."""
        return self.values

    @cached_property
    def sigma(self) -> Floats:
        """The expected size of a forecast's error, on `scale`."""
        return volatility(self.bars, self.coming[0], self.scale)[1:]

    @property
    def origins(self) -> Ints:
        """Those of the test: from the last bar before it, to the last whose outcome is known."""
        return np.arange(self.test - 1, unknown_from(len(self.bars) - 1, self.horizon))

    @property
    def naive(self) -> Forecasts:
        return self.forecasts(self.values[self.test - 1 :])

    def forecasts(self, points: Floats) -> Forecasts:
        """Points whose origins run up to the last bar."""
        return Forecasts(np.arange(len(self.bars))[-len(points) :], self.horizon, points)

    def tested(self, forecasts: Forecasts) -> Forecasts:
        return forecasts.between(self.test - 1, unknown_from(len(self.bars) - 1, self.horizon))

    def validated(self, forecasts: Forecasts) -> Forecasts:
        return forecasts.between(0, unknown_from(self.test - 1, self.horizon))

    def actual(self, forecasts: Forecasts) -> Floats:
        return self.values[forecasts.origins + self.horizon]

    def losses(self, forecasts: Forecasts) -> Floats:
        return (forecasts.points - self.actual(forecasts)) ** 2

    def misfit(self, errors: Floats) -> float:
        """What a search minimises, of errors on `scale`."""
        return float(np.linalg.norm(errors))

    def distribution(self, forecasts: Forecasts) -> ErrorDistribution:
        """For the origins from the test's first on. Before the forecasts, `base` stands in."""
        base, levels = self.scale.level(self.base), self.scale.level(self.values)
        centres = np.append(base[: forecasts.origins[0]], self.scale.level(forecasts.points))
        return error_distribution(levels, centres, base, self.sigma, self.horizon, self.test - 1)

    def bounds(self, forecasts: Forecasts, errors: ErrorDistribution, level: int) -> Floats:
        """Two rows. However narrow, they hold the points, which a logarithm's rounding may not."""
        low, high = (self.scale.price(end) for end in errors.bounds(level))
        points = forecasts.points[-len(low) :]
        return np.array([np.minimum(low, points), np.maximum(high, points)])

    def with_band(self, forecasts: Forecasts) -> Forecasts:
        found = self.bounds(forecasts, self.distribution(forecasts), 90)
        bounds = np.full((2, len(forecasts.points)), np.nan)
        bounds[:, -found.shape[1] :] = found
        return replace(forecasts, quantiles=dict(zip(BAND, bounds, strict=True)))

    @cached_property
    def parts(self) -> tuple["Target", ...]:
        """Nobody could know in advance that a price would turn negative.

        If one first does in the test, forecasts use log returns up to it and differences after.
        """
        turn = int(np.argmax(self.values <= 0))
        if turn < self.test:
            return (self,)
        coming = np.append(self.bars.times[turn:], self.coming)[: self.horizon]
        return replace(self, bars=self.bars[:turn], coming=coming), replace(self, test=turn + 1)

    def joined(self, by_part: list[Forecasts]) -> Forecasts:
        first, *later = by_part
        bars = zip(self.parts[1:], later, strict=False)
        return Forecasts.joined([first, *(f.between(p.test - 1, len(p.bars)) for p, f in bars)])
