"""A price file becomes a series."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from btcwolf.engine.arrays import Floats, Mask, Times
from btcwolf.errors import InputError
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.files import columns, cut, steps, symbols
from btcwolf.prices.files.body import Body, read_body
from btcwolf.prices.files.candles import find_candles
from btcwolf.prices.files.cells import Cells
from btcwolf.prices.files.clocks import with_clocks
from btcwolf.prices.files.content import read_bytes
from btcwolf.prices.files.dates import read_dates
from btcwolf.prices.files.formats import table_of
from btcwolf.prices.files.layout import Layout, find_layout
from btcwolf.prices.files.leftovers import count_undated
from btcwolf.prices.files.numbers import read_numbers
from btcwolf.prices.files.prices import Dated, read_bars
from btcwolf.prices.files.refusal import USE_ISO, Unreadable
from btcwolf.prices.files.table import Table
from btcwolf.prices.files.words import Role
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.prices.span import Span
from btcwolf.prices.stamps import Stamps
from btcwolf.prices.wording import one_line

_ROWS_TO_JUDGE_BY = 2_000


def read_file(source: Source, span: Span) -> PriceSeries:
    path = source.data or "-"
    name, subject = ("standard input", "Standard input") if path == "-" else (Path(path).name, path)
    try:
        rows = _read_rows(name, table_of(read_bytes(path), source.sheet or None), source, span)
    except Unreadable as error:
        raise InputError(f"{subject} {error}", error.field) from None
    except MemoryError:
        raise InputError(f"{subject} does not fit in memory. Save a part of it.", "data") from None
    calendar = replace(rows.calendar, exchange=source.exchange or None)
    return clean(replace(rows, calendar=calendar), span)


def _read_rows(name: str, table: Table, source: Source, span: Span) -> Rows:
    column, symbol = source.column or None, source.symbol or None
    layout, asset = symbols.side_by_side(find_layout(table), symbol)

    # Names choose the columns if they can. If not, all that may be prices are read and judged.
    named = columns.by_name(layout, column)
    candidates = [] if named else columns.unnamed_candidates(layout)
    prices = named.used() if named else {*candidates, *layout.with_role(Role.VOLUME)}
    labels = [] if asset else symbols.name_columns(layout)
    body = read_body(table, layout, {*prices, *labels})

    stamps = _stamps(table, layout, body)
    kept = ~np.isnat(stamps.times)
    undated = count_undated(table, layout, body, kept, {named.close} if named else set(candidates))
    _refuse_ticks(layout, body, stamps.times, candidates)

    picked = symbols.Picked(asset)
    if asset is None:
        names = {i: body.columns[i].where(kept) for i in labels}
        kept[kept], picked = symbols.stacked(layout, names, stamps.times[kept], symbol)
    rows = _take_rows(layout, body, stamps.times, kept, prices)

    chosen = named or columns.by_behaviour(
        layout, _values(layout, rows.cells, rows.times, candidates)
    )
    notes = [*table.notes, *stamps.notes, *chosen.notes]
    if table.open_ended and kept[-1]:
        notes += cut.blank_a_cut_number(layout, body, rows.cells, chosen)
    bars, title, on_close = read_bars(layout, chosen, rows, span, asked=column is not None)
    notes += [*on_close, *picked.renamings(bars)]
    name = f"{name} ({one_line(picked.asset)})" if picked.asset else name
    return Rows(name, bars, title, tuple(notes), stamps.calendar, undated, live=True)


def _stamps(table: Table, layout: Layout, body: Body) -> Stamps:
    """The dates, joined with their times of day where those have a column of their own."""
    if table.open_ended:
        cut.blank_a_cut_date(layout, body)
    dates = body.columns[layout.date]
    if layout.time is not None:
        dates = with_clocks(dates, body.columns.pop(layout.time))
    stamps = read_dates(dates, layout.kind, from_1904=table.from_1904)
    if np.isnat(stamps.times).all():
        cited = dates.cite(int(np.argmax(dates.texts != "")))
        raise Unreadable(f"has {cited}: not a date. {USE_ISO}")
    return stamps


def _take_rows(layout: Layout, body: Body, times: Times, kept: Mask, prices: set[int]) -> Dated:
    """The columns are taken out of `body`, so that a large file is not held twice."""
    times, dates = times[kept], body.columns.pop(layout.date)
    if (row := steps.stray_time(times)) is not None:
        cited = dates.cite(int(np.flatnonzero(kept)[row]))
        raise Unreadable(f"has {cited}, far from the dates around it. Correct or delete it.")
    cells = {i: body.columns.pop(i).where(kept) for i in prices}
    lengths = body.lengths[kept]
    return Dated(times, cells, odd=lengths != np.bincount(lengths).argmax())


def _refuse_ticks(layout: Layout, body: Body, times: Times, candidates: list[int]) -> None:
    """Bars with a range may come at any times, and each asset may have its own."""
    if layout.with_role(Role.HIGH) and layout.with_role(Role.OPEN):
        return
    rows = ~np.isnat(times)
    for column in set(layout.with_role(Role.SYMBOL)[:1]) & set(body.columns):
        names = body.columns[column].texts
        rows &= names == names[np.argmax(rows)]
    if not steps.are_ticks(times[rows]):
        return
    if not find_candles(_values(layout, body.columns, times, candidates)):
        raise Unreadable(
            "holds single trades or ticks, not bars: its times follow no fixed step. "
            "Save one close for each minute, hour or day."
        )


def _values(
    layout: Layout, cells: dict[int, Cells], times: Times, candidates: list[int]
) -> dict[int, Floats]:
    latest = steps.latest_rows(times, _ROWS_TO_JUDGE_BY)
    alone = len(candidates) == 1  # then its faults are the file's, not a reason to look elsewhere
    return {i: read_numbers(cells[i][latest], layout.mark, strict=alone) for i in candidates}
