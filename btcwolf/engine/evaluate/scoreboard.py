"""How forecasts did in the test: against naive, against the baselines and against one another."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Mask
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.bars import Scale
from btcwolf.engine.evaluate import significance
from btcwolf.engine.evaluate.scores import SIGNIFICANCE, Errors, Scores, coverage, interval_score
from btcwolf.engine.evaluate.significance import Test
from btcwolf.engine.evaluate.trading import Account, Market
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import System
from btcwolf.engine.settings import VOLATILITY

NAIVE = "naive"
REAL_MOVE = 0.01  # of the usual move; below it a model is switched off, and its signs are accidents


class Contest(NamedTuple):
    p: float
    corrected_p: float
    won: bool


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """Claims are corrected for `tried` systems. `fee` is in percent a trade."""

    target: Target
    systems: Mapping[System, Forecasts]
    tried: int
    fee: float
    baselines: Mapping[str, Forecasts] = field(default_factory=dict)

    @cached_property
    def actual(self) -> Floats:
        return self.target.actual(self.target.tested(self.target.naive))

    @cached_property
    def previous(self) -> Floats:
        return self.target.tested(self.target.naive).points

    @cached_property
    def references(self) -> dict[str, Forecasts]:
        return {NAIVE: self.target.naive, **self.baselines}

    @cached_property
    def strongest(self) -> str:
        """The reference with the lowest loss in the test."""
        return min(self.references, key=lambda name: self.losses(self.references[name]).mean())

    @cached_property
    def naive(self) -> Scores:
        return replace(self._measure(self.target.naive), rmse_ratio=1.0, mcs_p=self._confidence[-1])

    @cached_property
    def market(self) -> Market | None:
        """Nobody can trade a volatility, or a series that crosses zero."""
        if self.target.name == VOLATILITY:
            return None
        (origins,) = self._each_horizon(self.target.tested(self.target.naive).origins.astype(float))
        return Market.of(self.target.bars, origins.astype(int), self.target.horizon, self.fee / 100)

    @cached_property
    def holding(self) -> Scores:
        """Of buy and hold, which forecasts nothing."""
        blank = Scores(math.nan, math.nan, math.nan, math.nan)
        return blank.with_account(self.market.hold()) if self.market else blank

    @property
    def buy_and_hold(self) -> float:
        return self.holding.strategy_return

    def account(self, forecasts: Forecasts) -> Account | None:
        """None if there is no market, or no real move to act on."""
        moves = self._real_moves(forecasts)
        return self.market.follow(self._calls(moves)) if self.market and moves.any() else None

    @cached_property
    def scores(self) -> dict[System, Scores]:
        judged = self._judge([*self.systems.values()], self.tried)
        figures = zip(self.systems, judged, self._confidence, strict=False)
        return {system: replace(scores, mcs_p=p) for system, scores, p in figures}

    def score(self, forecasts: Forecasts, tries: int = 1) -> Scores:
        """Of one more forecaster, which is in no confidence set."""
        return self._judge([forecasts], tries)[0]

    def ratio(self, forecasts: Forecasts) -> float:
        """The leading score, without the costly tests: RMSE over naive's, or QLIKE over HAR's."""
        scores = self._measure(forecasts)
        return scores.qlike_ratio if self.target.name == VOLATILITY else scores.rmse_ratio

    def coverages(self, forecasts: Forecasts) -> dict[float, float]:
        """How often each of its intervals held, by level; both in percent."""
        bounds = self.target.tested(forecasts).quantiles
        levels = sorted(round(200 * chance - 100, 6) for chance in bounds if chance > 0.5)
        pairs = {n: [bounds.get((100 + side * n) / 200) for side in (-1, 1)] for n in levels}
        return {
            level: coverage(self.actual, low, high)
            for level, (low, high) in pairs.items()
            if low is not None and high is not None and not np.isnan([low, high]).any()
        }

    def losses(self, forecasts: Forecasts) -> Floats:
        return self.target.losses(self.target.tested(forecasts))

    def compare(self, forecasts: Forecasts, rival: Forecasts) -> Test:
        """Diebold-Mariano on the target's loss: negative where `forecasts` are the better."""
        losses = self.losses(forecasts), self.losses(rival)
        return significance.diebold_mariano(*losses, self.target.overlap)

    @cached_property
    def _naive_errors(self) -> Errors:
        return self._errors(self.target.naive)

    @cached_property
    def _confidence(self) -> list[float]:
        rivals = (*self.systems.values(), self.target.naive)
        losses = np.column_stack([self.losses(each) for each in rivals])
        return list(significance.confidence_set(losses, horizon=self.target.overlap).tolist())

    @cached_property
    def _trend(self) -> Forecasts | None:
        """Where drift alone beats naive, as in a fund that accrues interest, it is no news."""
        drift = self.baselines.get("drift")
        return drift if drift and self._contests([drift], self.target.naive, 1)[0].won else None

    def _errors(self, forecasts: Forecasts) -> Errors:
        points, measured = self.target.tested(forecasts).points, self.target.measured
        errors = Errors.of(measured(self.actual), measured(points))
        return replace(errors, mape=Errors.of(self.actual, points).mape)

    def _measure(self, forecasts: Forecasts) -> Scores:
        errors = self._errors(forecasts)
        scores = Scores(**vars(errors), rmse_ratio=errors.over(self._naive_errors))
        if self.target.name != VOLATILITY:
            return scores
        qlike, har = float(self.losses(forecasts).mean()), self.baselines.get(self.target.benchmark)
        benchmark = float(self.losses(har).mean()) if har else 0
        return replace(scores, qlike=qlike, qlike_ratio=qlike / (benchmark or math.nan))

    def _contests(
        self, entrants: Sequence[Forecasts], rival: Forecasts, tried: int
    ) -> list[Contest]:
        tests = [self.compare(each, rival) for each in entrants]
        corrected = significance.holm(np.array([test.p for test in tests]), tried).tolist()
        return [
            Contest(test.p, p, test.statistic < 0 and p < SIGNIFICANCE)
            for test, p in zip(tests, corrected, strict=True)
        ]

    def _judge(self, entrants: Sequence[Forecasts], tried: int) -> list[Scores]:
        naive = self.target.naive
        rivals = naive, self._trend or naive, self.references[self.strongest]
        contests = zip(*(self._contests(entrants, rival, tried) for rival in rivals), strict=True)
        found = [self._scores(each, *its) for each, its in zip(entrants, contests, strict=True)]
        # NaN sorts last, so those that never trade change nobody's correction.
        luck = significance.holm(np.array([each.luck_p for each in found]), tried).tolist()
        return [replace(each, luck_p=p) for each, p in zip(found, luck, strict=True)]

    def _real_moves(self, forecasts: Forecasts) -> Floats:
        """All zero if the model is switched off, or the series too coarse for signs to count."""
        points = self.target.tested(forecasts).points
        # A forecast of no change comes back from its logarithm off by rounding.
        moves = np.where(np.isclose(points, self.previous, 1e-13, 0), 0, points - self.previous)
        usual = np.abs(self.actual - self.previous).mean()
        real = np.abs(moves).mean() > REAL_MOVE * usual and not self.target.coarse
        return moves if real else np.zeros_like(moves)

    def _scores(
        self, forecasts: Forecasts, naive: Contest, trend: Contest, best: Contest
    ) -> Scores:
        tested, moves = self.target.tested(forecasts), self._real_moves(forecasts)
        real = bool(moves.any())
        scores = replace(
            self._measure(forecasts),
            dm_p=naive.p,
            holm_p=naive.corrected_p,
            beats_naive=real and naive.won and (trend.won or forecasts is self._trend),
            baseline_p=best.corrected_p,
            beats_baseline=real and best.won,
        )
        scores = self._with_band(scores, tested)
        return (
            self._with_trading(scores, moves) if real and self.target.name != VOLATILITY else scores
        )

    def _with_trading(self, scores: Scores, moves: Floats) -> Scores:
        signs = significance.direction(self.actual - self.previous, moves, self.target.overlap)
        scores = replace(scores, direction=signs.accuracy, direction_p=signs.p)
        if self.market is None:
            return scores
        calls = self._calls(moves)
        scores = scores.with_account(self.market.follow(calls))
        return replace(scores, luck_p=self.market.luck(calls))

    def _calls(self, moves: Floats) -> Mask:
        return np.asarray(self._each_horizon(moves)[0] > 0)

    def _with_band(self, scores: Scores, tested: Forecasts) -> Scores:
        values = np.array([self.actual, *tested.band])
        if np.isnan(values).any():
            return scores
        scored = 100 * np.log(values) if Scale.of(values) is Scale.LOG else values
        return replace(scores, coverage90=coverage(*values), interval_score=interval_score(*scored))

    def _each_horizon(self, *columns: Floats) -> Floats:
        """A position is held for a whole horizon."""
        return np.array(columns)[:, :: self.target.overlap]
