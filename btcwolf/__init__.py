"""Tests of price forecasts without look-ahead, and how far a price may move."""

from importlib import import_module
from typing import TYPE_CHECKING

from btcwolf.errors import BtcwolfError, InputError, SourceError

if TYPE_CHECKING:
    from btcwolf.api.audit import audit
    from btcwolf.api.batch import batch
    from btcwolf.api.forecast import forecast
    from btcwolf.api.functions import Result, decompose, load_prices, run
    from btcwolf.api.score import score
    from btcwolf.api.transformer import CausalModes
    from btcwolf.api.watch import watch

__version__ = "0.2.0"
__all__ = [
    "BtcwolfError",
    "CausalModes",
    "InputError",
    "Result",
    "SourceError",
    "audit",
    "batch",
    "decompose",
    "forecast",
    "load_prices",
    "run",
    "score",
    "watch",
]
_HOMES = {name: name for name in ("audit", "batch", "forecast", "score", "watch")}
_HOMES["CausalModes"] = "transformer"


def __getattr__(name: str) -> object:
    """The API loads on first use, so that the commands do not pay for pandas or scikit-learn."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = _HOMES.get(name, "functions")
    return getattr(import_module(f"{__name__}.api.{module}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
