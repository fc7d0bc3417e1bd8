"""Printing a forecast. In a file, JSON and CSV can be appended to day after day."""

import sys

from btcwolf.cli.appending import appendable_csv
from btcwolf.cli.options import Format
from btcwolf.cli.output import Page, emit
from btcwolf.jobs.forecast import Forecast
from btcwolf.jobs.risk import Risk
from btcwolf.views.forecast import data, tables, words
from btcwolf.views.forecast.cone import cone_chart
from btcwolf.views.records import to_json
from btcwolf.views.results import describe_source


def show_forecast(made: Forecast, format: Format) -> None:
    if format == "json":
        emit(to_json(data.forecast_record(made), indent=2 if sys.stdout.isatty() else None))
    elif format == "csv":
        emit(appendable_csv(data.forecast_rows(made), data.FIELDS))
    else:
        _print(Page(), made)


def _print(page: Page, made: Forecast) -> None:
    series, prices = made.run.series, made.first.trade.prices
    page.line(describe_source(series))
    page.line()
    if page.terminal:
        page.chart(cone_chart(made.risks, page.skin, prices[0] if prices else None))
    for risk in made.risks:
        _print_horizon(page, made, risk)
    page.line(tables.NOTE, "muted")
    if made.first.exits and not series.bars.has_ranges:
        page.line(words.CLOSES_ONLY, "muted")


def _print_horizon(page: Page, made: Forecast, risk: Risk) -> None:
    page.line(words.headline(risk), bold=True)
    page.line()
    page.table(tables.intervals_table(risk))
    page.table(tables.risks_table(risk))
    for price in risk.trade.prices:
        page.line(words.chances(risk, price), bold=True)
    if position := risk.position:
        page.line(words.position(risk, position), bold=True)
    if risk is made.first or (risk.prediction.points != risk.prediction.closes).any():
        page.line(words.skill(made, risk))
    if risk.horizon > 1:
        page.line(words.overlap(risk))
    page.line()
