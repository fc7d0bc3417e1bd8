"""The fields of a trade, each with its answer beside it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, Vertical, VerticalGroup

from btcwolf.tui.fields import TRADE
from btcwolf.tui.panes.forecast.figures import Answer
from btcwolf.tui.widgets.canvas import Canvas, entitle
from btcwolf.tui.widgets.options import Field
from btcwolf.tui.widgets.text import pressing
from btcwolf.views.skin import Role, Skin
from btcwolf.views.table import plain

KEYS = {"horizon": "h", "stop": "s", "take_profit": "e", "capital": "c", "risk": "i", "price": "p"}
ROLES: dict[str, Role] = {"stop": "bad", "take_profit": "good", "price": "warning"}  # as drawn


class TradeForm(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("down", "move(1)", "Fields", key_display="↑↓", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__(id="trade", classes="panel")
        self.fields = {name: Field(placeholder=spec.blank) for name, spec in TRADE.items()}
        self.answers: Mapping[str, Answer] = {}

    @property
    def typed(self) -> dict[str, str]:
        return {name: field.value for name, field in self.fields.items()}

    @property
    def editing(self) -> str | None:
        focused = self.screen.focused
        return next((name for name, field in self.fields.items() if field is focused), None)

    def compose(self) -> ComposeResult:
        entitle(self, "Your trade")
        labels, answers = (
            Canvas(partial(self._draw_column, draw), self._state)
            for draw in (self._draw_label, self._draw_answer)
        )
        labels.add_class("label", update=False)
        yield HorizontalGroup(labels, VerticalGroup(*self.fields.values()), answers)
        yield Canvas(self._draw_sentences, self._state, id="sentences")

    def forget_prices(self) -> None:
        """Another asset has other prices. Percentages and sums of money still hold."""
        for field in (self.fields[name] for name in ROLES):
            if not field.value.strip().endswith("%"):
                field.value = ""

    def remark(self, skin: Skin) -> Text | None:
        """A mistake, or else the whole answer to the field in use."""
        name, answers = self.editing, self.answers
        wrong = [field for field, answer in answers.items() if answer.wrong]
        if wrong and (name is None or name in wrong or name not in answers):
            return plain(answers[name if name in wrong else wrong[0]].sentence, skin, "bad")
        if name is None:
            return None
        if name in answers and answers[name].sentence:
            return plain(answers[name].sentence, skin)
        return plain(f"{TRADE[name].label}: ", skin, "muted") + plain(TRADE[name].meaning, skin)

    def action_move(self, by: int) -> None:
        names = list(self.fields)
        at = names.index(self.editing or names[0]) + by
        self.screen.set_focus(self.fields[names[at % len(names)]])

    def _state(self) -> object:
        return self.answers, self.editing

    def _draw_column(self, draw: Callable[[str, Skin], Text], skin: Skin) -> Text:
        lines = (draw(name, skin) for name in self.fields)
        return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)

    def _draw_label(self, name: str, skin: Skin) -> Text:
        key, editing = KEYS[name], self.editing
        style = skin.style("ink", bold=True) if editing == name else skin.style("muted")
        return Text.assemble(
            (" " if editing else key, skin.style("price", bold=True) + pressing(key)),
            (f" {TRADE[name].label}", style + pressing(key)),
        )

    def _draw_answer(self, name: str, skin: Skin) -> Text:
        if (answer := self.answers.get(name)) is None:
            return Text()
        role = "bad" if answer.wrong else ROLES.get(name, "ink")
        return plain(answer.brief, skin, role, bold=not answer.wrong)

    def _draw_sentences(self, skin: Skin) -> RenderableType:
        found = (self.answers[name] for name in ("capital", "price") if name in self.answers)
        sentences = dict.fromkeys(each.sentence for each in found if not each.wrong)
        if not sentences:
            return plain("What you type is drawn on the cone, and answered here.", skin, "muted")
        return Group(*(plain(sentence, skin) for sentence in sentences))
