"""The line in which an asset is added."""

import os

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalGroup

from btcwolf.prices.source import Source
from btcwolf.tui.dialogs.picker import ENDINGS
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Field
from btcwolf.views.skin import Skin
from btcwolf.views.table import plain


class Adding(VerticalGroup):
    def __init__(self, session: Session) -> None:
        super().__init__(id="adding", classes="panel")
        self._session = session
        self.field = Field(placeholder="BTC-USD or prices.csv")

    @property
    def source(self) -> Source | None:
        """With nothing typed, Set-up's, which may have a symbol, a sheet or dates."""
        if typed := self.field.value.strip():
            return Source(data=typed) if _is_file(typed) else Source(ticker=typed.upper())
        source = self._session.prices.source
        return source if source and (source.data or source.ticker) else None

    def compose(self) -> ComposeResult:
        entitle(self, "Add a file or a ticker")
        yield self.field
        yield Canvas(self._draw, lambda: (self.source, self.field.value), classes="words")

    def _draw(self, skin: Skin) -> Text:
        if (source := self.source) is None:
            return plain("A Yahoo symbol, or the path of a price file.", skin, "muted")
        what = f"fetches {source.ticker} from Yahoo" if source.ticker else f"reads {source.data}"
        whose = "" if self.field.value.strip() else ", as chosen in Set-up"
        return plain(f"Enter {what}{whose}.", skin, "muted")


def _is_file(typed: str) -> bool:
    """The name of a file, even a mistyped one, must not be sent to Yahoo."""
    pathlike = typed == "-" or "/" in typed or os.sep in typed or typed.lower().endswith(ENDINGS)
    return pathlike or os.path.isfile(typed)  # noqa: PTH113 (never raises)
