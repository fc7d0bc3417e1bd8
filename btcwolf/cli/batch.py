"""`btcwolf batch`."""

from dataclasses import replace
from typing import Annotated

from btcwolf.cli import options
from btcwolf.cli.command import Group
from btcwolf.cli.exits import Exit, code_of
from btcwolf.cli.options import option
from btcwolf.engine.settings import DEFAULT_FEE
from btcwolf.errors import flag
from btcwolf.prices.source import Source

Many = list[str] | None


def batch(
    shared: Annotated[Source, Group(options.source_options, without=("data", "ticker"))],
    systems: options.SystemOptions,
    settings: options.StudyOptions,
    execution: options.ExecutionOptions,
    data: Annotated[Many, option("Source", "A price file; repeat it for more.", "FILE")] = None,
    ticker: Annotated[Many, option("Source", "A Yahoo symbol; likewise.", "SYMBOL")] = None,
    seeds: Annotated[int, option("Study", "How many seeds, from --seed up.", "N")] = 1,
    scheduler: Annotated[str | None, option("Work", "A Dask scheduler.", "ADDRESS")] = None,
    format: options.FormatOption = "table",
    fee: options.FeeOption = str(DEFAULT_FEE),
) -> Exit:
    """Backtest many series and seeds, here or on a Dask cluster.

    \b
    Examples:
      btcwolf batch --data btc.csv --data eth.csv --model all --seeds 5
      btcwolf batch --ticker SPY --ticker GC=F --scheduler tcp://127.0.0.1:8786
    """
    from btcwolf.cli.output import Page, emit, introduce, say
    from btcwolf.cli.progress import COMPILING, working
    from btcwolf.cli.show import conclude
    from btcwolf.engine.compiled import on_compile
    from btcwolf.jobs import batch as job
    from btcwolf.jobs.executors import dask_cluster, local_cores
    from btcwolf.views import listings, records

    sources = [replace(shared, data=file) for file in data or []]
    fetched = replace(shared, symbol=None, sheet=None, exchange=None)
    sources += [replace(fetched, ticker=symbol) for symbol in ticker or []]
    runs, problems = job.plan(sources or [shared], systems, settings, seeds, fee)
    for name, problem in problems:
        say(f"Left out {name}: {problem.worded(flag)}", "bad")
    for series in dict.fromkeys(run.series for run in runs):
        introduce(series, named=False)
    if runs:
        with working(execution) as watched:
            executor = dask_cluster(scheduler, say) if scheduler else local_cores(watched.jobs)
            with executor as pool, on_compile(lambda: say(COMPILING, "muted")):
                runs = job.carry_out(runs, pool, watched)
    placings = job.placings(runs)
    if format == "json":
        emit(records.to_json(listings.batch_record(runs, placings, problems)))
    elif format == "csv":
        emit(records.runs_csv(runs))
    elif runs:
        page = Page()
        page.table(listings.batch_runs_table(runs))
        page.table(listings.placings_table(placings, runs[0]))
        page.line(listings.batch_verdict(runs), bold=True)
    return max([conclude(runs), *(code_of(problem) for _, problem in problems)])
