"""`btcwolf batch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context

from btcwolf.cli import options
from btcwolf.cli.exits import Exit, code_of
from btcwolf.cli.options import option
from btcwolf.engine.settings import DEFAULT_FEE
from btcwolf.errors import flag
from btcwolf.prices.source import several

if TYPE_CHECKING:
    from btcwolf.jobs.batch import Batch
    from btcwolf.jobs.execution import Execution

ReportOption = Annotated[
    Path | None, option("Output", "Write tables, figures and forecasts for a paper.", "FOLDER")
]


def batch(
    ctx: Context,
    shared: options.SharedSourceOptions,
    systems: options.SystemOptions,
    settings: options.StudyOptions,
    execution: options.ExecutionOptions,
    data: options.FilesOption = None,
    ticker: options.TickersOption = None,
    seeds: Annotated[int, option("Study", "How many seeds, from --seed up.", "N")] = 1,
    windows: Annotated[int, option("Study", "How many successive test periods.", "N")] = 1,
    scheduler: Annotated[str | None, option("Work", "A Dask scheduler.", "ADDRESS")] = None,
    format: options.FormatOption = "table",
    report: ReportOption = None,
    fee: options.FeeOption = str(DEFAULT_FEE),
) -> Exit:
    """Backtest many series, periods and seeds, here or on a Dask cluster.

    \b
    Examples:
      btcwolf batch --data btc.csv --data eth.csv --model all --seeds 5
      btcwolf batch --data btc.csv --model all --windows 5 --report study
      btcwolf batch --ticker SPY --ticker GC=F --scheduler tcp://127.0.0.1:8786
    """
    from btcwolf.cli.output import introduce, say
    from btcwolf.cli.report import prepare_report
    from btcwolf.cli.show import conclude
    from btcwolf.jobs.batch import plan

    sources = [each.with_options(shared) for each in several(data or [], ticker or [])]
    work = plan(sources or [shared], systems, settings, fee, seeds=seeds, windows=windows)
    for name, problem in work.problems:
        say(f"Left out {name}: {problem.worded(flag)}", "bad")
    write_report = prepare_report(report, work, settings, ctx) if report and work.assets else None
    for asset in work.assets:
        introduce(asset.series, named=False)
    if work.assets:
        work = _carried_out(work, execution, scheduler)
    try:
        _show(work, format)
    finally:  # the files are wanted even if the output cannot be written
        if write_report:
            write_report(work)
    return max([conclude(work.runs), *(code_of(problem) for _, problem in work.problems)])


def _carried_out(planned: "Batch", execution: "Execution", scheduler: str | None) -> "Batch":
    from btcwolf.cli.output import say
    from btcwolf.cli.progress import COMPILING, working
    from btcwolf.engine.compiled import on_compile
    from btcwolf.jobs.batch import carry_out
    from btcwolf.jobs.executors import dask_cluster, local_cores

    with working(execution) as watched:
        executor = dask_cluster(scheduler, say) if scheduler else local_cores(watched.jobs)
        with executor as pool, on_compile(lambda: say(COMPILING, "muted")):
            return planned.with_runs(carry_out(planned.runs, pool, watched))


def _show(done: "Batch", format: options.Format) -> None:
    from btcwolf.cli.output import Page, emit
    from btcwolf.jobs.placings import placings
    from btcwolf.views import batch as views
    from btcwolf.views.records import to_json

    if format == "json":
        emit(to_json(views.batch_record(done)))
    elif format == "csv":
        emit(views.batch_csv(done))
    elif runs := done.runs:
        page = Page()
        page.table(views.runs_table(done))
        page.table(views.placings_table(placings(runs), runs))
        page.line(views.verdict(runs), bold=True)
