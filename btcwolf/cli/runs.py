"""`btcwolf runs list | show | compare | export | delete`."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated

from typer import Argument

from btcwolf.cli import options
from btcwolf.cli.command import STDOUT
from btcwolf.cli.exits import Exit
from btcwolf.cli.options import option
from btcwolf.errors import InputError

TABLE_ROWS = 20

RunId = Annotated[str, Argument(metavar="RUN", help="Its number in `runs list`, or latest.")]


def list_runs(
    limit: Annotated[
        int | None, option("Output", f"The latest N, or 0 for all; a table has {TABLE_ROWS}.", "N")
    ] = None,
    format: options.FormatOption = "table",
) -> None:
    """List saved runs, latest first."""
    from btcwolf.cli.output import Page, emit, say
    from btcwolf.store import listing
    from btcwolf.views.listings import saved_runs_table
    from btcwolf.views.records import to_csv, to_json

    trimmed = limit is None and format == "table"
    found = listing.summaries(TABLE_ROWS + 1 if trimmed else limit)
    if format == "json":
        emit(to_json({"runs": [vars(summary) for summary in found]}))
    elif format == "csv":
        emit(to_csv(map(vars, found), [field.name for field in fields(listing.RunSummary)]))
    elif found:
        Page().table(saved_runs_table(found[:TABLE_ROWS] if trimmed else found))
        if trimmed and len(found) > TABLE_ROWS:
            say("There are more: --limit 0 lists them all.", "muted")
    else:
        say("No runs are saved yet. `btcwolf run` makes one.")


def show(
    run_id: RunId,
    format: options.FormatOption = "table",
    predictions: options.PredictionsOption = None,
    plot: options.PlotOption = False,
    compare: options.CompareOption = False,
) -> None:
    """Show a saved run, as `run` showed it."""
    from btcwolf.cli.output import say
    from btcwolf.cli.show import conclude, show_run
    from btcwolf.jobs.output_files import write_output
    from btcwolf.store import runs
    from btcwolf.views.records import predictions_csv

    run = runs.load(_number(run_id))
    if predictions:
        write_output(predictions, predictions_csv(run))
    show_run(run, format=format, compare=compare, plot=plot)
    conclude([run])
    if run.missing:
        say(f"Unfinished: {len(run.results)} of {len(run.systems)} systems are done.", "warning")


def compare(
    first: Annotated[str, Argument(metavar="A", help="A run's number, or latest.")],
    second: Annotated[str, Argument(metavar="B", help="Another. Changes are from A to B.")],
    format: options.FormatOption = "table",
) -> None:
    """Show the settings that differ between two runs, and the change in each score.

    \b
    Examples:
      btcwolf runs compare 1 latest
    """
    from btcwolf.cli.output import Page, emit
    from btcwolf.store import runs
    from btcwolf.views.comparison import FIELDS, Comparison
    from btcwolf.views.records import to_csv, to_json

    both = Comparison(runs.load(_number(first)), runs.load(_number(second)))
    if format == "json":
        emit(to_json(both.record()))
    elif format == "csv":
        emit(to_csv(both.rows(), FIELDS))
    else:
        page = Page()
        page.table(both.settings_table())
        page.table(both.scores_table())


def export(
    run_id: RunId,
    output: Annotated[
        Path | None,
        option("Output", "Where to write; stdout by default.", "FILE", "--output", "-o"),
    ] = None,
    kind: Annotated[
        str | None,
        option("Output", "csv, json, predictions, markdown, latex, html.", "NAME", "--format"),
    ] = None,
) -> None:
    """Export a saved run as data, tables or a report with figures.

    \b
    Examples:
      btcwolf runs export 1 --output report.html
      btcwolf runs export 1 --format latex
    """
    from btcwolf.cli.output import emit, say
    from btcwolf.jobs.output_files import write_output
    from btcwolf.store import runs
    from btcwolf.views.export import EXPORTS, export_named

    chosen = EXPORTS[
        export_named(kind or (output.suffix if output and output != STDOUT else "csv"))
    ]
    text = chosen.render(runs.load(_number(run_id)))
    if output:
        write_output(output, text)
        say(f"Wrote {output}.", "muted")
    else:
        emit(text)


def delete(
    run_ids: Annotated[list[str], Argument(metavar="RUN...", help="Their numbers, or latest.")],
) -> None:
    """Delete saved runs. The track record of forecasts stays."""
    from btcwolf.cli.output import say
    from btcwolf.prices.wording import counted
    from btcwolf.store import runs

    numbers = sorted({*map(_number, run_ids)})
    runs.delete(numbers)
    say(f"Deleted {counted(len(numbers), 'run')}.", "muted")


def _number(text: str) -> int:
    from btcwolf.store import listing

    if text.strip().lower() == "latest":
        for summary in listing.summaries(1):
            return summary.id
        raise InputError("No runs are saved yet. `btcwolf run` makes one.")
    if not (text.isdecimal() and len(text) < 100):
        raise InputError(f"A run is named by its number in `runs list`, or latest; not {text!r}.")
    return int(text)


COMMANDS: dict[str, Callable[..., Exit | None]] = {
    "list": list_runs,
    "show": show,
    "compare": compare,
    "export": export,
    "delete": delete,
}
