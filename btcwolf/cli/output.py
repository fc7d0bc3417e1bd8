"""Results go to standard output; progress and messages go to standard error."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.segment import Segments

from btcwolf.cli.config import preset_options
from btcwolf.errors import InputError
from btcwolf.paths import write_atomically
from btcwolf.views.look import Look, Role
from btcwolf.views.table import Table, plain

if TYPE_CHECKING:
    from btcwolf.prices.series import PriceSeries

PIPE_WIDTH = 200


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means a fault of ours


class Page:
    """Standard output. In a pipe, sentences and table rows each stay on one line."""

    def __init__(self, stderr: bool = False) -> None:
        self.console = _Console(stderr=stderr)
        self.look = _look(self.console)
        self.terminal = self.console.is_terminal
        self._wraps = self.terminal or "COLUMNS" in os.environ
        self.width = self.console.width if self._wraps else PIPE_WIDTH

    def line(self, text: str = "", role: Role | None = None, bold: bool = False) -> None:
        self.console.print(plain(text, self.look, role, bold), soft_wrap=not self._wraps)

    def table(self, table: Table) -> None:
        options = self.console.options.update(width=self.width)
        drawn = self.console.render(replace(table, notes=()).drawn(self.look), options)
        self.console.print(Segments(drawn), crop=False)
        for note in table.notes:
            self.line(note, "muted")
        self.line()

    def chart(self, chart: RenderableType) -> None:
        self.console.print(chart)
        self.line()


def emit(text: str) -> None:
    """JSON, CSV and documents are UTF-8, whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode(errors="replace"))
    sys.stdout.buffer.flush()


def say(text: str, role: Role | None = None) -> None:
    console = Console(stderr=True)
    console.print(plain(text, _look(console), role), soft_wrap=not console.is_terminal)


def introduce(series: "PriceSeries", *, named: bool) -> None:
    """The reader's notes, after the source's name and dates unless the output will have those."""
    from btcwolf.views.results import describe_source

    if not named:
        say(describe_source(series), "muted")
    for note in series.notes:
        say(note, "muted")


def warn_unsaved(reasons: Iterable[str | None]) -> None:
    for reason in dict.fromkeys(filter(None, reasons)):
        say(f"Not saved. {reason}", "warning")


def check_target(path: Path, *sources: str | None) -> None:
    """Refuse before the work is done, rather than after."""
    from btcwolf.store.database import store_path

    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: give a file name in a folder that exists.")
    for source in (store_path(), *(Path(name).expanduser() for name in sources if name)):
        if path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"Writing {path} would destroy a file that btcwolf reads.")


def write(path: Path, text: str) -> None:
    try:
        write_atomically(path, text.encode(errors="replace"))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _look(console: Console) -> Look:
    """`theme` and `ascii` describe the terminal, so they hold for every command."""
    try:
        presets = preset_options()
    except InputError:  # the message about to be shown may be this very one
        presets = {}
    look = Look.of(console, dark=presets.get("theme") != "light")
    return replace(look, ascii=True) if presets.get("ascii", "").lower() in ("1", "true") else look
