"""The standings on screen: which columns are in sight, the order, and the row under the cursor."""

from dataclasses import replace

from btcwolf.engine.methods import System
from btcwolf.tui.panes.results.ranking import (
    Order,
    View,
    ranked,
    ranking_table,
    sorted_by,
    unfinished,
    views,
)
from btcwolf.tui.panes.results.standings import Entry, Standings
from btcwolf.tui.widgets.sheet import NOTHING, Sheet
from btcwolf.views.skin import Role

RATIO = 1  # the column of the error over the benchmark's


class RankingSheet(Sheet):
    """A change of `order` shows at the next `follow`."""

    def __init__(self) -> None:
        super().__init__(colour=self._role, id="ranking", classes="panel")
        self.order = Order()
        self.rows: list[Entry | System] = []  # below the pinned ones; a system is unfinished
        self._headers: list[str] = []
        self._picked: str | None = None  # the cursor stays with this name as rows move
        self._listed: object = None

    @property
    def current(self) -> Entry | System | None:
        at = self.row - self.pinned
        return self.rows[at] if 0 <= at < len(self.rows) else None

    @property
    def in_sight(self) -> list[int]:
        return list(self.fit(self.app.size.width - 2).sizes)

    @property
    def goes_on(self) -> bool:
        """Whether there are columns further right that no other view would show."""
        beyond = self.table.columns[max(self.in_sight) + 1 :]
        return any(self.order.view == "rest" or not (each.left or each.spare) for each in beyond)

    def follow(self, standings: Standings | None, live: bool) -> None:
        if (standings, self.order, live) == self._listed:
            return
        self._listed = standings, self.order, live
        if standings is None:
            self.rows = []
            self.show(NOTHING)
            return
        run, order = standings.run, self.order
        self.rows = [*ranked(standings, order), *unfinished(run, order)]
        self.pinned = len(standings.yardsticks)
        self._headers = [heading.name for heading in views(run)[order.view]]
        by, names = sorted_by(run, order).name, [_name(row) for row in self.rows]
        self.marked = self._headers.index(by) if by in self._headers else None
        # A baseline may lead the table, but the user came for the systems.
        best = run.ranking[0].label if run.results and order == Order(order.view) else None
        row = next((names.index(name) for name in (self._picked, best) if name in names), 0)
        self.show(ranking_table(standings, order, live), self.pinned + row)

    def action_move(self, rows: int) -> None:
        super().action_move(rows)
        self._picked = _name(self.current) if self.current else None

    def reorder(self, order: Order) -> None:
        self.order, self._picked = order, None

    def sort(self, column: int) -> None:
        self.first_column = min(self.first_column, max(column, 1))
        while column not in self.in_sight and self.first_column < column:
            self.first_column += 1
        self.reorder(replace(self.order, by=self._headers[column], reverse=False))

    def sort_along(self, by: int) -> None:
        """Spare columns that have given way are skipped."""
        marked = RATIO - by if self.marked is None else self.marked
        kept = (at for at, column in enumerate(self.table.columns) if not column.spare)
        columns = sorted({*kept, *self.in_sight, marked})
        self.sort(columns[(columns.index(marked) + by) % len(columns)])

    def flip(self, view: View) -> None:
        """Go to a view, or from it back to the summary."""
        self.order = replace(self.order, view="summary" if self.order.view == view else view)
        self.first_column = 1

    def page_columns(self) -> None:
        if self.goes_on:
            self.first_column = max(self.in_sight) + 1
        else:
            self.flip("rest")

    def _role(self, row: int, column: int) -> Role | None:
        return "price" if column == RATIO and self.table.rows[row].role is None else None


def _name(row: Entry | System) -> str:
    return row.line.label if isinstance(row, Entry) else row.label
