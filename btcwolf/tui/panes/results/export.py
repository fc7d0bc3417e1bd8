"""Saving a run as a new file. No file that exists is ever replaced."""

from collections.abc import Callable, Iterable
from itertools import count
from os.path import expanduser, lexists
from pathlib import Path
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType
from textual.widget import Widget

from btcwolf.paths import write_atomically
from btcwolf.store.run import Run
from btcwolf.tui.dialogs.base import Dialog
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.options import Field, Options
from btcwolf.views.look import Look
from btcwolf.views.records import predictions_csv, run_record, runs_csv, to_json
from btcwolf.views.table import plain


class Format(NamedTuple):
    label: str
    ending: str
    holds: str
    write: Callable[[Run], str]


FORMATS = {
    "csv": Format("CSV", ".csv", "One row for each system.", lambda run: runs_csv([run])),
    "json": Format("JSON", ".json", "Figures and settings.", lambda run: to_json(run_record(run))),
    "forecasts": Format("Forecasts", "-forecasts.csv", "Every test forecast.", predictions_csv),
}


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
        self._format = Options({name: each.label for name, each in FORMATS.items()})
        self._suggested = self._free_name(".csv")
        self._path = Field(self._suggested)
        self._note = Canvas(self._draw_note, classes="words")

    def contents(self) -> Iterable[Widget]:
        return self._format, self._path, self._note

    def on_mount(self) -> None:
        self._format.select("csv")

    def action_format(self, by: int) -> None:
        self._format.action_step(by)

    def action_save(self) -> None:
        name = self._path.value.strip()
        try:
            _create(Path(expanduser(name)), self._chosen.write(self._run))  # noqa: PTH111
        except FileExistsError:
            self._problem = f"{name} exists, and is left as it is. Type another name."
        except (OSError, ValueError) as error:
            self._problem = f"Cannot write {name}: {getattr(error, 'strerror', error)}."
        else:
            self.answer(f"Saved {name}.")
        self._problem = self._problem if name else "Type a name for the file."
        self._note.redraw()

    @on(Options.Picked)
    def _picked(self) -> None:
        if self._path.value == self._suggested:
            self._path.value = self._suggested = self._free_name(self._chosen.ending)
        self._problem = ""
        self._note.redraw()

    @on(Field.Changed)
    def _typed(self, event: Field.Changed) -> None:
        """A typed ending picks the format, so that no CSV is saved as .json."""
        is_json = self._format.values == ["json"]
        if event.value.strip().lower().endswith(".csv" if is_json else ".json"):
            self._format.select("csv" if is_json else "json")
        self._problem = ""
        self._note.redraw()

    @property
    def _chosen(self) -> Format:
        return FORMATS[next(iter(self._format.values), "csv")]

    def _free_name(self, ending: str) -> str:
        stem = "btcwolf-run" + f"-{self._run.id}" * bool(self._run.id)
        names = (f"{stem}{f'-{number}' * (number > 1)}{ending}" for number in count(1))
        return next(name for name in names if not lexists(name))

    def _draw_note(self, look: Look) -> Text:
        if self._problem:
            return plain(self._problem, look, "bad")
        return plain(self._chosen.holds, look, "muted")


def _create(path: Path, text: str) -> None:
    path.touch(exist_ok=False)  # claims the name, or fails
    try:
        write_atomically(path, text.encode(errors="replace"))
    except OSError:
        path.unlink()
        raise
