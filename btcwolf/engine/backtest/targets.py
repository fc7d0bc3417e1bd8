"""What is forecast, and how far ahead: its values, its benchmark and its loss."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from btcwolf.engine.arrays import Floats, Ints, Times
from btcwolf.engine.bars import Bars, Scale
from btcwolf.engine.forecasts import BAND, Forecasts, unknown_from
from btcwolf.engine.risk.averages import average
from btcwolf.engine.risk.distribution import ErrorDistribution
from btcwolf.engine.risk.errors import PastErrors, past_errors
from btcwolf.engine.risk.variance import bar_variance, mean_variance
from btcwolf.engine.risk.volatility import expected_variance
from btcwolf.engine.settings import PRICE, VOLATILITY

CALMING = 0.2  # the weight that usual volatility gains in sigma, from one bar to many
DRIFT_BARS = 140  # the horizon at which an unknown drift adds half to the variance


@dataclass(frozen=True, eq=False)
class Target:
    """The close, `horizon` bars on. `coming` has the times of that many bars after the last.

    `test` is the first bar that no search may see. Arrays have an entry for each bar.
    """

    name: ClassVar[str] = PRICE
    benchmark: ClassVar[str] = "naive"  # what scores are a multiple of
    drifts: ClassVar[bool] = True  # whether a fit may follow the mean of what the base misses
    trust: ClassVar[float] = 1  # the share of a system's correction that counts before it is earned

    bars: Bars
    coming: Times
    test: int
    horizon: int = 1
    coarse: bool = False  # then its rounding can be forecast, but that is worth nothing
    only: Ints | None = None  # the test's origins, where it skips some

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
    def price_scale(self) -> Scale:
        return Scale.of(self.bars.close)

    @cached_property
    def variance(self) -> Floats:
        return bar_variance(self.bars, self.price_scale, self.test)

    def as_volatility(self, variance: Floats) -> Floats:
        return np.sqrt(variance) * (100 if self.price_scale is Scale.LOG else 1)

    @cached_property
    def expected_variance(self) -> Floats:
        bars, scale = self.bars, self.price_scale
        return expected_variance(self.variance, bars, self.coming, scale, self.horizon)

    @cached_property
    def sigma(self) -> Floats:
        """The expected size of a forecast's error, on `scale`."""
        # A quantile follows a storm less than the mean variance does, and a distant one less still.
        calm = 0.1 + CALMING * (1 - self.horizon**-0.5)
        usual = average(np.sqrt(self.variance), 200)
        tempered = self.expected_variance ** ((1 - calm) / 2) * usual**calm
        return np.asarray(self.horizon**0.5 * tempered)

    @property
    def origins(self) -> Ints:
        """Those of the test: from the last bar before it, to the last whose outcome is known."""
        every = np.arange(self.test - 1, unknown_from(len(self.bars) - 1, self.horizon))
        return every if self.only is None else self.only

    @cached_property
    def overlap(self) -> int:
        """The most test forecasts that are ever open at once."""
        later = np.searchsorted(self.origins, self.origins + self.horizon)
        return self.horizon if self.only is None else int((later - np.arange(len(later))).max())

    @property
    def has_history(self) -> bool:
        """Enough to fit baselines on, which outside forecasts may come without."""
        return self.test >= 60 + self.horizon

    @property
    def naive(self) -> Forecasts:
        return self.forecasts(self.values[self.test - 1 :])

    def forecasts(self, points: Floats) -> Forecasts:
        """Points whose origins run up to the last bar."""
        return Forecasts(np.arange(len(self.bars))[-len(points) :], self.horizon, points)

    def tested(self, forecasts: Forecasts) -> Forecasts:
        return forecasts.at(self.origins)

    def validated(self, forecasts: Forecasts) -> Forecasts:
        return forecasts.between(0, unknown_from(self.test - 1, self.horizon))

    def actual(self, forecasts: Forecasts) -> Floats:
        return self.values[forecasts.origins + self.horizon]

    def losses(self, forecasts: Forecasts) -> Floats:
        return (forecasts.points - self.actual(forecasts)) ** 2

    def measured(self, values: Floats) -> Floats:
        """In the units of RMSE and MAE."""
        return values

    def misfit(self, errors: Floats) -> float:
        """What a search minimises, of errors on `scale`."""
        return float(np.linalg.norm(errors))

    def distribution(self, forecasts: Forecasts) -> ErrorDistribution:
        """For the origins from the test's first on. Before the forecasts, `base` stands in."""
        base, start = self.scale.level(self.base), self.test - 1
        centres = np.append(base[: forecasts.origins[0]], self.scale.level(forecasts.points))
        past = self.past(self._misses(centres), self._misses(base))
        mean = past.mean
        if self.horizon > 1 and self.name == PRICE:  # too few errors are independent to go by
            mean = past.drawn_to(self.walk_error)
        return ErrorDistribution.of(centres[start:], self.sigma[start:], past, mean)

    def past(self, sizes: Floats, base_sizes: Floats | None = None) -> PastErrors:
        """Of sizes on `scale`, one for each origin whose outcome is known."""
        sigma, levels = self.sigma[: -self.horizon], self.scale.level(self.values)
        base_sizes = None if base_sizes is None else base_sizes / sigma
        return past_errors(sizes / sigma, levels, self.horizon, self.test - 1, base_sizes)

    @cached_property
    def one_bar(self) -> "Target":
        return replace(self, horizon=1) if self.horizon > 1 else self

    def further(self, coming: Times) -> "Target":
        """Up to the last of `coming`. It shares the one-bar work, which every horizon needs."""
        found = replace(self, coming=coming, horizon=len(coming))
        if found.horizon == self.horizon:
            return self
        vars(found)["one_bar"] = self.one_bar
        return found

    @cached_property
    def base_errors(self) -> PastErrors:
        return self.past(self._misses(self.scale.level(self.base)))

    @property
    def walk_error(self) -> Floats:
        """The mean error, in sigmas, that one bar's errors imply. An unknown drift adds to it."""
        drift = self.horizon / (self.horizon + DRIFT_BARS) * (self.horizon > 1)
        return np.asarray(self.one_bar.base_errors.mean * (1 + drift) ** 0.5)

    def _misses(self, centres: Floats) -> Floats:
        return np.abs(self.scale.level(self.values)[self.horizon :] - centres[: -self.horizon])

    def quantile(self, forecasts: Forecasts, errors: ErrorDistribution, chance: float) -> Floats:
        """However near, it is on its own side of the points, which rounding might undo."""
        found = self.scale.price(errors.quantile(chance))
        points = forecasts.points[-len(found) :]
        return np.asarray(np.minimum(found, points) if chance < 0.5 else np.maximum(found, points))

    def with_band(self, forecasts: Forecasts) -> Forecasts:
        errors, bounds = self.distribution(forecasts), np.full((2, len(forecasts.points)), np.nan)
        bounds[:, -len(errors.forecasts) :] = [self.quantile(forecasts, errors, p) for p in BAND]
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


class Volatility(Target):
    """The root of the bars' mean variance over the horizon: in percent, or in price if that has
    no logarithm. Systems decompose each bar's log volatility, and correct the volatility model.
    """

    name, benchmark = VOLATILITY, "har"
    drifts = False  # the mean of a logarithm is low, and QLIKE wants the mean variance
    trust = 0.25  # the base leaves so little that most of what a search finds is luck

    @cached_property
    def values(self) -> Floats:
        return self.as_volatility(mean_variance(self.variance, self.horizon))

    @cached_property
    def signal(self) -> Floats:
        return np.log(self.as_volatility(self.variance))

    @cached_property
    def base(self) -> Floats:
        return self.as_volatility(self.expected_variance)

    @cached_property
    def sigma(self) -> Floats:
        return np.ones(len(self.bars))

    @property
    def naive(self) -> Forecasts:
        return self.forecasts(self.as_volatility(self.variance[self.test - 1 :]))

    def losses(self, forecasts: Forecasts) -> Floats:
        return _qlike(np.log(self.actual(forecasts) / forecasts.points))

    def measured(self, values: Floats) -> Floats:
        return np.log(values)

    def misfit(self, errors: Floats) -> float:
        return float(_qlike(errors).sum())


def _qlike(errors: Floats) -> Floats:
    """v / f - log(v / f) - 1 for a variance v and its forecast f, from errors in log volatility."""
    return np.asarray(np.expm1(2 * errors) - 2 * errors)


TARGETS: dict[str, type[Target]] = {kind.name: kind for kind in (Target, Volatility)}
