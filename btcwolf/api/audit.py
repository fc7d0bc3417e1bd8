"""Auditing a user's own function for look-ahead."""

from typing import Any

import pandas as pd

from btcwolf.engine.leaks.report import Kind, LeakReport
from btcwolf.engine.settings import Settings
from btcwolf.errors import InputError
from btcwolf.jobs.code_audit import Function, audit_function
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.views.code_audit import code_record, leak_verdict
from btcwolf.views.records import as_printed


class AuditResult(LeakReport):
    """A finished audit."""

    @property
    def verdict(self) -> str:
        return leak_verdict(self)

    def to_dict(self) -> dict[str, Any]:
        """What `audit --format json` prints, less the description of the data."""
        return as_printed(code_record(self))


def audit(
    build: Function | None = None,
    prices: pd.Series | pd.DataFrame | None = None,
    *,
    features: Function | None = None,
    forecaster: Function | None = None,
    frame: bool = False,
    seed: int = 0,
) -> AuditResult:
    """Find what sees the future, in `features` (or `build`) or a whole `forecaster`.

    The function gets `prices`, by default the bundled sample's closes. With `frame`, it gets
    Open, High, Low, Close and Volume.
    """
    offered = {"build": build, "features": features, "forecaster": forecaster}
    given = [(name, function) for name, function in offered.items() if function is not None]
    if len(given) != 1:
        raise InputError("An audit needs one function: features or a forecaster.", "build")
    ((name, function),) = given
    if not callable(function):
        raise InputError(f"An audit needs a function, not {type(function).__name__}.", name)
    if not isinstance(prices, pd.Series | pd.DataFrame | None):
        raise InputError("An audit needs a Series or a DataFrame of prices.", "prices")
    if not isinstance(frame, bool):
        raise InputError(f"frame is True or False, not {frame!r}.", "frame")
    kind: Kind = "features" if forecaster is None else "forecaster"
    source = load(Source()) if prices is None else prices
    report = audit_function(function, source, kind, frame=frame, seed=Settings(seed=seed).seed)
    return AuditResult(**vars(report))
