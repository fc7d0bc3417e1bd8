"""Files with several assets: one below another with a column of names, or side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from btcwolf.engine.arrays import Ints, Mask, Times
from btcwolf.engine.bars import Bars
from btcwolf.errors import named
from btcwolf.prices import cadence
from btcwolf.prices.files.agreement import filled
from btcwolf.prices.files.cells import Cells, distinct
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.refusal import Unreadable, choose
from btcwolf.prices.files.words import Role, key, words
from btcwolf.prices.wording import quoted

_LONGEST_PAUSE = 31 * cadence.DAY
_LEAST_LEAP = 0.1


@dataclass(frozen=True)
class Picked:
    """The asset that the user chose, or the names that one asset may have had in turn.

    `succession` has each name with its first row.
    """

    asset: str | None = None
    succession: Sequence[tuple[str, int]] = ()

    def renamings(self, bars: Bars) -> list[str]:
        """A note for each new name. Where the price does not carry on, it is another asset."""
        if not self.succession:
            return []
        priced = bars[filled(bars.close)]
        priced = priced[np.argsort(priced.times, kind="stable")]
        moves = np.abs(np.diff(np.log(np.abs(priced.close))))
        notes = []
        for (old, _), (new, row) in pairwise(self.succession):
            seam = np.searchsorted(priced.times, bars.times[row]) - 1
            others = np.delete(moves, seam) if 0 <= seam < len(moves) else moves[:0]
            if not len(others) or moves[seam] > max(_LEAST_LEAP, 10 * np.median(others)):
                raise _which([name for name, _ in self.succession], None)
            day = cadence.day_of(bars.times[row])
            notes.append(f"Read {quoted(old)} and, from {day}, {quoted(new)} as one asset.")
        return notes


def side_by_side(layout: Layout, symbol: str | None) -> tuple[Layout, str | None]:
    """Where a header row names an asset over each close: the layout of one, and its name."""
    closes = layout.with_role(Role.CLOSE)
    alike = len({tuple(words(layout.names[i])[:1]) for i in closes}) == 1
    for labels in layout.labels if alike else ():
        assets = [labels[i] for i in closes]
        if not (assets and all(assets) and len(set(assets)) == len(assets)):
            continue
        if symbol is None and len(assets) == 1:
            break
        chosen = assets[_place_of(assets, symbol)]
        ours = [label == chosen for label in labels]
        roles = [role if mine else None for role, mine in zip(layout.roles, ours, strict=False)]
        names = [
            name if mine else f"{name} {label}".strip()
            for name, mine, label in zip(layout.names, ours, labels, strict=False)
        ]
        names[layout.date] = layout.names[layout.date]
        return replace(layout, names=names, roles=roles), chosen
    return layout, None


def name_columns(layout: Layout) -> list[int]:
    """Columns that may say which asset a row is of."""
    texts = [i for i in layout.others() if layout.roles[i] is None and layout.is_text(i)]
    return (layout.with_role(Role.SYMBOL) + texts)[:4]


def stacked(
    layout: Layout, columns: dict[int, Cells], times: Times, symbol: str | None
) -> tuple[Mask, Picked]:
    """The rows of one asset."""
    groups = {i: _groups(cells) for i, cells in columns.items()}
    for names, rows in groups.values():
        if symbol and key(symbol) in map(key, names):
            place = _place_of(names, symbol)
            return rows == place, Picked(names[place])
    if symbol and groups:
        raise _which(next(iter(groups.values()))[0], symbol)
    if symbol:
        hint = f"To choose a column, use {named('column')}."
        raise Unreadable(f"has no column of symbols. {hint}", "symbol")
    moments, picked = len(np.unique(times)) if groups else 0, Picked()
    for column, (names, rows) in groups.items():
        assets = list(filter(None, names))
        if layout.roles[column] is not Role.SYMBOL:
            # An unfamiliar column counts if it tells apart many rows that share a time.
            if len(np.unique(times.astype(np.int64) * len(names) + rows)) > 1.1 * moments + 1:
                raise _which(assets, None)
        elif len(assets) > 1:
            picked = Picked(succession=_succession(names, rows, times))
    return np.ones(len(times), dtype=bool), picked


def _succession(names: list[str], rows: Ints, times: Times) -> list[tuple[str, int]]:
    """Each name and its first row, if each takes over from the last without overlap or pause."""
    order = np.argsort(times, kind="stable")
    order = order[np.array(list(map(bool, names)))[rows[order]]]
    seams = np.flatnonzero(np.diff(rows[order])) + 1
    pauses = (times[order[seams]] - times[order[seams - 1]]).astype(np.int64)
    longest = max(_LONGEST_PAUSE, 3 * cadence.usual_step(times[order]))
    a_name_returns = len(seams) >= len(set(rows[order].tolist()))
    if a_name_returns or not ((pauses > 0) & (pauses <= longest)).all():
        raise _which(list(filter(None, names)), None)
    return [(names[rows[row]], int(row)) for row in order[np.append(0, seams)]]


def _groups(cells: Cells) -> tuple[list[str], Ints]:
    """BTC/USD and btcusd are one asset, under its first spelling."""
    spellings, rows = distinct(cells.tolist())
    _, places = distinct([key(spelling) for spelling in spellings])
    firsts = np.unique(places, return_index=True)[1]
    return [spellings[i] for i in firsts], places[rows]


def _place_of(assets: list[str], symbol: str | None) -> int:
    for place, asset in enumerate(assets):
        if symbol and key(asset) == key(symbol):
            return place
    raise _which(assets, symbol)


def _which(assets: list[str], symbol: str | None) -> Unreadable:
    problem = f"has no asset {quoted(symbol)}" if symbol else f"holds {len(assets):,} assets"
    return choose(problem, "symbol", sorted(assets))
