"""`btcwolf run`."""

from btcwolf.cli import options
from btcwolf.cli.exits import Exit
from btcwolf.engine.settings import DEFAULT_FEE


def run(
    source: options.SourceOptions,
    systems: options.SystemOptions,
    settings: options.StudyOptions,
    execution: options.ExecutionOptions,
    format: options.FormatOption = "table",
    predictions: options.PredictionsOption = None,
    plot: options.PlotOption = False,
    compare: options.CompareOption = False,
    fee: options.FeeOption = str(DEFAULT_FEE),
) -> Exit:
    """Backtest systems against the naive forecast.

    \b
    Examples:
      btcwolf run --plot
      btcwolf run --decomp all --model all --compare
      btcwolf run --data prices.csv --model rgp,svr --format json
    """
    from btcwolf.cli.output import introduce
    from btcwolf.cli.progress import working
    from btcwolf.cli.show import conclude, show_run
    from btcwolf.jobs.backtest import backtest
    from btcwolf.jobs.output_files import check_target, write_output
    from btcwolf.prices.load import load
    from btcwolf.runs import Run
    from btcwolf.views.records import predictions_csv

    if predictions:
        check_target(predictions, source.data)
    planned = Run.plan(load(source), systems, settings, fee)
    introduce(planned.series, named=format == "table")
    with working(execution) as watched:
        done = backtest(planned, watched)
    try:
        show_run(done, format=format, compare=compare, plot=plot)
    finally:  # the file is wanted even if the output cannot be written
        if predictions:
            write_output(predictions, predictions_csv(done))
    return conclude([done])
