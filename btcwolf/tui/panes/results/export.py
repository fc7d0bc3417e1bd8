"""Saving a run as a new file. No file that exists is ever replaced."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import count
from os.path import expanduser, lexists
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.widget import Widget

from btcwolf.errors import InputError
from btcwolf.jobs.output_files import write_output
from btcwolf.runs import Run
from btcwolf.tui.dialogs.base import Dialog
from btcwolf.tui.fields import told
from btcwolf.tui.threads import in_thread
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.options import Field, Options
from btcwolf.views.export import EXPORTS, export_named
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain


class Export(Dialog[str]):
    """Answers with a sentence on what was written."""

    AUTO_FOCUS = "Field"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "save", "Save", priority=True),
        Binding("up", "format(-1)", show=False, priority=True),
        Binding("down", "format(1)", "Format", key_display="↑↓", priority=True),
    ]

    def __init__(self, run: Run) -> None:
        super().__init__("Export the results")
        self._run, self._problem = run, ""
        self._format = Options({name: each.label for name, each in EXPORTS.items()})
        self._suggested = self._free_name(".csv")
        self._path = Field(self._suggested)
        self._note = Canvas(self._draw_note, classes="words")

    def contents(self) -> Iterable[Widget]:
        return self._format, self._path, self._note

    def on_mount(self) -> None:
        self._format.select("csv")

    def action_format(self, by: int) -> None:
        self._format.action_step(by)

    async def action_save(self) -> None:
        name = self._path.value.strip()
        try:
            if not name:
                raise InputError("Type a name for the file.")
            text = await in_thread(partial(EXPORTS[self._format_of(name)].render, self._run))
            write_output(Path(expanduser(name)), text, new=True)  # noqa: PTH111
        except InputError as error:
            self._tell(told(error))
        else:
            self.answer(f"Saved {name}.")

    @on(Options.Picked)
    def _picked(self) -> None:
        """The name's ending follows the format."""
        name, ending = self._path.value.strip(), EXPORTS[self._chosen].suffixes[0]
        if name == self._suggested or not Path(name).stem:
            self._path.value = self._suggested = self._free_name(ending)
        else:
            self._path.value = name.removesuffix(Path(name).suffix) + Path("_" + ending).suffix
        self._tell("")

    @on(Field.Changed)
    def _typed(self, event: Field.Changed) -> None:
        """And the format follows the ending."""
        with suppress(InputError):
            self._format.select(self._format_of(event.value.strip()))
        self._tell("")

    @property
    def _chosen(self) -> str:
        return next(iter(self._format.values), "csv")

    def _format_of(self, name: str) -> str:
        suffix = Path(name).suffix.lower()
        fits = EXPORTS[self._chosen].suffixes[0].endswith(suffix)
        return self._chosen if fits else export_named(suffix)

    def _free_name(self, ending: str) -> str:
        stem = "btcwolf-run" + f"-{self._run.id}" * bool(self._run.id)
        names = (f"{stem}{f'-{number}' * (number > 1)}{ending}" for number in count(1))
        return next(name for name in names if not lexists(name))

    def _tell(self, problem: str) -> None:
        self._problem = problem
        self._note.redraw()

    def _draw_note(self, skin: Skin) -> Text:
        if self._problem:
            return plain(self._problem, skin, "bad")
        return plain(EXPORTS[self._chosen].holds, skin, "muted")
