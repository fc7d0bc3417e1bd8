"""The rows of `btcwolf watch` in a sheet, in the user's order."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rich.segment import Segment
from rich.text import Text
from textual.strip import Strip

from btcwolf.jobs.watch import Watched
from btcwolf.tui.fields import told
from btcwolf.tui.panes.watch.board import Asset, Board
from btcwolf.tui.theme import skin_of
from btcwolf.tui.widgets.columns import Fit, with_short_names
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import Row, Table, printable
from btcwolf.views.watch import RECENT, watch_table

NAME, AGE, CHANGE, TREND, RANGE = 0, 2, 3, 4, 5
# The command's headers have two lines. These fit one, at 80 columns.
BRIEF = "Asset", "Last", "Age", "Change", f"{RECENT} bars", "90% range", "VaR 99", "Pctl"
ROOMY = 110
VALUES: dict[int, Callable[[Watched], float]] = {
    1: lambda row: row.risk.last_close,
    AGE: lambda row: -float(row.closed.astype("int64")),
    CHANGE: lambda row: row.change,
    TREND: lambda row: -row.risk.change(row.risk.series.bars.close[-RECENT]),
    RANGE: lambda row: row.range[1] - row.range[0],
    6: lambda row: row.var[99],
    7: lambda row: row.risk.percentile,
}


class Order(NamedTuple):
    """Without a column, that of the saved list."""

    column: int | None = None
    reverse: bool = False

    def step(self, by: int) -> "Order":
        columns = [None, *range(len(BRIEF))]
        return Order.by(columns[(columns.index(self.column) + by) % len(columns)])

    @classmethod
    def by(cls, column: int | None) -> "Order":
        """Numbers start with the largest."""
        return cls(column, column in VALUES)

    def sorted(self, assets: list[Asset]) -> list[Asset]:
        """Those without a figure come last."""
        if self.column is None:
            return assets[::-1] if self.reverse else assets
        if self.column == NAME:
            return sorted(assets, key=lambda asset: asset.name.casefold(), reverse=self.reverse)
        value, sign = VALUES[self.column], -1 if self.reverse else 1
        found = {each: sign * value(each.watched) if each.watched else math.nan for each in assets}
        return sorted(assets, key=lambda each: math.inf if math.isnan(found[each]) else found[each])


class Rows(Sheet):
    """Where an asset has no figures, the reason runs across its row."""

    def __init__(self, board: Board) -> None:
        super().__init__(colour=self._role, id="assets", classes="panel")
        self._board = board
        self.assets: list[Asset] = []
        self.order = Order()

    @property
    def selected(self) -> Asset | None:
        return self.assets[self.row] if self.assets else None

    def fill(self, chosen: Asset | None = None) -> None:
        """The cursor stays on its asset, or goes to the one `chosen`."""
        chosen = chosen or self.selected
        self.assets = self.order.sorted(list(self._board.assets.values()))
        places = (
            at for at, each in enumerate(self.assets) if chosen and each.source == chosen.source
        )
        self.marked = self.order.column
        self.show(self._table(), next(places, self.row))

    def excuse(self, asset: Asset) -> tuple[str, Role]:
        """Why it has no figures, or no new ones."""
        being_added = not (asset.saved or asset.problem or asset.watched)
        if self._board.waiting.get(asset.source) or (being_added and asset.source.ticker):
            return "Fetching from Yahoo…", "muted"
        if asset.problem:
            return "Not added. " * asset.refused + told(asset.problem), "bad"
        return "" if asset.watched else "Reading…", "muted"

    def _table(self) -> Table:
        width, rows = self.app.size.width, [asset.row for asset in self.assets]
        table = watch_table(rows, skin_of(self), width - 30)  # longer headers need the rest
        headers = BRIEF if width < ROOMY else [" ".join(c.header.split()) for c in table.columns]
        columns = [
            replace(column, header=self._arrow(at) + headers[at], spare=int(at == TREND))
            for at, column in enumerate(table.columns)
        ]
        cells = [self._row(*pair) for pair in zip(self.assets, table.rows, strict=True)]
        # A sheet draws no title. With the reasons in it, a new one makes a new table.
        reasons = "".join(self.excuse(asset)[0] for asset in self.assets)
        return with_short_names(Table(reasons, columns, cells, table.notes), width - 4)

    def _row(self, asset: Asset, row: Row) -> Row:
        cells = list(row.cells)
        if asset.watched is None:
            return Row([cells[NAME], *[""] * (len(cells) - 1)], self.excuse(asset)[1])
        if self._board.waiting.get(asset.source):
            cells[AGE] = "…"
        elif asset.problem:
            cells[AGE] = "failed"
        return Row(cells, "bad" if asset.problem else row.role)

    def _arrow(self, column: int) -> str:
        return "↑↓"[self.order.reverse] if column == self.order.column else ""

    def _role(self, at: int, column: int) -> Role | None:
        watched = self.assets[at].watched
        if watched is None or self.assets[at].problem:
            return None
        if column == CHANGE and watched.change:
            return "good" if watched.change > 0 else "bad"
        roles: dict[int, Role] = {NAME: "ink", TREND: "price" if at == self.row else "axis"}
        return roles.get(column, "warning" if column == AGE and watched.stale else None)

    def _line(self, at: int, fit: Fit, width: int, skin: Skin, edge: str = " ") -> Strip:
        line, asset = super()._line(at, fit, width, skin, edge), self.assets[at]
        if asset.watched:
            return line
        start = min(1 + fit.sizes[NAME] + fit.gap, width - 1)
        name, rest, end = line.crop(0, start), line.crop(start, width - 1), line.crop(width - 1)
        style = next((segment.style for segment in rest), None)
        excuse = self.excuse(asset)[0].replace(asset.source.data or asset.name, asset.name)
        words = Text(printable(excuse).replace("\n", " "))
        words.truncate(rest.cell_length, overflow="ellipsis", pad=True)
        return Strip([*name, Segment(words.plain, style), *end]).adjust_cell_length(width)
