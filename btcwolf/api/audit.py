"""Auditing a user's own function for look-ahead."""

import pandas as pd

from btcwolf.engine.leaks.probe import LeakReport, probe
from btcwolf.engine.settings import Settings
from btcwolf.errors import InputError
from btcwolf.jobs.code_audit import Build, audit_function
from btcwolf.prices.load import load
from btcwolf.prices.source import Source


def audit(build: Build, prices: pd.Series | None = None, *, seed: int = 0) -> LeakReport:
    """Find which columns of `build(prices)` see the future; by default on the bundled sample."""
    seed = Settings(seed=seed).seed
    if not callable(build):
        raise InputError(f"An audit needs a function, not {type(build).__name__}.", "build")
    if prices is None:
        return audit_function(build, load(Source()), seed)
    if not isinstance(prices, pd.Series):
        raise InputError('An audit needs a Series of prices, such as frame["Close"].', "prices")
    return probe(build, prices, seed)
