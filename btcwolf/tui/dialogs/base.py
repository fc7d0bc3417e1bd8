"""The frame that every dialog shares, and the simplest of them."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.hints import Hints
from btcwolf.views.table import plain

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Escape, or a click outside it, closes it with no answer."""

    AUTO_FOCUS = "*"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "close", "Close")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical(classes="dialog")
        entitle(self.box, title)

    def contents(self) -> Iterable[Widget]:
        return ()

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.contents()
            yield Hints()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()

    def action_close(self) -> None:
        self.answer(None)

    def answer(self, value: T | None) -> None:
        if self.is_active:  # a second key may already be on its way
            self.dismiss(value)


class Confirm(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree(True)", "Yes"),
        Binding("n", "agree(False)", "No"),
    ]

    def __init__(self, title: str, question: str) -> None:
        super().__init__(title)
        self._question = question

    def contents(self) -> Iterable[Widget]:
        yield Canvas(lambda skin: plain(self._question, skin), classes="words")

    def action_agree(self, agreed: bool) -> None:
        self.answer(agreed)
