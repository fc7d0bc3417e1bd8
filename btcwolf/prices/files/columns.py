"""Which columns hold the prices: by their names or, failing that, by how they behave."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from btcwolf.engine.arrays import Floats
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.words import Role, key, words
from btcwolf.prices.wording import listed, printable, quoted


@dataclass(frozen=True)
class Columns:
    """`plain` is the unadjusted close, where the user chose the adjusted one as `close`."""

    close: int
    high: int | None = None
    low: int | None = None
    adjusted: int | None = None
    plain: int | None = None
    notes: tuple[str, ...] = ()

    def used(self) -> set[int]:
        return {
            i for i in (self.close, self.high, self.low, self.adjusted, self.plain) if i is not None
        }


def by_name(layout: Layout, asked: str | None) -> Columns | None:
    """None if no name says which column is the close."""
    close = _asked(layout, asked) if asked else _named_close(layout)
    if close is None:
        return None
    high, low, adjusted, plain = (
        _companion(layout, close, role) for role in (Role.HIGH, Role.LOW, Role.ADJUSTED, Role.CLOSE)
    )
    columns = Columns(close, high, low)
    if close == adjusted:
        return replace(columns, plain=plain)
    if asked:
        return columns
    several = len(layout.with_role(layout.roles[close] or Role.CLOSE)) > 1
    notes = (f"Took {printable(layout.names[close])} as the close.",) if several else ()
    return replace(columns, adjusted=adjusted, notes=notes)


def unnamed_candidates(layout: Layout) -> list[int]:
    """The first columns that may be prices. Row numbers stand before the date, prices rarely."""
    numeric = [i for i in layout.others() if not layout.is_text(i)]
    free = [i for i in numeric if layout.roles[i] not in (Role.DATE, Role.OTHER, Role.SYMBOL)]
    return ([i for i in free if i > layout.date] or free)[:6]


def by_behaviour(layout: Layout, values: dict[int, Floats]) -> Columns:
    """The only numbers there are, or the close of four columns that act as candles.

    `values` are oldest first.
    """
    filled = [i for i, numbers in values.items() if np.isfinite(numbers).any()]
    if len(filled) == 1 and layout.roles[filled[0]] is None:
        return Columns(filled[0])
    for start in range(len(filled) - 3):
        if candles := _candles({i: values[i] for i in filled[start : start + 4]}):
            name = printable(layout.names[candles.close])
            note = f"Took {name} as the close: it lies between a high and a low, after an open."
            return replace(candles, notes=(note,))
    if not filled:
        raise Unreadable("has dates, but no column of prices.")
    raise _ask("does not say which column is the close", layout, layout.others())


def _candles(values: dict[int, Floats]) -> Columns | None:
    """The high and low enclose the other two, and a bar opens near the close before it."""
    table = np.array(list(values.values()))
    table = table[:, np.isfinite(table).all(axis=0)]
    if table.shape[1] < 3:
        return None
    tops, bottoms = (table == table.max(axis=0)).mean(1), (table == table.min(axis=0)).mean(1)
    size = np.abs(table).max(axis=0)[1:] + np.finfo(float).tiny
    for high, low, opening, close in permutations(range(4)):
        if min(tops[high], bottoms[low]) < 0.9 or max(tops[close], bottoms[close]) >= 0.9:
            continue
        forwards = np.abs(table[opening, 1:] - table[close, :-1]) / size
        backwards = np.abs(table[close, 1:] - table[opening, :-1]) / size
        spread = (table[high, 1:] - table[low, 1:]) / size  # a volume would bring this near 1
        if forwards.mean() < 0.7 * backwards.mean() and spread.mean() < 0.5:
            columns = list(values)
            return Columns(columns[close], columns[high], columns[low])
    return None


def _asked(layout: Layout, asked: str) -> int:
    others, names = layout.others(), layout.names
    found = (
        [i for i in others if names[i] == asked]
        or [i for i in others if key(names[i]) == key(asked)]
        or [i for i in others if key(asked) in (str(i + 1), f"column{i + 1}")]
    )
    if not found:
        raise _ask(f"has no price column {quoted(asked)}", layout, others)
    if len(found) > 1:
        raise _ask(f"has {len(found)} columns named {quoted(asked)}", layout, found)
    return found[0]


def _named_close(layout: Layout) -> int | None:
    """Among several of a kind: the one with the bare name, or the one in US dollars."""
    for role in (Role.CLOSE, Role.ADJUSTED, Role.LAST, Role.PRICE):
        found = layout.with_role(role)
        found = [i for i in found if not layout.is_text(i)] or found
        rest = {i: words(layout.names[i])[1:] for i in found}
        best = (
            [i for i in found if not rest[i]] or [i for i in found if rest[i] == ["usd"]] or found
        )
        if len(best) > 1:
            raise _ask("has several columns that may be the close", layout, found)
        if best:
            return best[0]
    return None


def _companion(layout: Layout, close: int, role: Role) -> int | None:
    """The column with this role. Where each of several closes has one, the matching one."""
    found, closes = layout.with_role(role), layout.with_role(layout.roles[close] or Role.CLOSE)
    if len(found) == len(closes) and close in closes:
        return found[closes.index(close)]
    return found[0] if found else None


def _ask(problem: str, layout: Layout, columns: list[int]) -> Unreadable:
    names = layout.names
    choices = [names[i] if names.count(names[i]) == 1 else f"{i + 1} ({names[i]})" for i in columns]
    return Unreadable(f"{problem}. Choose one with --column: {listed(choices)}.", "column")
