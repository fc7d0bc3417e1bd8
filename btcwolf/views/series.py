"""A price series and its modes, as words and as data."""

from typing import TYPE_CHECKING

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.engine.methods import Method
from btcwolf.prices.series import PriceSeries
from btcwolf.views import numbers
from btcwolf.views.records import Record

if TYPE_CHECKING:  # it needs SciPy, and showing a series does not
    from btcwolf.engine.decompose.modes import Modes


def facts(series: PriceSeries) -> list[tuple[str, str]]:
    """What was understood of a source."""
    times, close = series.iso(series.bars.times[[0, -1]]), series.bars.close
    ranges = ", with highs and lows" if np.isfinite(series.bars.high).any() else ""
    market = [("Market", series.calendar.exchange)] if series.calendar.exchange else []
    return [
        ("Column", series.column + ranges),
        ("Rows", f"{len(close):,}, one every {series.unit}; {series.dropped:,} dropped"),
        ("First", f"{times[0]}  {numbers.price(close[0])}"),
        ("Last", f"{times[1]}  {numbers.price(close[-1])}"),
        *market,
    ]


def series_csv(series: PriceSeries) -> str:
    bars = series.bars
    ranges = {"high": bars.high, "low": bars.low} if np.isfinite(bars.high).any() else {}
    return _dated_csv(series.iso(bars.times), {"close": bars.close, **ranges})


def describe_modes(decomp: Method, causal: bool) -> str:
    if causal:
        return f"{decomp.label} as it was knowable: each value uses no later price."
    return f"{decomp.label} with hindsight: each value depends on later prices too."


def modes_csv(series: PriceSeries, modes: "Modes") -> str:
    bars = series.bars[modes.first :]
    columns = {
        name.replace(" ", ""): row for name, row in zip(modes.names, modes.rows, strict=True)
    }
    return _dated_csv(series.iso(bars.times), {"close": bars.close, **columns})


def modes_record(series: PriceSeries, modes: "Modes") -> Record:
    figures = zip(modes.periods.tolist(), modes.energy.tolist(), modes.rows.tolist(), strict=True)
    return {
        "data": series.describe(),
        "dates": series.iso(series.bars.times[modes.first :]),
        "modes": [
            {"name": name, "period": period, "energy": energy, "values": values}
            for name, (period, energy, values) in zip(modes.names, figures, strict=True)
        ],
    }


def _dated_csv(dates: list[str], columns: dict[str, Floats]) -> str:
    """Only dates and numbers, so nothing needs quoting; this way a million rows take seconds."""
    cells = (map(repr, column.tolist()) for column in columns.values())
    rows = "\n".join(map(",".join, zip(dates, *cells, strict=True)))
    return f"date,{','.join(columns)}\n{rows.replace('nan', '')}\n"
