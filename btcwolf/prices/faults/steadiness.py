"""Why closes repeat: the series moves in rare steps, is rounded coarsely, or has frozen."""

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.bars import Bars
from btcwolf.prices import cadence
from btcwolf.prices.faults.stretches import middle, repeats, runs

_FEWEST_BARS = 20
_RARE = 0.1  # of bars that move

_UNMOVED = 0.25  # of a random walk's bars, once its tick is as large as its median move
_JUDGED_BARS = 100

_FEWEST_REPEATS = 5
_CHANCE = 1e-6
_MEMORY = 1_000
_LIVELY_TICKS = 2.5
_PEG = 0.01  # the whole range of a steady price, as a share of it


def is_stepwise(close: Floats) -> bool:
    return len(close) >= _FEWEST_BARS and bool(np.mean(np.diff(close) != 0) < _RARE)


def coarse_tick(close: Floats) -> float | None:
    """The tick, if it hides the usual move in the later bars, on which a backtest is scored."""
    for part in (5, 2):
        steps = np.diff(close[-max(len(close) // part, _JUDGED_BARS) :])
        moves = steps[steps != 0]
        if len(steps) < _FEWEST_BARS or len(moves) < 5 or np.mean(steps == 0) < _UNMOVED:
            continue
        tick = float(np.quantile(np.abs(moves), 0.1, method="lower"))
        by_single_ticks = np.mean(np.abs(moves) < 1.5 * tick) > 0.4
        if by_single_ticks and (len(moves) >= _RARE * len(steps) or _flickers(moves)):
            return tick
    return None


def _flickers(moves: Floats) -> bool:
    """A rounded price goes to and fro between two ticks; a policy rate does not."""
    turns = np.sign(moves[1:]) != np.sign(moves[:-1])
    return bool(turns.sum() - len(turns) / 2 > 1.25 * np.sqrt(len(turns)))  # 2.5 sigmas


def frozen_bars(bars: Bars) -> int:
    """How many bars at the end repeat one close, if the series was too lively for that."""
    same = repeats(bars.close)
    if not same[-1] or bars.close[-1] == 0:
        return 0
    starts, stops = runs(same)
    start, length = starts[-1], stops[-1] - starts[-1]
    earlier = bars[max(start - _JUDGED_BARS, 0) : start]
    if length < _FEWEST_REPEATS or len(earlier) < _FEWEST_BARS or not _is_lively(earlier):
        return 0
    chance = np.mean(repeats(earlier.close)) ** length
    # Quiet hours come in spells, which the chance of a single repeat does not tell.
    like_spells = ((stops - starts) * 2 >= length) & (stops > start - _MEMORY)
    return int(length) if chance < _CHANCE and like_spells[:-1].sum() <= 2 else 0


def _is_lively(bars: Bars) -> bool:
    steps = np.abs(np.diff(bars.close))
    if not steps.any() or middle(steps) < _LIVELY_TICKS * steps[steps > 0].min():
        return False
    pegged = np.ptp(bars.close) < _PEG * abs(bars.close[-1])
    return cadence.is_intraday(cadence.usual_step(bars.times)) or not pegged
