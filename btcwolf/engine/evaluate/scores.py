"""The measures of a forecast."""

import math
from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.evaluate.trading import Account

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Errors:
    rmse: float
    mae: float
    mape: float  # percent

    @classmethod
    def of(cls, actual: Floats, forecast: Floats) -> "Errors":
        size = np.abs(forecast - actual)
        mape = 100 * np.mean(size / np.abs(actual)) if actual.all() else math.nan
        return Errors(float(np.sqrt(np.mean(size**2))), float(size.mean()), float(mape))

    def over(self, naive: "Errors") -> float:
        """The ratio of RMSEs; NaN if the price never moved."""
        return self.rmse / naive.rmse if naive.rmse else math.nan


@dataclass(frozen=True)
class Scores(Errors):
    """Named as in JSON and CSV. Shares and returns are in percent; NaN or None is no figure."""

    rmse_ratio: float
    dm_p: float = math.nan  # Diebold-Mariano against naive, two-sided
    holm_p: float = math.nan  # the same, corrected for the number of systems tried
    beats_naive: bool | None = None
    mcs_p: float = math.nan  # above 0.1: in the 90% model confidence set
    direction: float = math.nan
    direction_p: float = math.nan
    strategy_return: float = math.nan  # long or flat, after fees
    coverage90: float = math.nan
    interval_score: float = math.nan  # on 100 x log price, or on price where it turns negative
    baseline_p: float = math.nan  # against the strongest baseline, corrected as `holm_p` is
    beats_baseline: bool | None = None
    qlike: float = math.nan
    qlike_ratio: float = math.nan
    max_drawdown: float = math.nan
    sharpe: float = math.nan
    trades: float = math.nan
    exposure: float = math.nan
    break_even_fee: float = math.nan
    luck_p: float = math.nan  # of the trades' timing, corrected as `holm_p` is

    def with_account(self, account: Account) -> "Scores":
        return replace(
            self,
            strategy_return=account.total_return,
            max_drawdown=account.max_drawdown,
            sharpe=account.sharpe,
            trades=account.trades,
            exposure=account.exposure,
            break_even_fee=account.break_even_fee,
        )


def coverage(actual: Floats, lo: Floats, hi: Floats) -> float:
    """The percentage of outcomes within their bounds."""
    return float(100 * np.mean((lo <= actual) & (actual <= hi)))


def interval_score(actual: Floats, lo: Floats, hi: Floats, level: int = 90) -> float:
    """Winkler's score, lower is better: mean width, plus a multiple of each miss (20 at 90%)."""
    miss = np.maximum(lo - actual, 0) + np.maximum(actual - hi, 0)
    return float(np.mean(hi - lo + 200 / (100 - level) * miss))
