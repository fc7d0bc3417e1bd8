import math
import statistics
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from btcwolf.engine.bars import Bars
from btcwolf.engine.evaluate.scoreboard import Scoreboard
from btcwolf.engine.evaluate.trading import Market
from tests.support import completed, cycles, daily, random_walk, small, target_of


def ledger(closes, calls, horizon, fee):
    """The worth at each close, the trades and the bars held, by counting cash and coins."""
    wanted = [call for call in calls for _ in range(horizon)] + [False]
    cash, coins, worth, trades = 1.0, 0.0, [], 0
    for price, long in zip(closes, wanted, strict=True):
        if coins and not long:
            cash, coins, trades = coins * price * (1 - fee), 0.0, trades + 1
        worth.append(cash + coins * price)
        if cash and long:
            cash, coins, trades = 0.0, cash * (1 - fee) / price, trades + 1
    return worth, trades, sum(wanted)


def market_of(bars, horizon=1, fee=0.0):
    return Market.of(bars, np.arange(0, len(bars) - horizon, horizon), horizon, fee)


@given(st.lists(st.booleans(), min_size=2, max_size=30), st.integers(1, 7), st.floats(0, 0.05))
def test_every_figure_equals_a_ledger(calls, horizon, fee):
    bars = random_walk(len(calls) * horizon + 1)
    account = market_of(bars, horizon, fee).follow(np.array(calls))
    worth, trades, held = ledger(bars.close, calls, horizon, fee)
    returns = [after / before - 1 for before, after in pairwise(worth)]
    fall = max(1 - low / high for i, high in enumerate(worth) for low in worth[i:])
    assert account.equity == pytest.approx(worth)
    assert account.total_return == pytest.approx(100 * (worth[-1] - 1), abs=1e-9)
    assert account.max_drawdown == pytest.approx(100 * fall, abs=1e-9)
    assert (account.trades, account.exposure) == (trades, pytest.approx(100 * held / len(returns)))
    if not any(calls):
        assert np.isnan([account.sharpe, account.break_even_fee]).all()
        return
    sharpe = statistics.mean(returns) / statistics.stdev(returns) * math.sqrt(365.25)
    assert account.sharpe == pytest.approx(sharpe)
    even, _, _ = ledger(bars.close, calls, horizon, account.break_even_fee / 100)
    assert even[-1] == pytest.approx(1)


def test_buy_and_hold_pays_the_fee_twice():
    held = market_of(daily([100, 50, 200]), fee=0.1).hold()
    assert (held.total_return, held.max_drawdown, held.trades) == pytest.approx((62, 55, 2))


def test_between_sparse_positions_only_buy_and_hold_is_in_the_market():
    market = Market.of(daily([7, 1, 2, 4, 8, 16, 7]), np.array([1, 4]), 1, 0)
    assert market.follow(np.array([True, True])).equity.tolist() == [1, 2, 2, 2, 4]
    assert market.hold().total_return == 1500


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (np.busday_offset("2020-01-06", np.arange(900)), 261),
        (np.datetime64("2020-01-06T00") + np.arange(900), 8766),
        ((np.datetime64("1950-01") + np.arange(900)).astype("M8[D]"), 12),
    ],
)
def test_a_year_has_as_many_bars_as_the_series_has(times, expected):
    market = market_of(Bars.of_closes(times, random_walk(900).close))
    assert market.bars_a_year == pytest.approx(expected, rel=0.005)


def test_a_negative_price_has_no_market():
    assert market_of(daily([18, -37, 10])) is None


def test_luck_is_students_test_of_the_centred_products():
    bars, calls = random_walk(61), np.random.default_rng(1).random(60) < 0.6
    returns = np.diff(np.log(bars.close))
    products = [
        (calls[t] - calls[: t + 1].mean()) * (returns[t] - returns[t:].mean()) for t in range(60)
    ]
    for sign, made in ((1, calls), (-1, ~calls)):
        expected = stats.ttest_1samp(sign * np.array(products), 0, alternative="greater").pvalue
        assert market_of(bars).luck(made) == pytest.approx(expected)


@pytest.mark.parametrize("horizon", [1, 7])
@pytest.mark.parametrize("drift", [0, 0.005])
def test_luck_finds_skill_in_one_random_walk_of_twenty(drift, horizon):
    rng, found = np.random.default_rng(0), []
    for _ in range(600):
        noise = 0.015 * rng.standard_t(4, 365).cumsum()
        market = market_of(daily(np.exp(noise + drift * np.arange(365))), horizon)
        seen = noise[market.openings]
        mostly_long, momentum = rng.random(len(seen)) < 0.85, np.diff(seen, prepend=0) > 0
        found.append([market.luck(calls) < 0.05 for calls in (mostly_long, momentum, seen < 0)])
    assert np.mean(found, axis=0) == pytest.approx([0.05] * 3, abs=0.025)


def test_always_long_in_a_rising_market_has_found_nothing():
    target = target_of(daily(random_walk(300).close * np.exp(0.01 * np.arange(300))), 100)
    scores = Scoreboard(target, {}, 1, 0.1).score(target.forecasts(target.values[99:] * 1.01))
    assert scores.strategy_return > 100
    assert (scores.luck_p, scores.exposure, scores.trades) == (1, 100, 2)


def test_luck_is_corrected_for_every_system_tried():
    target = target_of(random_walk(300), 100)
    seer = target.forecasts(np.append(target.values[100:], 1))
    board = Scoreboard(target, {"off": target.naive, "seer": seer}, 20, 0.1)
    assert board.scores["seer"].luck_p / board.score(seer).luck_p == pytest.approx(20)
    assert np.isnan([board.scores["off"].luck_p, board.scores["off"].trades]).all()
    assert board.account(target.naive) is None


@pytest.mark.parametrize("horizon", [1, 7])
def test_planted_cycles_are_no_luck(horizon):
    run = completed(cycles(900), "none", "linear", small(horizon=horizon), save=False)
    (scores,) = run.board.scores.values()
    assert scores.luck_p < 0.001
    assert scores.strategy_return > run.board.buy_and_hold
