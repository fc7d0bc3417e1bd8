"""A file of forecasts, in any format that prices come in, as dated columns."""

from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.prices.files.body import read_body
from btcwolf.prices.files.cells import Cells, Texts
from btcwolf.prices.files.clocks import with_clocks
from btcwolf.prices.files.dates import read_dates, usual_kind
from btcwolf.prices.files.formats import table_of
from btcwolf.prices.files.layout import Layout, find_layout
from btcwolf.prices.files.leftovers import count_undated
from btcwolf.prices.files.numbers import read_numbers
from btcwolf.prices.files.refusal import USE_ISO, Unreadable
from btcwolf.prices.files.table import Table
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.wording import counted, quoted

_DATES, _ORIGINS = ("date", "ds"), ("origin", "cutoff")
_LABELS = ("unique_id", "model", "decomp", "protocol")  # text, even where they are digits


@dataclass(frozen=True, eq=False)
class ForecastTable:
    """`dates` are of the bars forecast, and `origins` of the last bars seen."""

    dates: Stamps
    origins: Stamps | None
    numbers: dict[str, Floats]
    labels: dict[str, Texts]  # by name in lower case
    notes: tuple[str, ...]


def forecast_table(data: bytes) -> ForecastTable:
    table = table_of(data)
    layout = find_layout(table)
    if twice := [name for name in layout.names if layout.names.count(name) > 1]:
        raise Unreadable(f"has two columns named {quoted(twice[0])}.")
    origin, date = _named(layout, _ORIGINS), _named(layout, _DATES)
    if date is not None and origin == layout.date:
        layout = replace(layout, date=date, time=None)
    if origin == layout.date:
        raise Unreadable("has no column of the dates forecast. Name it date or ds.")
    body = read_body(table, layout, set(layout.others()))
    columns = body.columns
    if layout.time is not None:
        columns[layout.date] = with_clocks(columns[layout.date], columns[layout.time])
    dated = ~np.isnat(_stamps(table, columns[layout.date]).times)
    cells = {i: columns[i].where(dated) for i in layout.others() if i != origin}
    texts = {i for i in cells if layout.is_text(i) or layout.names[i].lower() in _LABELS}
    undated = count_undated(table, layout, body, dated, cells.keys() - texts)
    return ForecastTable(
        dates=_stamps(table, columns[layout.date].where(dated)),
        origins=None if origin is None else _stamps(table, columns[origin].where(dated)),
        numbers={c.name: read_numbers(c, layout.mark) for i, c in cells.items() if i not in texts},
        labels={cells[i].name.lower(): cells[i].texts for i in texts},
        notes=(f"Left out {counted(undated, 'row')} without a date.",) * bool(undated),
    )


def _named(layout: Layout, names: tuple[str, ...]) -> int | None:
    return next((i for i, name in enumerate(layout.names) if name.lower() in names), None)


def _stamps(table: Table, cells: Cells) -> Stamps:
    if (kind := usual_kind(cells[:200].tolist())) is None:
        raise Unreadable(f"has {cells.cite(0)}: not a date. {USE_ISO}")
    return read_dates(cells, kind, from_1904=table.from_1904)
