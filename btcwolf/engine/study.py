"""A study: one series and one set of settings, on which any system can be run."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Lock

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.backtest import Tuner, walk_forward
from btcwolf.engine.bars import Bars, Scale
from btcwolf.engine.combination import earned, shares
from btcwolf.engine.crew import Crew
from btcwolf.engine.events import PackMoved, Progressed, Stage
from btcwolf.engine.features import Design, design
from btcwolf.engine.intervals import Spread, spread, volatility
from btcwolf.engine.results import Forecasts, SystemResult
from btcwolf.engine.settings import Settings
from btcwolf.engine.split import Split, first_test_bar
from btcwolf.engine.systems import System

STAGE_SHARES: dict[Stage, tuple[float, float]] = {
    "decomposing": (0.0, 0.1),
    "hunting": (0.1, 0.8),
    "testing": (0.8, 1.0),
}


class Study:
    """Safe to use from several threads. Features and volatility are computed once."""

    def __init__(
        self, bars: Bars, next_time: np.datetime64, settings: Settings, test: int | None = None
    ) -> None:
        self.bars, self.next_time, self.settings = bars, next_time, settings
        self.split = Split.before(test or first_test_bar(bars, settings), settings)
        self.scale = Scale.of(bars.close)
        self._locks: defaultdict[str, Lock] = defaultdict(Lock)
        self._designs: dict[str, Design] = {}
        self._sigma: Floats | None = None
        self._parts = self._around_first_negative()

    def run(self, system: System, crew: Crew) -> SystemResult:
        if self._parts:
            return _joined(*(part.run(system, crew) for part in self._parts))
        began, settings, split = time.perf_counter(), self.settings, self.split
        rows = self._design(system, crew)
        tuner, hunt = Tuner(rows, system.model, split, settings), []
        for snapshot in tuner.search(crew):
            hunt.append(snapshot)
            crew.report(PackMoved(system, snapshot))
            _progress(system, "hunting", crew)(len(hunt) / (settings.iterations + 1))
        params = tuner.params(hunt[-1].leaders[0])
        testing = _progress(system, "testing", crew)
        tested = walk_forward(rows, system.model, params, split.test, settings, crew, testing)
        steps = np.concatenate([tuner.validation(params), tested])
        prices = rows.scale.price(rows.base[-len(steps) :] + steps)
        if not np.isfinite(prices).all():
            raise ArithmeticError(f"no finite forecast with {params}")
        held, known = split.test - split.validation, len(self.bars) - split.validation
        lo90 = hi90 = np.full(known - held, np.nan)
        if not settings.look_ahead:
            lo90, hi90 = (self.scale.price(end[:-1]) for end in self.spread(prices).bounds(90))
        return SystemResult(
            system=system,
            params=params,
            validation=prices[:held],
            forecast=prices[held:known],
            lo90=lo90,
            hi90=hi90,
            next_forecast=math.nan if settings.look_ahead else float(prices[-1]),
            space=tuner.space,
            hunt=tuple(hunt),
            seconds=time.perf_counter() - began,
        )

    def combine(self, results: Sequence[SystemResult]) -> tuple[Forecasts, Floats]:
        """The safe combination, and each result's weight in its last forecast."""
        close, held = self.bars.close, len(results[0].validation)
        first = len(close) - len(results[0].forecast) - held
        parts = shares(np.array([r.validation - close[first : first + held] for r in results]))
        mean = np.sum(parts[:, None] * [result.path for result in results], axis=0)
        points = lo90 = hi90 = np.empty(0)
        for part in self._parts or [self]:
            levels = part.scale.level(part.bars.close[first - 1 :])
            with np.errstate(invalid="ignore"):  # a first part's last forecast is not kept
                moves = part.scale.level(mean[: len(levels)]) - levels
            weights = earned(moves, np.diff(levels), part.sigma[first:])
            moved = part.scale.price(levels + weights * moves)
            issued = np.where(weights > 0, moved, part.bars.close[first - 1 :])
            points = np.append(points[:-1], issued[len(points[:-1]) :])
            low, high = (part.scale.price(end[:-1]) for end in part.spread(points).bounds(90))
            lo90, hi90 = np.append(lo90, low), np.append(hi90, high)
        combined = Forecasts(points[:held], points[held:-1], lo90, hi90, float(points[-1]))
        return combined, parts * weights[-1]

    @property
    def sigma(self) -> Floats:
        with self._locks["volatility"]:
            if self._sigma is None:
                self._sigma = volatility(self.bars, self.next_time, self.scale)
            return self._sigma

    def spread(self, forecasts: Floats) -> Spread:
        """The uncertainty around price forecasts that run up to the bar after the last."""
        levels = self.scale.level(self.bars.close)
        centres = np.concatenate([levels[:1], levels])  # naive, until the forecasts begin
        centres[-len(forecasts) :] = self.scale.level(forecasts)
        return spread(levels, centres, self.sigma, self.split.test)

    def _design(self, system: System, crew: Crew) -> Design:
        with self._locks[system.decomp]:
            if system.decomp not in self._designs:
                progress = _progress(system, "decomposing", crew)
                progress(0)
                self._designs[system.decomp] = design(
                    self.bars.close, self.split.first, system.decomp, self.settings, crew, progress
                )
            return self._designs[system.decomp]

    def _around_first_negative(self) -> "tuple[Study, Study] | None":
        """Nobody could know in advance that a price would turn negative.

        If one first does in the test, forecasts use log returns up to it and differences after.
        """
        turn = int(np.argmax(self.bars.close <= 0))
        if turn < self.split.test or self.settings.look_ahead:
            return None
        # The turn is forecast like any test bar, so a harmless price stands in for its outcome.
        upto = self.bars[: turn + 1]
        upto = replace(upto, close=np.append(upto.close[:-1], upto.close[-2]))
        before = Study(upto, self.next_time, self.settings, self.split.test)
        return before, Study(self.bars, self.next_time, self.settings, turn + 1)


def _joined(before: SystemResult, after: SystemResult) -> SystemResult:
    return replace(
        after,
        validation=before.validation,
        forecast=np.concatenate([before.forecast, after.forecast]),
        lo90=np.concatenate([before.lo90, after.lo90]),
        hi90=np.concatenate([before.hi90, after.hi90]),
        seconds=before.seconds + after.seconds,
    )


def _progress(system: System, stage: Stage, crew: Crew) -> Callable[[float], None]:
    start, stop = STAGE_SHARES[stage]
    return lambda done: crew.report(Progressed(system, stage, start + done * (stop - start)))
