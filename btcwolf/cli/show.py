"""Printing a run, whether just computed or saved."""

from collections.abc import Iterable

from btcwolf.cli.exits import Exit
from btcwolf.cli.options import Format
from btcwolf.cli.output import Page, emit, say
from btcwolf.runs import Run
from btcwolf.views import drawings, plots, records, results, scores
from btcwolf.views.charts.convergence import convergence_chart
from btcwolf.views.findings import describe_findings
from btcwolf.views.scored import horizons_table, scored_record
from btcwolf.views.table import GAP
from btcwolf.views.trading import trading_tables
from btcwolf.views.verdict import verdict


def show_run(run: Run, *farther: Run, format: Format, compare: bool, plot: bool) -> None:
    """`farther` are outside forecasts' other horizons."""
    page, runs = Page(), [run, *farther]
    if format == "json" and run.outside:
        emit(records.to_json(scored_record(runs, pairs=compare)))
    elif format == "json":
        emit(records.to_json(records.run_record(run, pairs=compare)))
    elif format == "csv":
        emit(records.runs_csv(runs))
    else:
        _print_tables(page, run, compare)
        if farther:
            page.table(horizons_table(runs))
    if plot and run.results:
        _draw(page if format == "table" else Page(stderr=True), run)
    if format == "table":
        for finding in describe_findings(run):
            page.line(finding + "\n", "warning")
        page.line(verdict(run), bold=True)


def conclude(runs: Iterable[Run]) -> Exit:
    """Say what was not saved and what failed."""
    runs = list(runs)
    for reason in dict.fromkeys(run.unsaved for run in runs if run.unsaved):
        say(f"Not saved. {reason}", "warning")
    failures = dict.fromkeys(failure for run in runs for failure in run.failures.values())
    for traceback in dict.fromkeys(failure.traceback for failure in failures if failure.traceback):
        say(traceback, "muted")
    for failure in failures:
        say(f"{failure.system.label} failed. {failure.message}", "bad")
    return Exit.FAULT if failures else Exit.DONE


def _print_tables(page: Page, run: Run, compare: bool) -> None:
    page.line(results.describe_source(run.series))
    page.line(results.describe_test(run))
    if run.settings.look_ahead:
        page.line(results.LOOK_AHEAD[run.settings.protocol], "warning", bold=True)
    page.line()
    table = results.results_table(run)
    fits = sum(width + GAP for width in table.widths()) - GAP <= page.width
    page.table(table if fits else results.results_table(run, roomy=False))
    if compare:
        for table in (results.comparison_table(run), *trading_tables(run)):
            page.table(table)
    if compare and len(run.results) > 1:
        page.table(results.pairs_table(run))


def _draw(page: Page, run: Run) -> None:
    result = run.front_runner
    name = plots.titled(run, result.system)
    page.chart(plots.chart(drawings.forecasts(run, result.forecasts), page.skin, name))
    for drawing in drawings.trading(run, result.forecasts):
        page.chart(plots.chart(drawing, page.skin, name, height=11))
    title = f"Convergence, {name}"
    if result.space:
        curves = plots.convergence(result.hunt)
        page.chart(convergence_chart(*curves, page.skin, title=title, base=scores.base(run)))
    if len(run.systems) > 1 and not run.outside:
        title = f"{plots.ratio_title(run)}, {results.protocol_label(run.settings.protocol)}"
        page.chart(plots.ratio_map(run, page.skin, title=title))
