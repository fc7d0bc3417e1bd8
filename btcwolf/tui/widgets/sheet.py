"""A table with a cursor, a fixed header and a fixed first column.

It draws only the rows in sight, as plain segments. Textual's DataTable lays out every cell again
when one changes, which a running engine cannot afford.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip

from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.columns import Fit, fit_columns
from btcwolf.tui.widgets.text import clickable
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import Table, printable

WHEEL_ROWS = 3
NOTHING = Table("", (), ())


class Sheet(Canvas, can_focus=True):
    """The first `pinned` rows never scroll away, and the cursor never rests on them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "page(-1000000)", show=False),
        Binding("end", "page(1000000)", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The user has moved the cursor."""

        row: int

    @dataclass
    class Chosen(Message):
        """The user has clicked on the row under the cursor."""

        row: int

    @dataclass
    class HeaderClicked(Message):
        column: int

    def __init__(
        self,
        *,
        pinned: int = 0,
        cursor: bool = True,
        colour: Callable[[int, int], Role | None] = lambda row, column: None,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        """`colour` may give the cell at a row and column a role other than its row's."""
        super().__init__(inputs=self._state, id=id, classes=classes)
        self.table, self.row = NOTHING, pinned
        self.marked: int | None = None  # the column whose header stands out
        self.first_column = 1  # after the fixed one
        self.pinned, self._cursor, self._colour = pinned, cursor, colour
        self._top = pinned
        self._widths: list[int] = []

    def show(self, table: Table, row: int | None = None) -> None:
        if table != self.table:
            self.table, self._widths = table, table.widths()
        self._go(self.row if row is None else row)

    def fit(self, width: int) -> Fit:
        return fit_columns(self.table.columns, self._widths, width - 2, self.first_column)

    def action_move(self, rows: int) -> None:
        if not self._cursor:  # then the keys scroll
            self.row = self._top + self._room - 1 if rows > 0 else self._top
        self._go(self.row + rows)
        if self._cursor:
            self.post_message(self.Moved(self.row))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._room)

    def action_header(self, column: int) -> None:
        self.post_message(self.HeaderClicked(column))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y <= self.pinned or not self._cursor:
            return
        row = self._top + at.y - 1 - self.pinned
        if row == self.row:
            self.post_message(self.Chosen(row))
        elif row < len(self.table.rows):
            self.action_move(row - self.row)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1 if self._cursor else WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1 if self._cursor else -WHEEL_ROWS)

    def paint(self, width: int, height: int | None, skin: Skin) -> list[Strip]:
        count, fit = len(self.table.rows), self.fit(width)
        room = max((height or count + 1) - 1 - self.pinned, 1)
        top = min(max(self._top, self.row - room + 1), self.row, count - room)
        self._top = top = max(top, self.pinned)
        lines = [self._header(fit, width, skin)]
        lines += [self._line(row, fit, width, skin) for row in range(min(self.pinned, count))]
        for place, row in enumerate(range(top, min(top + room, count))):
            at = self.pinned + (place + 0.5) / room * (count - self.pinned)
            thumb = count - self.pinned > room and top - 1 <= at <= top + room + 1
            lines.append(self._line(row, fit, width, skin, "┃" if thumb else " "))
        return lines

    @property
    def _room(self) -> int:
        return max(self.size.height - 1 - self.pinned, 1)

    def _state(self) -> object:
        return self.table, self.row, self.marked, self.first_column

    def _go(self, row: int) -> None:
        self.row = max(min(row, len(self.table.rows) - 1), self.pinned)
        self.redraw()

    def _header(self, fit: Fit, width: int, skin: Skin) -> Strip:
        base = self.base
        segments = [Segment(" ", base)]
        for index, size in fit.sizes.items():
            style = skin.style("price" if index == self.marked else "muted", bold=True)
            text = self._padded(self.table.columns[index].header, index, size, fit)
            segments.append(Segment(text, base + style + clickable(f"header({index})")))
        return Strip(segments).adjust_cell_length(width, base)

    def _line(self, at: int, fit: Fit, width: int, skin: Skin, edge: str = " ") -> Strip:
        row, base = self.table.rows[at], self.base
        current = self._cursor and at == self.row
        if current:
            base += skin.tint("price", 0.2) + Style(bold=True, reverse=not skin.colour)
        segments = [Segment("▶" if current else " ", base + skin.style("price", current))]
        for index, size in fit.sizes.items():
            style = base + skin.style(self._colour(at, index) or row.role or "ink")
            segments.append(Segment(self._padded(row.cells[index], index, size, fit), style))
        body = Strip(segments).adjust_cell_length(width - 1, base)
        return Strip([*body, Segment(edge, base + skin.style("axis"))], width)

    def _padded(self, text: str, column: int, size: int, fit: Fit) -> str:
        text = printable(text).replace("\n", " ")
        spare = size - cell_len(text)
        if spare < 0:
            text, spare = set_cell_size(text, size - 1) + "…", 0
        text = text + " " * spare if self.table.columns[column].left else " " * spare + text
        return text + " " * fit.gap
