"""`btcwolf forecast` and `btcwolf track`."""

from dataclasses import replace
from typing import Annotated

from btcwolf.cli import options
from btcwolf.cli.exits import Exit, code_of
from btcwolf.cli.options import option
from btcwolf.errors import InputError, StoreError
from btcwolf.prices.source import LIVE_TICKER, Source

LATEST_SHOWN = 15

HorizonsOption = Annotated[str, option("Trade", "Bars ahead, one or several: 1,7,30.", "LIST")]
StopOption = Annotated[str | None, option("Trade", "A stop: -5%, 65k; above, if short.", "LEVEL")]
ProfitOption = Annotated[str | None, option("Trade", "A take-profit: +10%, $72,500.", "LEVEL")]
CapitalOption = Annotated[str | None, option("Trade", "The money that you have: 100k.", "SUM")]
RiskOption = Annotated[
    str | None, option("Trade", "Size a position to this 99% value at risk: 2%, $500.", "LOSS")
]
PriceOption = Annotated[
    list[str] | None,
    option(
        "Trade",
        "Give the chance of closing above and below it; repeatable.",
        "PRICE",
        *("--price", "--above", "--below"),
    ),
]


def forecast(
    source: options.SourceOptions,
    systems: options.SystemOptions,
    settings: options.NextPriceOptions,
    execution: options.ExecutionOptions,
    horizon: HorizonsOption = "1",
    stop: StopOption = None,
    take_profit: ProfitOption = None,
    capital: CapitalOption = None,
    risk: RiskOption = None,
    price: PriceOption = None,
    format: options.FormatOption = "table",
    predictions: options.PredictionsOption = None,
) -> Exit:
    """Forecast ranges and risks, one or more bars ahead.

    With no source, it fetches BTC-USD from Yahoo.

    \b
    Examples:
      btcwolf forecast --horizon 1,7,30 --stop -5% --take-profit +10%
      btcwolf forecast --ticker SPY --capital 100k --risk 2% --format json
      btcwolf forecast --data prices.csv --decomp all --model rgp,svr
    """
    from btcwolf.cli.output import introduce, say
    from btcwolf.cli.progress import working
    from btcwolf.cli.show import conclude
    from btcwolf.cli.show_forecast import show_forecast
    from btcwolf.jobs import forecast as job
    from btcwolf.jobs.horizons import read_horizons
    from btcwolf.jobs.output_files import check_target, write_output
    from btcwolf.jobs.trade import Question
    from btcwolf.views.forecast.data import predictions_csv
    from btcwolf.views.forecast.words import LATE

    horizons = read_horizons(horizon)
    question = Question(price or (), stop, take_profit, capital, risk)
    if predictions:
        check_target(predictions, source.data)
    if source.data is None and source.ticker is None:
        source = replace(source, ticker=LIVE_TICKER)
    with working(execution) as watched:
        made = job.forecast(source, systems, settings, watched, horizons, question)
    introduce(made.run.series, named=format == "table")
    try:
        show_forecast(made, format)
    finally:  # the file is wanted even if the output cannot be written
        if predictions:
            write_output(predictions, predictions_csv(made))
    if made.late:
        say(LATE, "warning")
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
    from btcwolf.views import track as views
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
