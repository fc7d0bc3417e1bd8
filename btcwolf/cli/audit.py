"""`btcwolf audit`."""

from typing import TYPE_CHECKING, Annotated

from btcwolf.cli import options
from btcwolf.cli.exits import Exit
from btcwolf.cli.options import Format, option
from btcwolf.errors import InputError, named

if TYPE_CHECKING:
    from btcwolf.engine.leaks.report import Kind
    from btcwolf.prices.series import PriceSeries


def audit(
    source: options.SourceOptions,
    systems: options.SystemOptions,
    settings: options.EveryProtocolOptions,
    execution: options.ExecutionOptions,
    features: Annotated[
        str | None, option("Study", "Audit your own features instead.", "FILE:NAME")
    ] = None,
    forecaster: Annotated[
        str | None, option("Study", "Audit your whole pipeline instead.", "FILE:NAME")
    ] = None,
    frame: Annotated[
        bool, option("Study", "Pass it Open, High, Low, Close and Volume.", None, "--frame")
    ] = False,
    format: options.FormatOption = "table",
) -> Exit:
    """Find and size look-ahead, in our systems or in your own code.

    Your function takes a pandas Series of prices and gives features for each date, or
    forecasts indexed by the date forecast.
    The exit code is 4 if it leaks.

    \b
    Examples:
      btcwolf audit --decomp all
      btcwolf audit --features my.py:build --data prices.csv
      btcwolf audit --forecaster my.py:predict --frame
    """
    from btcwolf.cli.output import Page, emit, introduce
    from btcwolf.cli.progress import working
    from btcwolf.cli.show import conclude
    from btcwolf.jobs import audit as job
    from btcwolf.prices.load import load
    from btcwolf.views import audit as views
    from btcwolf.views import records, results

    if features is not None and forecaster is not None:
        raise InputError(f"Give {named('features')} or {named('forecaster')}, not both.")
    if frame and features is None and forecaster is None:
        raise InputError(f"{named('frame')} needs {named('features')} or {named('forecaster')}.")
    series = load(source)
    introduce(series, named=format == "table")
    if features is not None:
        return _audit_function(features, "features", series, frame, settings.seed, format)
    if forecaster is not None:
        return _audit_function(forecaster, "forecaster", series, frame, settings.seed, format)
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


def _audit_function(
    target: str, kind: "Kind", series: "PriceSeries", frame: bool, seed: int, format: Format
) -> Exit:

    from btcwolf.cli.output import Page, emit, say
    from btcwolf.cli.streams import results_only
    from btcwolf.jobs.code_audit import audit_function
    from btcwolf.jobs.user_code import import_function
    from btcwolf.views import code_audit as views
    from btcwolf.views import records, results

    with results_only():
        report = audit_function(import_function(target, kind), series, kind, frame=frame, seed=seed)
    if format == "table":
        page = Page()
        page.line(results.describe_source(series))
        page.line()
        page.table(views.leak_table(report))
        page.line(views.leak_verdict(report), bold=True)
    elif format == "json":
        emit(records.to_json({"data": series.describe()} | views.code_record(report)))
    else:
        emit(records.to_csv(views.column_rows(report), views.COLUMN_FIELDS))
    if format != "table":
        say(" ".join([*report.notes, views.leak_verdict(report)]))
    if report.leaks:
        return Exit.LOOK_AHEAD
    return Exit.DONE if report.deterministic else Exit.BAD_INPUT
