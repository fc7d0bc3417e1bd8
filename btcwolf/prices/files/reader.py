"""A price file becomes a series."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from btcwolf.engine.arrays import Floats, Times
from btcwolf.engine.bars import Bars
from btcwolf.errors import InputError
from btcwolf.prices.cleaning import Rows, clean
from btcwolf.prices.files import columns, symbols
from btcwolf.prices.files.body import read_columns
from btcwolf.prices.files.cells import Cells
from btcwolf.prices.files.dates import read_dates
from btcwolf.prices.files.layout import Layout, find_layout
from btcwolf.prices.files.numbers import has_digit, is_number, proven_marks, read_numbers
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.table import Table, open_table
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.prices.span import Span
from btcwolf.prices.splits import adjust, choose_close
from btcwolf.prices.wording import printable

_ROWS_TO_JUDGE_BY = 2_000


def read_file(source: Source, span: Span) -> PriceSeries:
    path = source.data or "-"
    try:
        name = "standard input" if path == "-" else Path(path).name
        rows = _read_rows(name, open_table(path), source.column, source.symbol or None)
    except Unreadable as error:
        subject = "Standard input" if path == "-" else path
        raise InputError(f"{subject} {error}", error.field) from None
    calendar = replace(rows.calendar, exchange=source.exchange or None)
    return clean(replace(rows, calendar=calendar), span)


def _read_rows(name: str, table: Table, column: str | None, symbol: str | None) -> Rows:
    layout, asset = symbols.side_by_side(find_layout(table.head()), symbol)
    named = columns.by_name(layout, column)
    prices = named.used() if named else set(columns.unnamed_candidates(layout))
    labels = [] if asset else symbols.name_columns(layout)
    clock = set() if layout.time is None else {layout.time}
    cells = read_columns(table, layout, {layout.date, *clock, *prices, *labels})

    dates = _dates(layout, cells)
    stamps = read_dates(dates, layout.kind)
    kept = ~np.isnat(stamps.times)
    closes = {named.close} if named else prices
    undated = _count_undated(dates[~kept], [cells[i][~kept] for i in closes])
    if asset is None:
        names = {i: cells[i][kept] for i in labels}
        ours, asset = symbols.stacked(layout, names, stamps.times[kept], symbol)
        kept[kept] = ours

    times, cells = stamps.times[kept], {i: cells.pop(i)[kept] for i in sorted(prices)}
    mark = _usual_mark(layout, table.delimiter)
    chosen = named or _infer_columns(layout, times, cells, mark)
    bars, title, notes = _bars(layout, chosen, times, cells, mark)
    name = f"{name} ({printable(asset)})" if asset else name
    notes = (*table.notes, *stamps.notes, *chosen.notes, *notes)
    return Rows(name, bars, title, notes, stamps.calendar, undated, live=True)


def _dates(layout: Layout, cells: dict[int, Cells]) -> Cells:
    """The dates, joined with their times of day where those have a column of their own."""
    dates = cells[layout.date]
    if layout.time is None:
        return dates
    days = np.strings.replace(dates.texts, " 00:00:00", "")
    return replace(dates, texts=np.strings.strip(days + " " + cells[layout.time].texts))


def _count_undated(dates: Cells, prices: list[Cells]) -> int:
    """Titles and footers have no price; a price under a mistyped date must not vanish."""
    rows = zip(*(cells.tolist() for cells in prices), strict=True)
    priced = [row for row, texts in enumerate(rows) if any(map(is_number, texts))]
    for row in priced:
        if has_digit(dates.texts[row]):
            raise Unreadable(f"has {dates.cite(row)}, which is not a date like the others.")
    return len(priced)


def _usual_mark(layout: Layout, delimiter: str | None) -> str | None:
    """The decimal mark that the first rows prove. Failing that, a point is one in a plain CSV."""
    cells = [row[i] for row in layout.sample for i in layout.others()]
    if marks := proven_marks(cells):
        return marks.pop() if len(marks) == 1 else None
    continental = delimiter == ";" or any("," in cell for cell in filter(is_number, cells))
    return None if continental else "."


def _infer_columns(
    layout: Layout, times: Times, cells: dict[int, Cells], mark: str | None
) -> columns.Columns:
    latest = np.argsort(times, kind="stable")[-_ROWS_TO_JUDGE_BY:]
    alone = len(cells) == 1  # then its faults are the file's, not a reason to look elsewhere
    values = {i: read_numbers(texts[latest], mark, strict=alone) for i, texts in cells.items()}
    return columns.by_behaviour(layout, values)


def _bars(
    layout: Layout,
    chosen: columns.Columns,
    times: Times,
    cells: dict[int, Cells],
    mark: str | None,
) -> tuple[Bars, str, tuple[str, ...]]:
    """The bars, the name of their close, and notes on what was decided."""

    def numbers(column: int | None, *, strict: bool = False) -> Floats:
        if column is None:
            return np.full(len(times), np.nan)
        return read_numbers(cells[column], mark, strict=strict)

    close, title = numbers(chosen.close, strict=True), printable(layout.names[chosen.close])
    bars = Bars(times, close, numbers(chosen.high), numbers(chosen.low))
    if chosen.plain is not None:
        bars = adjust(replace(bars, close=numbers(chosen.plain)), close)
    if chosen.adjusted is None:
        return bars, title, ()
    titles = title, printable(layout.names[chosen.adjusted])
    return choose_close(bars, numbers(chosen.adjusted), titles)
