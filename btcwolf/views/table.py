"""A table as plain text cells, drawn here for terminals and by `report` for documents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from btcwolf.views.skin import Role, Skin

GAP = 2
# Controls but the line feed, marks that reorder a line, and the undecodable bytes of a file's name.
_STEERING = re.compile(r"[\x00-\t\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Users' text, without the characters that would steer a terminal."""
    return _STEERING.sub("?", text)


def plain(text: str, skin: Skin, role: Role | None = None, bold: bool = False) -> Text:
    """Text that is never read as markup."""
    return Text(printable(text), skin.style(role, bold) if role else "bold" if bold else "")


@dataclass(frozen=True)
class Column:
    """Where room is short, columns give way in order of `spare`, highest first; 0 always stays."""

    header: str
    left: bool = False
    spare: int = 0
    wraps: bool = False


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    role: Role | None = None


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    notes: Sequence[str] = ()

    def drawn(self, skin: Skin) -> RenderableType:
        return _Drawn(self, skin)

    def widths(self) -> list[int]:
        return [
            max(map(cell_len, [*column.header.split("\n"), *(row.cells[i] for row in self.rows)]))
            for i, column in enumerate(self.columns)
        ]


@dataclass(frozen=True)
class _Drawn:
    table: Table
    skin: Skin

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        table, skin = self.table, self.skin
        shown = self._fitting(options.max_width)
        frame = _ASCII_RULE if skin.ascii else box.SIMPLE_HEAD
        grid = RichTable(box=frame, show_edge=False, padding=(0, GAP - 1, 0, 0), pad_edge=False)
        grid.border_style, grid.safe_box = skin.style("axis"), False
        for column in (table.columns[i] for i in shown):
            grid.add_column(
                plain(column.header, skin),
                justify="left" if column.left else "right",
                no_wrap=not column.wraps,
                overflow="fold",
            )
        for row in table.rows:
            grid.add_row(*(plain(row.cells[i], skin, row.role) for i in shown))
        if table.title:
            yield plain(table.title, skin, bold=True)
        yield grid
        for note in table.notes:
            yield plain(note, skin, "muted")

    def _fitting(self, room: int) -> list[int]:
        columns, widths = self.table.columns, self.table.widths()
        shown = list(range(len(columns)))
        for i in sorted(shown, key=lambda i: -columns[i].spare):
            if columns[i].spare and sum(widths[j] + GAP for j in shown) - GAP > room:
                shown.remove(i)
        return shown


_ASCII_RULE = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
