"""Forecasts made elsewhere: which columns of a table hold whose."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from btcwolf.engine.arrays import Floats, Ints
from btcwolf.engine.methods import System
from btcwolf.errors import InputError, named
from btcwolf.prices.files.content import read_bytes
from btcwolf.prices.files.forecast_table import ForecastTable, forecast_table
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.wording import listed

_ACTUAL = (
    "actual",
    "actuals",
    "y",
    "y_true",
    "true",
    "real",
    "observed",
    "close",
    "price",
    "target",
)
_POINT = ("forecast", "yhat", "y_pred", "prediction", "predicted")
_BOUND = re.compile(r"(.*?)[-_ ]?(lo|lower|hi|upper)[-_ ]?([1-9]\d(?:\.\d)?)", re.IGNORECASE)
_NO_FORECAST = re.compile(
    r"open|high|low|adj.close|volume|horizon|seed|id|period|index|unnamed.*|var9\d|stop_touch"
    r"|.*_(lower|upper)",
    re.IGNORECASE,
)


class Entries(NamedTuple):
    """One forecaster's forecasts, for `rows` of the table. Quantiles are by chance."""

    rows: Ints
    points: Floats
    quantiles: dict[float, Floats]


@dataclass(frozen=True, eq=False)
class Outside:
    """Arrays have an entry for each row. `stated` has the target and protocol, if it names them."""

    name: str
    dates: Stamps
    origins: Stamps | None
    horizons: Floats | None
    actual: Floats | None
    forecasters: dict[str, Entries]
    stated: dict[str, str]
    notes: tuple[str, ...]


def read_outside(path: str, series: str | None = None, data: bytes | None = None) -> Outside:
    """From a file, unless its `data` is given. `series` picks one `unique_id`."""
    name = "standard input" if path == "-" else Path(path).name
    try:
        data = read_bytes(path) if data is None else data
        return _understood(name, _one_series(forecast_table(data), series))
    except Unreadable as error:
        raise InputError(f"{path} {error}", error.field or "forecasts") from None


def _one_series(table: ForecastTable, series: str | None) -> ForecastTable:
    ids = table.labels.get("unique_id", np.empty(0, str))
    choices = list(dict.fromkeys(ids.tolist()))
    if series is None and len(choices) < 2:
        return table
    if series not in choices:
        held = f"the series {listed(choices)}" if choices else "no unique_id column"
        raise Unreadable(f"has {held}: {named('series')} picks one of those.", "series")
    rows = ids == series
    return replace(
        table,
        dates=replace(table.dates, times=table.dates.times[rows]),
        origins=table.origins and replace(table.origins, times=table.origins.times[rows]),
        numbers={name: values[rows] for name, values in table.numbers.items()},
        labels={name: texts[rows] for name, texts in table.labels.items()},
    )


def _understood(name: str, table: ForecastTable) -> Outside:
    numbers = {key: values for key, values in table.numbers.items() if not np.isnan(values).all()}
    lowered = {key.lower(): key for key in numbers}
    actual = next((lowered[key] for key in _ACTUAL if key in lowered), None)
    others = [key for key in numbers if key != actual and not _BOUND.fullmatch(key)]
    others = [key for key in others if not _is_numbering(key, numbers[key])]
    columns = [key for key in others if not (_NO_FORECAST.fullmatch(key) or key.lower() in _ACTUAL)]
    if not columns:
        raise Unreadable("has no column of forecasts beside its dates and actual values.")
    passed = [key for key in others if key not in columns and key.lower() != "horizon"]
    return Outside(
        name=name,
        dates=table.dates,
        origins=table.origins,
        horizons=numbers.get(lowered.get("horizon", "")),
        actual=numbers.get(actual or ""),
        forecasters=_forecasters(table, columns),
        stated={key: _the_one(table, key) for key in ("target", "protocol") if key in table.labels},
        notes=(*table.notes, *[f"Not taken for forecasts: {listed(passed)}."] * bool(passed)),
    )


def _is_numbering(name: str, values: Floats) -> bool:
    """As pandas writes a table's index."""
    return name.startswith("column ") and not (values % 1).any()


def _forecasters(table: ForecastTable, columns: list[str]) -> dict[str, Entries]:
    """A column each or, where a `model` column names them, a set of rows each."""
    point = next((column for column in columns if column.lower() in _POINT), None)
    if point is None or "model" not in table.labels:
        every = np.arange(len(table.dates.times))
        return {_safe(c): _entries(table, c, every, alone=len(columns) == 1) for c in columns}
    models = table.labels["model"].tolist()
    decomps = table.labels["decomp"].tolist() if "decomp" in table.labels else [""] * len(models)
    rows: dict[tuple[str, str], list[int]] = {}
    for row, names in enumerate(zip(decomps, models, strict=True)):
        rows.setdefault(names, []).append(row)
    return {
        System.of_keys(*map(_safe, names)).label: _entries(table, point, np.array(own), alone=True)
        for names, own in rows.items()
    }


def _entries(table: ForecastTable, column: str, rows: Ints, *, alone: bool) -> Entries:
    rows = rows[~np.isnan(table.numbers[column][rows])]
    quantiles = {}
    for name, values in table.numbers.items():
        if (bound := _BOUND.fullmatch(name)) and bound[1] in (column, *[""] * alone):
            side = -1 if bound[2].lower().startswith("l") else 1
            quantiles[(100 + side * float(bound[3])) / 200] = values[rows]
    return Entries(rows, table.numbers[column][rows], quantiles)


def _the_one(table: ForecastTable, key: str) -> str:
    first, *others = dict.fromkeys(table.labels[key].tolist())
    if others:
        raise Unreadable(f"mixes the {key}s {listed([first, *others])}: score each by itself.")
    return str(first)


def _safe(name: str) -> str:
    return " ".join(name.split())
