"""The one volatility model: the mean variance of the coming bars, from earlier bars only.

It blends two regressions, which err in different ways:

    log f = log(recent variance) + log(season) + inputs · weights
        The weights start from those of other assets, and follow the series' own QLIKE loss.
    log f = log(season) + a ridge regression on averages of log variance, and on the trend
        It knows this series alone, and returns to its mean, which pays at long horizons.
"""

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.engine.bars import Bars, Scale
from btcwolf.engine.forecasts import REFIT, known_at, unknown_from
from btcwolf.engine.risk.averages import average, before
from btcwolf.engine.risk.seasons import echoes, seasons
from btcwolf.engine.risk.variance import mean_variance

# Each input's weight for one bar ahead and for many. Numbers are half-lives, in bars.
PRIOR = {
    "size 1": (0.28, 0.08),
    "size 5": (0.15, -0.05),
    "size 20": (0.14, -0.25),
    "size 120": (0.0, 0.0),
    "size 500": (0.1, 0.25),
    "trend 2": (-0.04, 0.0),
    "trend 7": (-0.04, 0.0),
    "trend 30": (0.0, 0.0),
    "strength 2": (0.37, 0.0),
    "strength 7": (0.1, 0.05),
    "volume 1": (0.37, 0.12),
    "volume 5": (-0.24, 0.0),
    "quarters ago": (0.29, 0.15),
    "years ago": (0.26, 0.0),
    "constant": (-0.04, 0.13),
}
PRIOR_BARS = 120  # the evidence that the prior is worth, at one bar
MEMORY = 500  # half-life of the series' own evidence
LARGEST_MISS = 20  # times the forecast; a larger one teaches no more
WARM_UP = 10
TRENDS = 2, 7, 30
LEVELS = 1, 5, 20, 120
RIDGE, FEWEST_ROWS, MOST_ROWS = 10, 120, 1500
RISKMETRICS = np.log(0.5) / np.log(0.94)  # as a half-life


def expected_variance(
    variance: Floats, bars: Bars, coming: Times, scale: Scale, horizon: int
) -> Floats:
    """For each origin. `coming` has the times of at least `horizon` bars after the last."""
    levels, times = scale.level(bars.close), np.append(bars.times, coming[:horizon])
    steps = levels - before(levels)
    believable = _without_stray_ticks(variance, steps)
    season, season_ahead = seasons(believable, times, horizon)
    adjusted = believable / season
    anchor = average(adjusted, 20)
    inputs = _inputs(adjusted, anchor, steps, bars.volume)
    inputs["quarters ago"] = echoes(adjusted, times, horizon, (13, 26, 39))
    inputs["years ago"] = echoes(adjusted, times, horizon, (52, 104))
    outcomes = mean_variance(believable, horizon)[horizon:] / season_ahead[:-horizon]
    x = np.column_stack([inputs[name] for name in PRIOR])
    learnt = anchor * np.exp(_learn(x, outcomes / anchor[:-horizon], horizon))
    trends = [inputs[f"{kind} {bars}"] for kind in ("trend", "strength") for bars in TRENDS]
    regressed = _regress(adjusted, trends, outcomes, horizon)
    weight = (0.5 - 0.25 / horizon**0.5) * (regressed > 0)
    fitted = season_ahead * ((1 - weight) * learnt + weight * regressed)
    # Few outcomes of a long horizon are independent, so a plain average gets a say.
    share = horizon / (horizon + 60)
    return np.asarray((1 - share) * fitted + share * average(believable, RISKMETRICS))


def _without_stray_ticks(variance: Floats, steps: Floats) -> Floats:
    """A range of twenty times what closes move, now and lately, is a bad tick and no storm."""
    moves = np.maximum(np.abs(steps), average(np.abs(steps), 10, steps != 0))
    return np.where(moves > 0, np.minimum(variance, 200 * moves**2), variance)


def _inputs(variance: Floats, anchor: Floats, steps: Floats, volume: Floats) -> dict[str, Floats]:
    """Constants centre each input near zero."""
    inputs, sizes = {"constant": np.ones(len(steps))}, np.sqrt(variance)
    for bars in (1, 5, 20, 120, 500):
        inputs[f"size {bars}"] = np.log(average(sizes, bars) ** 2 / anchor).clip(-6, 6) + 0.25
    usual = np.sqrt(average(variance, 10))
    for bars in TRENDS:
        trend = (bars**0.5 * average(steps, bars) / usual).clip(-3, 3)
        inputs[f"trend {bars}"], inputs[f"strength {bars}"] = trend, np.abs(trend) - 0.4
    traded = volume > 0
    busy = np.log(np.where(traded, volume, 1))
    for bars in (1, 5):
        excess = average(busy, bars, traded) - average(busy, 30, traded)
        inputs[f"volume {bars}"] = excess.clip(-2, 2) * traded
    return inputs


def _learn(x: Floats, missed: Floats, horizon: int) -> Floats:
    """x · weights, with one step of Fisher scoring on QLIKE for each block of new outcomes."""
    near, far = np.array(list(PRIOR.values())).T
    weights = prior = far + (near - far) / horizon**0.5
    penalty, fade = PRIOR_BARS * horizon**0.5, 0.5 ** (REFIT / MEMORY)
    stiffness = information = penalty * np.eye(len(prior))
    fitted, learnt = np.empty(len(x)), WARM_UP
    for origin in range(0, len(x), REFIT):
        if (stop := unknown_from(origin, horizon)) > learnt:
            new, outcomes, learnt = x[learnt:stop], missed[learnt:stop], stop
            information = fade * information + (1 - fade) * stiffness + new.T @ new
            misses = np.minimum(outcomes * np.exp(-new @ weights), LARGEST_MISS) - 1
            pull = new.T @ misses - (1 - fade) * penalty * (weights - prior)
            weights = weights + np.linalg.solve(information, pull)
        fitted[origin : origin + REFIT] = (x[origin : origin + REFIT] * weights).sum(axis=1)
    return fitted.clip(-4, 4)


def _regress(variance: Floats, trends: list[Floats], outcomes: Floats, horizon: int) -> Floats:
    """Zero until enough outcomes are known. Trends say less of a longer horizon."""
    x = np.column_stack([*(average(np.log(variance), bars) for bars in LEVELS), *trends])
    penalty = RIDGE * np.diag([1] * len(LEVELS) + [horizon] * len(trends))
    y, fitted = np.log(outcomes), np.zeros(len(x))
    table = np.column_stack([np.ones(len(y)), x[: len(y)], y])
    products, used = np.zeros((table.shape[1],) * 2), slice(WARM_UP, WARM_UP)
    for origin in range(0, len(x), REFIT):
        rows, block = known_at(origin, horizon, MOST_ROWS, WARM_UP), slice(origin, origin + REFIT)
        if rows.stop - rows.start < FEWEST_ROWS:
            continue
        added, dropped, used = table[used.stop : rows.stop], table[used.start : rows.start], rows
        products += added.T @ added - dropped.T @ dropped
        mean, spread, weights = _ridge(products, penalty)
        misses = np.exp(y[rows] - x[rows] @ (weights / spread) + mean @ (weights / spread))
        typical = np.partition(misses, len(misses) // 2)[len(misses) // 2]
        smearing = np.minimum(misses, LARGEST_MISS * typical).sum() / len(misses)
        asked = ((x[block] - mean) / spread).clip(-8, 8)
        fitted[block] = smearing * np.exp((asked * weights).sum(axis=1))
    return fitted


def _ridge(products: Floats, penalty: Floats) -> tuple[Floats, Floats, Floats]:
    """From the sums of products of (1, x, y): x's mean and spread, and weights in those units."""
    count, sums = products[0, 0], products[0, 1:]
    centred = products[1:, 1:] - np.outer(sums, sums / count)
    spread = np.sqrt(centred.diagonal()[:-1].clip(0) / count) + 1e-3
    standard = centred[:-1, :-1] / np.outer(spread, spread)
    return sums[:-1] / count, spread, np.linalg.solve(standard + penalty, centred[:-1, -1] / spread)
