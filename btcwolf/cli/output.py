"""Results go to standard output; progress and messages go to standard error."""

import os
import sys
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.segment import Segments

from btcwolf.cli.config import preset_options
from btcwolf.engine.settings import SWITCH
from btcwolf.errors import InputError
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import Table, plain

if TYPE_CHECKING:
    from btcwolf.prices.series import PriceSeries

PIPE_WIDTH = 200


class Page:
    """Standard output. In a pipe, sentences and table rows each stay on one line."""

    def __init__(self, stderr: bool = False) -> None:
        self.console = Console(stderr=stderr)
        self.skin = _skin(self.console)
        self.terminal = self.console.is_terminal
        self._wraps = self.terminal or "COLUMNS" in os.environ
        self.width = self.console.width if self._wraps else PIPE_WIDTH

    def line(self, text: str = "", role: Role | None = None, bold: bool = False) -> None:
        self.console.print(plain(text, self.skin, role, bold), soft_wrap=not self._wraps)

    def table(self, table: Table) -> None:
        options = self.console.options.update(width=self.width)
        drawn = self.console.render(replace(table, notes=()).drawn(self.skin), options)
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
    console.print(plain(text, _skin(console), role), soft_wrap=not console.is_terminal)


def introduce(series: "PriceSeries", *, named: bool) -> None:
    """The reader's notes, after the source's name and dates unless the output will have those."""
    from btcwolf.views.results import describe_source

    if not named:
        say(describe_source(series), "muted")
    for note in series.notes:
        say(note, "muted")


def _skin(console: Console) -> Skin:
    """`theme` and `ascii` describe the terminal, so they hold for every command."""
    try:
        presets = preset_options()
    except InputError:  # the message about to be shown may be this very one
        presets = {}
    skin = Skin.of(console, dark=presets.get("theme") != "light")
    return replace(skin, ascii=True) if SWITCH.get(presets.get("ascii", "").lower()) else skin
