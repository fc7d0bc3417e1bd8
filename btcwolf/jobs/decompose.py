"""Finding a series' modes, on every core."""

import threading
from collections.abc import Callable

from btcwolf.engine.decompose.modes import Modes, find_modes
from btcwolf.engine.methods import Method
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers
from btcwolf.prices.series import PriceSeries


def decompose_series(
    series: PriceSeries,
    decomp: Method,
    settings: Settings,
    *,
    causal: bool,
    compiling: Callable[[], None] = lambda: None,
    cancel: threading.Event | None = None,
) -> Modes:
    from btcwolf.engine.compiled import on_compile

    with on_compile(compiling):
        workers = Workers.on(stop=cancel)
        return find_modes(series.bars.close, decomp, settings, workers, causal=causal)
