"""Choosing a file by walking through folders."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from rich.filesize import decimal
from textual import on
from textual.binding import Binding, BindingType
from textual.widget import Widget

from btcwolf.tui.dialogs.base import Dialog
from btcwolf.tui.widgets.canvas import entitle
from btcwolf.tui.widgets.sheet import Sheet
from btcwolf.views.skin import Role
from btcwolf.views.table import Column, Row, Table

ENDINGS = ".csv", ".tsv", ".txt", ".json", ".parquet", ".feather", ".xls", ".xlsx", ".gz", ".zip"
COLUMNS = (Column("Name", left=True), Column("Size"))


class Picker(Dialog[Path]):
    """Opens in the folder of `near`, or else in the working one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,right", "open", "Open"),
        Binding("backspace,left", "climb", "Up", key_display="←"),
        Binding("tilde", "home", "Home"),
    ]

    def __init__(self, near: str) -> None:
        super().__init__("")
        folder = os.path.dirname(os.path.expanduser(near))  # noqa: PTH111, PTH120
        self._folder = Path(os.path.realpath(folder if os.path.isdir(folder) else "."))  # noqa: PTH112
        self._names: list[str] = []
        self._sheet = Sheet()

    def contents(self) -> Iterable[Widget]:
        yield self._sheet

    def on_mount(self) -> None:
        self._list(self._folder)

    @on(Sheet.Chosen)
    def action_open(self) -> None:
        name = self._names[self._sheet.row]
        if name == "../":
            self.action_climb()
        elif name.endswith("/"):
            self._list(self._folder / name)
        else:
            path = self._folder / name
            here = Path.cwd()
            self.answer(path.relative_to(here) if path.is_relative_to(here) else path)

    def action_climb(self) -> None:
        self._list(self._folder.parent, f"{self._folder.name}/")

    def action_home(self) -> None:
        self._list(Path.home())

    def _list(self, folder: Path, at: str = "") -> None:
        self._folder, rows, problem = folder, [Row(["../", ""], "forecast")], ""
        try:
            with os.scandir(folder) as entries:
                found = [_row(entry) for entry in entries if not entry.name.startswith(".")]
            rows += sorted(found, key=lambda row: (bool(row.cells[1]), row.cells[0].lower()))
        except OSError as error:
            problem = f"Cannot be read: {error.strerror}"
        self._names = [row.cells[0] for row in rows]
        cursor = self._names.index(at) if at in self._names else min(1, len(rows) - 1)
        self._sheet.show(Table("", COLUMNS, rows), cursor)
        entitle(self.box, f"Open a price file in {folder.name or folder}", problem or str(folder))


def _row(entry: os.DirEntry[str]) -> Row:
    with suppress(OSError):
        if entry.is_dir():
            return Row([f"{entry.name}/", ""], "forecast")
        role: Role | None = None if entry.name.lower().endswith(ENDINGS) else "muted"
        return Row([entry.name, decimal(entry.stat().st_size)], role)
    return Row([entry.name, "?"], "muted")
