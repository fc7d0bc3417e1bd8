"""Which columns hold the prices: by their names or, failing that, by how they behave."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.prices.files.candles import Candles, find_candles
from btcwolf.prices.files.dates import read_dates
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.numbers import read_numbers
from btcwolf.prices.files.refusal import Unreadable, choose
from btcwolf.prices.files.words import CLOSES, Role, key, words
from btcwolf.prices.wording import one_line, quoted

_MOST_CANDIDATES = 8
_ROWS_TO_TELL = 20


@dataclass(frozen=True)
class Columns:
    """`plain` is the unadjusted price, where `close` is an adjusted one."""

    close: int
    high: int | None = None
    low: int | None = None
    open: int | None = None
    volume: int | None = None
    adjusted: int | None = None
    plain: int | None = None
    notes: tuple[str, ...] = ()

    def used(self) -> set[int]:
        return {column for column in vars(self).values() if isinstance(column, int)}


def by_name(layout: Layout, asked: str | None) -> Columns | None:
    """None if no name says which column is the close."""
    close = _asked(layout, asked) if asked else _named_close(layout)
    if close is None:
        return None
    high, low, opening, volume, adjusted = (
        _companion(layout, close, role)
        for role in (Role.HIGH, Role.LOW, Role.OPEN, Role.VOLUME, Role.ADJUSTED)
    )
    columns = Columns(close, high, low, opening, volume)
    if layout.roles[close] is Role.ADJUSTED:
        return replace(columns, plain=_plain(layout, close))
    if asked:
        return columns
    if high is None and low is None and _is_other_part_of_candles(layout, close):
        name = one_line(layout.names[close])
        raise misnamed(f"{name} does not act as a close", layout)
    several = len(layout.with_role(layout.roles[close] or Role.CLOSE)) > 1
    notes = (f"Took {one_line(layout.names[close])} as the close.",) if several else ()
    return replace(columns, adjusted=adjusted, notes=notes)


def unnamed_candidates(layout: Layout) -> list[int]:
    """The first columns that may be prices. Row numbers stand before the date, prices rarely."""
    free = [
        i for i in layout.numeric() if layout.roles[i] in (None, Role.OPEN, Role.HIGH, Role.LOW)
    ]
    after = [i for i in free if i > layout.date]
    prices_first = len(after) < 4 <= len(free) and layout.has_decimals(free[0])
    return (free if prices_first or not after else after)[:_MOST_CANDIDATES]


def by_behaviour(layout: Layout, values: dict[int, Floats]) -> Columns:
    """The only numbers there are, or the close of four columns that act as candles.

    `values` are oldest first.
    """
    counts = {i: np.isfinite(numbers).sum() for i, numbers in values.items()}
    least = 2 if max(counts.values(), default=0) > 3 else 1  # one stray number makes no column
    filled = {i: numbers for i, numbers in values.items() if counts[i] >= least}
    if not filled:
        raise Unreadable("has dates, but no column of prices.")
    first = next(iter(filled))
    if len(filled) == 1 and layout.roles[first] is None:
        return Columns(first, volume=_companion(layout, first, Role.VOLUME))
    if (found := find_candles(filled)) is None:
        raise _ask("does not say which column is the close", layout)
    name = one_line(layout.names[found.close])
    note = f"Took {name} as the close: it lies between a high and a low, after an open."
    return Columns(**found._asdict(), volume=_volume(layout, found, filled), notes=(note,))


def _ask(problem: str, layout: Layout, columns: list[int] | None = None) -> Unreadable:
    names = layout.names
    choices = [
        names[i] if names.count(names[i]) == 1 else f"{i + 1} ({names[i]})"
        for i in columns or layout.others()
    ]
    return choose(problem, "column", choices)


def misnamed(problem: str, layout: Layout) -> Unreadable:
    return _ask(f"has names that do not fit its columns: {problem}", layout)


def _volume(layout: Layout, candles: Candles, values: dict[int, Floats]) -> int | None:
    """The one so named or, without a header, the first after the candles that is no price."""
    if layout.has_header:
        return _companion(layout, candles.close, Role.VOLUME)
    close = values[candles.close]
    later = (i for i in values if i > max(candles))
    return next((i for i in later if np.mean(abs(values[i] - close) < close / 10) < 0.5), None)


def _asked(layout: Layout, asked: str) -> int:
    others, names = layout.others(), layout.names
    found = (
        [i for i in others if names[i] == asked]
        or [i for i in others if key(names[i]) == key(asked)]
        or [i for i in others if key(asked) in (str(i + 1), f"column{i + 1}")]
    )
    if not found:
        raise _ask(f"has no price column {quoted(asked)}", layout)
    if len(found) > 1:
        raise _ask(f"has {len(found)} columns named {quoted(asked)}", layout, found)
    return found[0]


def _named_close(layout: Layout) -> int | None:
    for role in CLOSES:
        found = layout.with_role(role)
        best = _plainest(layout, [i for i in found if not layout.is_text(i)] or found)
        if len(best) > 1:
            raise _ask("has several columns that may be the close", layout, found)
        if best:
            return best[0]
    return None


def _is_other_part_of_candles(layout: Layout, close: int) -> bool:
    """Whether, in the first rows, it is the open, high or low of columns with unfamiliar names."""
    numeric = [i for i in layout.others()[: 2 * _MOST_CANDIDATES] if not layout.is_text(i)]
    values = {
        i: read_numbers(layout.first_cells(i), layout.mark, strict=False)
        for i in numeric[:_MOST_CANDIDATES]
    }
    if (found := find_candles(values)) is None:
        return False
    if close in (found.high, found.low):
        return True
    # Only the dates tell an open from a close, and the first rows alone may not settle them.
    with suppress(Unreadable):
        times = read_dates(layout.first_cells(layout.date), layout.kind).times
        if len(np.unique(times)) == len(times) >= _ROWS_TO_TELL:
            found = find_candles({i: v[np.argsort(times)] for i, v in values.items()})
            return found is not None and close == found.open
    return False


def _plain(layout: Layout, adjusted: int) -> int | None:
    """The close beside an adjusted one or, where that does not say what it adjusts, any price."""
    explicit = any(word in key(layout.names[adjusted]) for word in ("close", "price"))
    roles = [Role.CLOSE] if explicit else [Role.CLOSE, Role.LAST, Role.PRICE]
    return next((i for r in roles if (i := _companion(layout, adjusted, r)) is not None), None)


def _plainest(layout: Layout, columns: list[int]) -> list[int]:
    """Among several of a kind: those with the bare name, or those in US dollars."""
    rest = {i: words(layout.names[i])[1:] for i in columns}
    bare = [i for i in columns if rest[i] in ([], ["price"])]
    return bare or [i for i in columns if rest[i] == ["usd"]] or columns


def _companion(layout: Layout, close: int, role: Role) -> int | None:
    """The column with this role. Where each of several closes has one, the matching one."""
    found, closes = layout.with_role(role), layout.with_role(layout.roles[close] or Role.CLOSE)
    if len(found) == len(closes) and close in closes:
        return found[closes.index(close)]
    return next(iter(_plainest(layout, found)), None)
