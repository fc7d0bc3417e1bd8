import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.engine.evaluate.trading import buy_and_hold, long_or_flat
from tests.support import random_walk


@given(st.lists(st.sampled_from([-1, 0, 1]), min_size=1, max_size=30), st.floats(0, 0.05))
def test_long_or_flat_equals_a_ledger(calls, fee):
    close = random_walk(len(calls) + 1).close
    cash, coins = 100.0, 0.0
    for price, call in zip(close, [*calls, 0], strict=True):
        if call > 0 and cash:
            cash, coins = 0.0, cash * (1 - fee) / price
        elif call <= 0 and coins:
            cash, coins = coins * price * (1 - fee), 0.0
    assert long_or_flat(close[:-1], close[1:], close[:-1] + calls, fee) == pytest.approx(
        cash - 100, abs=1e-9
    )


def test_buy_and_hold_pays_the_fee_twice():
    close = np.array([100, 50, 200.0])
    assert buy_and_hold(close[:-1], close[1:], 0.1) == pytest.approx(62)


def test_a_negative_price_has_no_return():
    close = np.array([18, -37, 10.0])
    assert math.isnan(buy_and_hold(close[:-1], close[1:], 0))
    assert math.isnan(long_or_flat(close[:-1], close[1:], close[:-1], 0))
