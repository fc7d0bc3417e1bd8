import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from btcwolf.views.numbers import duration, p_value, percent, price, ratio


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (price, 815.5312, "815.53"),
        (price, 27139.888, "27,139.89"),
        (price, 0.00001234, "0.00001234"),
        (price, 1e-9, "0.000000001"),
        (price, 1e9, "1,000,000,000.00"),
        (price, 1.08234, "1.0823"),
        (price, -37.630001, "-37.63"),
        (price, 99.99999, "100.00"),
        (price, -0.0, "0.00"),
        (ratio, 1.00123, "1.0012"),
        (ratio, 2.34e-6, "0.0000023"),
        (ratio, math.inf, "inf"),
        (p_value, 0.01368, "0.014"),
        (p_value, 1e-9, "<0.001"),
        (percent, 0.02134, "2.13%"),
        (percent, -1e-9, "0.00%"),
        (duration, 0.042, "42 ms"),
        (duration, 0.9999, "1.0 s"),
        (duration, 48.2, "48 s"),
        (duration, 59.7, "1 min 00 s"),
        (duration, 3725, "1 h 02 min"),
    ],
)
def test_examples(write, value, text):
    assert write(value) == text


@pytest.mark.parametrize("write", [price, ratio, p_value, percent, duration])
def test_missing_values_are_a_dash(write):
    assert write(None) == write(math.nan) == "-"


@given(st.floats(-9, 9))
def test_a_price_keeps_five_digits_without_an_exponent(power):
    text = price(10**power)
    assert "e" not in text
    assert float(text.replace(",", "")) == pytest.approx(10**power, rel=5.1e-5, abs=0)


def test_numbers_and_look_load_without_numpy():
    code = "import sys, btcwolf.views.numbers, btcwolf.views.skin; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
