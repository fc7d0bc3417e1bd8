"""The watchlist as a table, JSON and CSV."""

import math
from collections.abc import Sequence

from btcwolf.errors import flag
from btcwolf.jobs.watch import Row, Unusable, Watched
from btcwolf.prices.cadence import DAY, HOUR, MINUTE
from btcwolf.views import numbers, table
from btcwolf.views.charts.spark import sparkline
from btcwolf.views.forecast.data import BOUNDS, bounds
from btcwolf.views.records import Record, to_csv
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import GAP, Column, Table

RECENT, NARROWEST = 30, 8  # bars in a sparkline, and the fewest columns that it gets
FIELDS = (
    *("name", "last", "last_close", "age_hours", "stale", "change", "date"),
    *BOUNDS,
    *("var95", "var99", "volatility", "percentile", "broke_range", "error"),
)
_COLUMNS = (
    Column("\nAsset", left=True, wraps=True),
    *map(Column, ("Last\nclose", "\nAge", "\nChange")),
    Column(f"\n{RECENT} bars", left=True),
    *map(Column, ("Next 90%\nrange, %", "VaR\n99%", "Vol.\npctl")),
)
_BREAKS = {1: "above", -1: "below", 0: None}


def watch_table(rows: Sequence[Row], skin: Skin, width: int) -> Table:
    """Every column is always there: the sparkline shrinks, and then long names fold."""
    least = _table(rows, skin, NARROWEST)
    spare = width - sum(least.widths()) - GAP * (len(_COLUMNS) - 1)
    return _table(rows, skin, min(NARROWEST + spare, RECENT)) if spare > 0 else least


def watch_record(rows: Sequence[Row]) -> Record:
    return {
        "assets": [_record(row) for row in rows if isinstance(row, Watched)],
        "errors": [_error(row) for row in rows if isinstance(row, Unusable)],
    }


def watch_csv(rows: Sequence[Row]) -> str:
    return to_csv((_flat(row) if isinstance(row, Watched) else _error(row) for row in rows), FIELDS)


def remarks(rows: Sequence[Row]) -> list[str]:
    """The readers' notes, but for those on age, which has a column."""
    found = [(row.name, row.risk.series.notes) for row in rows if isinstance(row, Watched)]
    return [
        f"{name}: {note}"
        for name, notes in found
        for note in notes
        if not note.startswith("The last price, of")
    ]


def _table(rows: Sequence[Row], skin: Skin, spark: int) -> Table:
    watched = [row for row in rows if isinstance(row, Watched)]
    notes = {
        "VaR: value at risk. Vol. pctl: volatility, as a percentile of the asset's own.": watched,
        "* The last close broke its 90% range.": any(row.broke_range for row in watched),
        "! Out of date, and so are its figures.": any(row.stale for row in watched),
    }
    shown = [note for note, needed in notes.items() if needed]
    return Table("", _COLUMNS, [_row(row, skin, spark) for row in rows], shown)


def _row(row: Row, skin: Skin, spark: int) -> table.Row:
    if isinstance(row, Unusable):
        return table.Row([row.name, "failed", *[""] * (len(_COLUMNS) - 2)], "bad")
    risk = row.risk
    cells = [
        row.name,
        numbers.price(risk.last_close),
        "!" * row.stale + age(row.age),
        "*" * bool(row.broke_range) + _signed(row.change, "%"),
        sparkline(risk.series.bars.close[-RECENT:], spark, skin),
        " ".join(map(_signed, row.range)),
        numbers.percent(row.var[99] / 100, _decimals(row.var[99])),
        numbers.fixed(risk.percentile),
    ]
    role: Role | None = "warning" if row.broke_range else None
    return table.Row(cells, "muted" if row.stale else role)


def _decimals(percent: float) -> int:
    """Two significant digits at least, down to the moves of a minute."""
    return sum(abs(percent) < limit for limit in (100, 1))


def _signed(percent: float, unit: str = "") -> str:
    if math.isnan(percent):
        return numbers.MISSING
    return f"{percent:+z,.{_decimals(percent)}f}{unit}"


def age(seconds: float) -> str:
    units = {"y": 365 * DAY, "d": DAY, "h": HOUR, "m": MINUTE}
    unit = next((unit for unit, size in units.items() if seconds >= 2 * size), "m")
    return f"{seconds // units[unit]:.0f}{unit}"


def _record(row: Watched) -> Record:
    risk, series = row.risk, row.risk.series
    return {
        "name": row.name,
        "last": series.iso(series.bars.times[-1:])[0],
        "last_close": risk.last_close,
        "age_hours": round(row.age / HOUR, 2),
        "stale": row.stale,
        "change": row.change,
        "date": risk.date,
        "intervals": {str(level): ends for level, ends in row.intervals.items()},
        "var": {str(level): loss for level, loss in row.var.items()},
        "volatility": risk.volatility,
        "percentile": risk.percentile,
        "broke_range": _BREAKS[row.broke_range],
        "notes": series.notes,
    }


def _flat(row: Watched) -> Record:
    losses = {f"var{level}": loss for level, loss in row.var.items()}
    return _record(row) | losses | bounds(row.intervals)


def _error(row: Unusable) -> Record:
    return {"name": row.name, "source": row.source, "error": row.error.worded(flag)}
