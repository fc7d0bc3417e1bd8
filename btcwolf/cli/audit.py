"""`btcwolf audit`."""

from typing import TYPE_CHECKING, Annotated

from btcwolf.cli import options
from btcwolf.cli.exits import Exit
from btcwolf.cli.options import Format, option

if TYPE_CHECKING:
    from btcwolf.prices.series import PriceSeries


def audit(
    source: options.SourceOptions,
    systems: options.SystemOptions,
    settings: options.EveryProtocolOptions,
    execution: options.ExecutionOptions,
    features: Annotated[
        str | None, option("Study", "Audit your own function instead.", "FILE:NAME")
    ] = None,
    format: options.FormatOption = "table",
) -> Exit:
    """Find and size look-ahead, in our systems or in your feature code.

    Your function takes a pandas Series of prices and gives a row for each date.
    The exit code is 4 if it leaks.

    \b
    Examples:
      btcwolf audit --decomp all
      btcwolf audit --features my.py:build --data prices.csv
    """
    from btcwolf.cli.output import Page, emit, introduce
    from btcwolf.cli.progress import working
    from btcwolf.cli.show import conclude
    from btcwolf.jobs import audit as job
    from btcwolf.prices.load import load
    from btcwolf.views import audit as views
    from btcwolf.views import records, results

    series = load(source)
    introduce(series, named=format == "table")
    if features is not None:
        return _audit_function(features, series, settings.seed, format)
    with working(execution) as watched:
        found = job.audit(series, systems, settings, watched)
    if format == "json":
        emit(records.to_json(views.audit_record(found)))
    elif format == "csv":
        emit(records.to_csv(views.audit_rows(found), views.AUDIT_FIELDS))
    else:
        page = Page()
        page.line(results.describe_source(series))
        page.line(results.describe_test(found.runs["causal"]))
        page.line()
        for table in (views.protocols_table, views.random_walk_table, views.probes_table):
            page.table(table(found))
        page.line(views.audit_verdict(found), bold=True)
    return conclude([*found.runs.values(), *found.random_walk.values()])


def _audit_function(target: str, series: "PriceSeries", seed: int, format: Format) -> Exit:
    import sys
    from contextlib import redirect_stdout

    from btcwolf.cli.output import Page, emit, say
    from btcwolf.jobs.code_audit import audit_function
    from btcwolf.jobs.user_code import import_function
    from btcwolf.views import audit as views
    from btcwolf.views import records, results

    with redirect_stdout(sys.stderr):  # whatever the function prints is not our result
        report = audit_function(import_function(target, "features"), series, seed)
    if format == "table":
        page = Page()
        page.line(results.describe_source(series))
        page.line()
        page.table(views.leak_table(report))
        page.line(views.leak_verdict(report), bold=True)
    elif format == "json":
        emit(records.to_json({"data": series.describe()} | views.leak_record(report)))
    else:
        emit(records.to_csv(views.column_rows(report), views.COLUMN_FIELDS))
    if format != "table":
        say(" ".join([*report.notes, views.leak_verdict(report)]))
    if report.leaks:
        return Exit.LOOK_AHEAD
    return Exit.DONE if report.deterministic else Exit.BAD_INPUT
