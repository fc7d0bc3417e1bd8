"""Numbers as people read them. A missing value, None or NaN, shows as a dash."""

import math
from collections.abc import Callable

MISSING = "-"
PRICE_DIGITS = 6


def price(value: float | None) -> str:
    """About six significant digits at any size: 27,139.89, 815.53, 1.0823, 0.00001234."""
    return _written(value, _price)


def error(value: float | None) -> str:
    """A price error, which needs fewer digits than a price: 815.53, 8.91, 0.0123, 4.2e-07."""
    return _written(value, lambda size: f"{size:,.2f}" if size >= 1 else f"{size:#.3g}")


def money(value: float | None) -> str:
    """A sum, with its cents only while it is small: 27,140, 12.50."""
    return _written(value, lambda size: f"{size:,.{2 * (abs(size) < 100)}f}")


def ratio(value: float | None) -> str:
    """A multiple of the naive error: 1.0012."""
    return _written(value, _ratio)


def fixed(value: float | None, decimals: int = 0) -> str:
    """A plain number: 1,204, or -0.35."""
    return _written(value, lambda number: f"{number:z,.{decimals}f}")


def p_value(value: float | None) -> str:
    """Three decimals: 0.014, or <0.001."""
    return _written(value, lambda p: "<0.001" if p < 0.001 else f"{p:.3f}")


def percent(value: float | None, decimals: int = 2) -> str:
    """A fraction as a percentage: 0.0213 is 2.13%."""
    return _written(value, lambda share: f"{share:z,.{decimals}%}")


def duration(seconds: float | None) -> str:
    """A length of time: 42 ms, 3.2 s, 48 s, 2 min 05 s, 1 h 02 min."""
    return _written(seconds, _duration)


def _written(value: float | None, write: Callable[[float], str]) -> str:
    if value is None or math.isnan(value):
        return MISSING
    return f"{value:f}" if math.isinf(value) else write(value)


def _price(value: float) -> str:
    size = abs(value)
    if size == 0 or size >= 100:
        return f"{value:z,.2f}"
    # From 1 upwards, five digits: what a quote of 42.125 or 1.0823 has.
    digits = PRICE_DIGITS if size < 1 else PRICE_DIGITS - 1
    decimals = digits - 1 - math.floor(math.log10(size))
    whole, fraction = f"{value:.{decimals}f}".split(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


def _ratio(value: float) -> str:
    if 0 < abs(value) < 0.001:  # look-ahead errors are this small, and are not zero
        return f"{value:.{1 - math.floor(math.log10(abs(value)))}f}"
    return f"{value:z.4f}" if abs(value) < 100 else f"{value:,.0f}"


def _duration(seconds: float) -> str:
    if round(seconds, 3) < 1:
        return f"{seconds * 1000:z.0f} ms"
    if round(seconds, 1) < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes == 0:
        return f"{rest} s"
    if minutes < 60:
        return f"{minutes} min {rest:02} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes:02} min"
