"""`btcwolf forecast` and `btcwolf track`."""

from dataclasses import replace
from typing import Annotated

from btcwolf.cli import options
from btcwolf.cli.exits import Exit, code_of
from btcwolf.cli.options import option
from btcwolf.errors import InputError, StoreError
from btcwolf.prices.source import LIVE_TICKER, Source

LATEST_SHOWN = 15


def forecast(
    source: options.SourceOptions,
    systems: options.SystemOptions,
    settings: options.NextPriceOptions,
    execution: options.ExecutionOptions,
    price: Annotated[
        list[float] | None,
        option(
            "Output",
            "Give the chance of closing above and below it; repeatable.",
            "PRICE",
            *("--price", "--above", "--below"),
        ),
    ] = None,
    format: options.FormatOption = "table",
) -> Exit:
    """Forecast the next bar, with intervals.

    With no source, it fetches BTC-USD from Yahoo.

    \b
    Examples:
      btcwolf forecast --price 100000
      btcwolf forecast --ticker SPY --format json
      btcwolf forecast --data prices.csv --decomp all --model rgp,svr
    """
    from btcwolf.cli.output import Page, emit, introduce, say
    from btcwolf.cli.progress import working
    from btcwolf.cli.show import conclude
    from btcwolf.jobs import forecast as job
    from btcwolf.views import forecast as views
    from btcwolf.views.records import to_csv, to_json
    from btcwolf.views.results import describe_source

    prices = list(dict.fromkeys(price or ()))
    if source.data is None and source.ticker is None:
        source = replace(source, ticker=LIVE_TICKER)
    with working(execution) as watched:
        made = job.forecast(source, systems, settings, watched, prices)
    introduce(made.run.series, named=format == "table")
    if format == "json":
        emit(to_json(views.forecast_record(made, prices)))
    elif format == "csv":
        emit(to_csv(views.forecast_rows(made, prices), views.FORECAST_FIELDS))
    else:
        page = Page()
        page.line(describe_source(made.run.series))
        page.line(views.headline(made), bold=True)
        page.line()
        if page.terminal:
            page.chart(views.fan(made, page.skin, prices[0] if prices else None))
        page.table(views.intervals_table(made))
        for asked in prices:
            page.line(views.chances(made, asked), bold=True)
        page.line(views.skill(made))
    if made.late:
        say(views.LATE, "warning")
    code = conclude([replace(made.run, unsaved=None) if made.unsaved else made.run])
    if made.unsaved:
        raise StoreError(f"The forecast was not saved. {made.unsaved}")
    return code


def track(source: options.SourceOptions, format: options.FormatOption = "table") -> Exit:
    """Score past forecasts against what happened.

    With no source, it reads again each file, and each ticker that may have news.

    \b
    Examples:
      btcwolf track
      btcwolf track --ticker BTC-USD --format csv
    """
    from btcwolf.cli.output import Page, emit, say
    from btcwolf.jobs import track as job
    from btcwolf.views import forecast as views
    from btcwolf.views.records import to_csv, to_json

    if source != Source() and source.data is None and source.ticker is None:
        raise InputError("These options need --data or --ticker.")
    records, problems = job.track(None if source == Source() else source)
    if format == "json":
        emit(to_json({"records": [views.track_record(record) for record in records]}))
    elif format == "csv":
        entries = (entry for record in records for entry in record.entries)
        emit(to_csv(map(views.entry_row, entries), views.ENTRY_FIELDS))
    elif records:
        page = Page()
        page.table(views.track_table(records))
        for record in records:
            page.table(views.entries_table(record, LATEST_SHOWN))
    else:
        say("No forecasts are saved yet. `btcwolf forecast` makes one.")
    for problem in problems:
        say(f"Not brought up to date. {problem}", "warning")
    # A file that has since been moved is no reason for every later call to fail.
    return Exit.UNREACHABLE if Exit.UNREACHABLE in map(code_of, problems) else Exit.DONE
