"""Many series, test periods and seeds in one study."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from btcwolf.api.functions import Methods, Prices
from btcwolf.engine.backtest.threads import one_blas_thread
from btcwolf.engine.settings import DEFAULT_FEE, Settings
from btcwolf.errors import InputError
from btcwolf.jobs.batch import carry_out, plan
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.executors import local_cores
from btcwolf.jobs.methods import choose_systems, load_plugins
from btcwolf.jobs.spaces import Given
from btcwolf.prices.load import from_pandas
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.views.batch import batch_record
from btcwolf.views.records import as_printed


def batch(
    prices: Mapping[str, Prices],
    decomp: Methods = "vmd",
    model: Methods = "rgp",
    *,
    seeds: int = 1,
    windows: int = 1,
    space: Given = None,
    fee: float = DEFAULT_FEE,
    jobs: int | None = None,
    **options: object,
) -> dict[str, Any]:
    """What `batch --format json` prints, for prices by name. The rest is as in `run`."""
    if not (isinstance(prices, Mapping) and prices):
        raise InputError('Give prices by name, as in batch({"gold": prices}).', "prices")
    given = {Source(data=str(name)): each for name, each in prices.items()}

    def read(source: Source) -> PriceSeries:
        return replace(from_pandas(given[source]), name=source.data or "")

    systems, settings = load_plugins(choose_systems(decomp, model, space)), Settings.of(options)
    execution = Execution(jobs=jobs, save=False)
    work = plan([*given], systems, settings, fee, seeds=seeds, windows=windows, read=read)
    with one_blas_thread(), local_cores(jobs) as pool:
        return as_printed(batch_record(work.with_runs(carry_out(work.runs, pool, execution))))
