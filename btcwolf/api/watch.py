"""Many assets at a glance."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from btcwolf.api.functions import Moment, Prices
from btcwolf.errors import InputError
from btcwolf.jobs.watch import Request, Row, Unusable, Watched
from btcwolf.prices.load import from_pandas
from btcwolf.prices.source import Source
from btcwolf.views.records import as_printed
from btcwolf.views.watch import watch_record

Name = str | os.PathLike[str]


def watch(
    data: Name | Iterable[Name] | Mapping[str, Prices] = (),
    *,
    ticker: str | Iterable[str] = (),
    column: str | int | None = None,
    symbol: str | None = None,
    start: Moment | None = None,
    end: Moment | None = None,
    sheet: str | None = None,
    exchange: str | None = None,
    offline: bool = False,
    save: bool = False,
    add: bool = False,
    remove: str | Iterable[str] = (),
) -> dict[str, Any]:
    """What `watch --format json` prints: of files and tickers or, with neither, the saved list.

    `data` may instead map names to prices in pandas, and then goes alone.
    """
    shared = Source.of(None, None, column, symbol, start, end, sheet, exchange)
    files = [] if isinstance(data, Mapping) else _listed(data)
    request = Request(files, _listed(ticker), shared, offline, save, add, _listed(remove))
    if not isinstance(data, Mapping):
        rows, _ = request.carry_out()
    elif request == Request():
        rows = [_in_memory(str(name), prices) for name, prices in data.items()]
    else:
        raise InputError("Prices in pandas take no other argument, and cannot be saved.", "data")
    return as_printed(watch_record(rows))


def _listed(names: Name | Iterable[Name] | Prices) -> list[str]:
    if isinstance(names, Prices):
        raise InputError('Give prices a name, as in watch({"gold": prices}).', "data")
    return [str(name) for name in ([names] if isinstance(names, str | os.PathLike) else names)]


def _in_memory(name: str, prices: Prices) -> Row:
    try:
        return Watched.of(name, from_pandas(prices))
    except InputError as error:
        return Unusable(name, name, error)
