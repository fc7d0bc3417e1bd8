"""`btcwolf data`."""

from btcwolf.cli import options


def data(source: options.SourceOptions, format: options.FormatOption = "table") -> None:
    """Show how a source was read, or print it clean.

    \b
    Examples:
      btcwolf data --data download.xlsx
      btcwolf data --data coins.csv --symbol bitcoin --format csv
    """
    from btcwolf.cli.output import Page, emit, introduce
    from btcwolf.prices.load import load
    from btcwolf.views import series as views
    from btcwolf.views.plots import price_chart
    from btcwolf.views.records import to_json

    series = load(source)
    if format == "table":
        page = Page()
        page.line(series.name, bold=True)
        for name, fact in views.facts(series):
            page.line(f"{name:<9}{fact}")
        for note in series.notes:
            page.line(note, "muted")
        page.line()
        page.chart(price_chart(series, page.skin))
    elif format == "json":
        more = {"unit": series.unit, "exchange": series.calendar.exchange, "notes": series.notes}
        emit(to_json(series.describe() | more))
    else:
        introduce(series, named=False)
        emit(views.series_csv(series))
