"""`btcwolf watch`."""

from typing import TYPE_CHECKING, Annotated

from btcwolf.cli import options
from btcwolf.cli.exits import Exit, code_of
from btcwolf.cli.options import option
from btcwolf.errors import flag

if TYPE_CHECKING:
    from btcwolf.jobs.watch import Row


def watch(
    shared: options.SharedSourceOptions,
    data: options.FilesOption = None,
    ticker: options.TickersOption = None,
    offline: Annotated[bool, option("Source", "Tickers from the cache.", "", "--offline")] = False,
    save: Annotated[bool, option("List", "Make these the saved list.", "", "--save")] = False,
    add: Annotated[bool, option("List", "Add these to the saved list.", "", "--add")] = False,
    remove: Annotated[
        options.Many, option("List", "Take an asset off the saved list.", "NAME")
    ] = None,
    format: options.FormatOption = "table",
) -> Exit:
    """Show many assets' next range and risk at a glance. With no source, the saved list.

    \b
    Examples:
      btcwolf watch --ticker BTC-USD --ticker SPY --data gold.csv --save
      btcwolf watch
      btcwolf watch --data funds.csv --symbol VTI --add
    """
    from btcwolf.cli.output import say
    from btcwolf.jobs.watch import Request, Unusable

    request = Request(data or [], ticker or [], shared, offline, save, add, remove or [])
    rows, change = request.carry_out()
    _show(rows, format)
    failed = [row for row in rows if isinstance(row, Unusable)]
    for row in failed:
        say(f"Left out {row.name}: {row.error.worded(flag)}", "bad")
    if change:
        say(change)
    return max((code_of(row.error) for row in failed), default=Exit.DONE)


def _show(rows: list["Row"], format: options.Format) -> None:
    from btcwolf.cli.output import Page, emit, say
    from btcwolf.views import watch as views
    from btcwolf.views.records import to_json

    for remark in views.remarks(rows):
        say(remark, "muted")
    if format == "json":
        emit(to_json(views.watch_record(rows)))
    elif format == "csv":
        emit(views.watch_csv(rows))
    elif rows:
        page = Page()
        page.table(views.watch_table(rows, page.skin, page.width))
