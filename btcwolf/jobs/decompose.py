"""Finding a series' modes, on every core."""

from collections.abc import Callable
from threading import Event as Flag

from btcwolf.engine.crew import Crew
from btcwolf.engine.modes import Modes, find_modes
from btcwolf.engine.settings import Settings
from btcwolf.jobs.executors import local_cores
from btcwolf.prices.series import PriceSeries


def decompose_series(
    series: PriceSeries,
    decomp: str,
    settings: Settings,
    *,
    causal: bool,
    compiling: Callable[[], None] = lambda: None,
    cancel: Flag | None = None,
) -> Modes:
    from btcwolf.engine.compiled import on_compile

    with local_cores(None) as pool, on_compile(compiling):
        crew = Crew(pool, stop=cancel or Flag())
        return find_modes(series.bars.close, decomp, settings, crew, causal=causal)
