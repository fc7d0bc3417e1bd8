"""`btcwolf score`."""

from typing import Annotated

from btcwolf.cli import options
from btcwolf.cli.exits import Exit
from btcwolf.cli.options import option
from btcwolf.engine.settings import DEFAULT_FEE
from btcwolf.errors import InputError, flag, worded
from btcwolf.jobs.execution import Execution
from btcwolf.prices.source import Source

Text = str | None


def score(
    forecasts: Annotated[str, option("Forecasts", "Their file, or - for stdin.", "FILE")],
    source: options.SourceOptions,
    series: Annotated[Text, option("Forecasts", "One unique_id among many.", "NAME")] = None,
    horizon: Annotated[
        Text, option("Forecasts", "Bars ahead: 1, or as the file says.", "N")
    ] = None,
    target: Annotated[Text, option("Forecasts", "price, or volatility in percent.", "NAME")] = None,
    format: options.FormatOption = "table",
    predictions: options.PredictionsOption = None,
    plot: options.PlotOption = False,
    compare: options.CompareOption = False,
    fee: options.FeeOption = str(DEFAULT_FEE),
) -> Exit:
    """Judge forecasts made anywhere, as `run` judges ours.

    The file has dates and a column for each forecaster, or comes from `run --predictions` or
    statsforecast's cross-validation. Without a source, it needs the actual values too.

    \b
    Examples:
      btcwolf score --forecasts mine.csv --data prices.csv --plot
      btcwolf score --forecasts cv.parquet --series BTC --horizon 7 --compare
    """
    from btcwolf.cli.output import introduce, say
    from btcwolf.cli.show import conclude, show_run
    from btcwolf.jobs import score as job
    from btcwolf.jobs.output_files import check_target, write_output
    from btcwolf.prices.load import load
    from btcwolf.prices.outside import read_outside
    from btcwolf.prices.span import Span
    from btcwolf.views.records import predictions_csv

    if forecasts == source.data == "-":
        raise InputError("Standard input can hold the forecasts or the prices, not both.")
    if predictions:
        check_target(predictions, source.data, forecasts)
    outside = read_outside(forecasts, series)
    if source == Source(start=source.start, end=source.end):
        prices = job.actual_series(outside, Span.parse(source.start, source.end))
    else:
        prices = load(source)
    introduce(prices, named=format == "table")
    done = job.score(outside, prices, Execution(), target=target, horizon=horizon, fee=fee)
    for note in done.notes:
        say(worded(note, flag), "muted")
    try:
        show_run(*done.runs, format=format, compare=compare, plot=plot)
    finally:  # the file is wanted even if the output cannot be written
        if predictions:
            write_output(predictions, predictions_csv(*done.runs))
    return conclude(done.runs)
