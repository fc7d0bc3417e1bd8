"""Files with several assets: one below another with a column of names, or side by side."""

from dataclasses import replace

import numpy as np

from btcwolf.engine.arrays import Flags, Ints, Times
from btcwolf.prices.files.cells import Cells, distinct
from btcwolf.prices.files.layout import Layout
from btcwolf.prices.files.refusal import Unreadable
from btcwolf.prices.files.words import Role, key
from btcwolf.prices.wording import listed, quoted


def side_by_side(layout: Layout, symbol: str | None) -> tuple[Layout, str | None]:
    """Where a header row names an asset over each close: the layout of one, and its name."""
    closes = layout.with_role(Role.CLOSE)
    for labels in layout.labels:
        assets = [labels[i] for i in closes]
        if not (assets and all(assets) and len(set(assets)) == len(assets)):
            continue
        if symbol is None and len(assets) == 1:
            break
        chosen = assets[_choose(assets, symbol)]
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
) -> tuple[Flags, str | None]:
    """The rows of one asset, and its name if the user chose it."""
    groups = {i: _groups(cells) for i, cells in columns.items()}
    for names, rows in groups.values():
        if symbol and key(symbol) in map(key, names):
            place = _choose(names, symbol)
            return rows == place, names[place]
    moments = len(np.unique(times)) if groups else 0
    for column, (names, rows) in groups.items():
        if layout.roles[column] is Role.SYMBOL:
            several = len(list(filter(None, names))) > 1
        else:  # an unfamiliar column counts if it tells apart many rows that share a time
            pairs = np.unique(times.astype(np.int64) * len(names) + rows)
            several = len(pairs) > 1.1 * moments + 1
        if several:
            _choose(list(filter(None, names)), symbol)
    if symbol and groups:
        _choose(next(iter(groups.values()))[0], symbol)
    if symbol:
        raise Unreadable("has no column of symbols. To choose a column, use --column.", "symbol")
    return np.ones(len(times), dtype=bool), None


def _groups(cells: Cells) -> tuple[list[str], Ints]:
    """BTC/USD and btcusd are one asset, under its first spelling."""
    spellings, rows = distinct(cells.tolist())
    _, places = distinct([key(spelling) for spelling in spellings])
    firsts = np.unique(places, return_index=True)[1]
    return [spellings[i] for i in firsts], places[rows]


def _choose(assets: list[str], symbol: str | None) -> int:
    for place, asset in enumerate(assets):
        if symbol and key(asset) == key(symbol):
            return place
    problem = f"has no asset {quoted(symbol)}" if symbol else f"holds {len(assets):,} assets"
    raise Unreadable(f"{problem}. Choose one with --symbol: {listed(sorted(assets))}.", "symbol")
