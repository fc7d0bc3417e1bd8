"""The form: a view of the session's choices, with each mistake under its field."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Label

from btcwolf.tui.choices import DEFAULTS, KINDS, RUN_DEFAULTS, SOURCE_FIELDS, listed, members
from btcwolf.tui.fields import FOLDED, MANY, OPTIONS, SECTIONS, SPECS
from btcwolf.tui.session import Session
from btcwolf.tui.widgets.canvas import Canvas
from btcwolf.tui.widgets.options import Field, Options
from btcwolf.tui.widgets.text import pressing, solid
from btcwolf.views.results import LOOK_AHEAD
from btcwolf.views.skin import Skin
from btcwolf.views.table import printable


class More(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "app.press_key('m')", show=False)
    ]


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "leave", "Done"),
    ]

    class Left(Message):
        """The user has finished with a field."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.controls = {name: self._control(name) for name in SPECS}
        self._labels = {name: Label(spec.label, classes="name") for name, spec in SPECS.items()}
        self._rows: dict[tuple[str, ...], Widget] = {}
        self.unfolded = False
        self.more = More(self._draw_more, lambda: self.unfolded, classes="words")
        self._complaints: dict[str, Label] = {}
        self._mistakes: dict[str, str] = {}

    def compose(self) -> ComposeResult:
        for title, rows in SECTIONS.items():
            with VerticalGroup(classes="panel section") as section:
                section.border_title = title
                for names in rows:
                    row = self._rows[names] = HorizontalGroup(*self._cells(names), classes="row")
                    yield row
                if title == "Study":
                    yield self.more

    def update(self, mistakes: dict[str, str]) -> None:
        choices = self._session.choices
        for name, control in self.controls.items():
            if isinstance(control, Options):
                control.select(*members(choices[name], name) if name in MANY else [choices[name]])
            elif control.value != choices[name] and not control.has_focus:  # chosen in Watch
                self._write(control, choices[name])
        for names, row in self._rows.items():
            row.display = self._in_sight(names, mistakes)
        self.more.redraw()
        for widget in (self.controls["symbol"], self._labels["symbol"]):
            widget.display = choices["kind"] == "file"
        for name in {*mistakes, *self._mistakes}:
            if mistakes.get(name) != self._mistakes.get(name):
                self._complain(name, mistakes.get(name, ""))
        self._mistakes = mistakes

    def fill(self, choices: dict[str, str]) -> None:
        """Change choices as if they had been typed."""
        for name, text in choices.items():
            if isinstance(control := self.controls[name], Field):
                self._write(control, text)
        self._session.choose(choices)

    def fold(self, unfolded: bool) -> None:
        self.unfolded = unfolded
        self.update(self._mistakes)

    def next_below(self, here: Widget | None, by: int, last: Widget) -> Widget:
        """The control a row down or, with -1, up; in the same column where there is one."""
        shown = (names for names, row in self._rows.items() if row.display)
        rows: list[list[Widget]] = [[self.controls[name] for name in names] for names in shown]
        rows = [[each for each in row if each.display] for row in rows] + [[self.more], [last]]
        at = next((place for place, row in enumerate(rows) if here in row), -1)
        column = rows[at].index(here) if here and here in rows[at] else 0
        return rows[(at + by) % len(rows)][: column + 1][-1]

    def action_leave(self) -> None:
        self.post_message(self.Left())

    @on(Options.Picked)
    def _picked(self, event: Options.Picked) -> None:
        name = str(event.options.id)
        self._session.choose(
            {name: listed(event.values, name) if name in MANY else event.values[0]}
        )
        if name == "kind":
            self._session.read(asked=False)

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        if self._session.choices[str(event.input.id)] != event.value:
            self._session.choose({str(event.input.id): event.value})

    @on(Input.Blurred)
    def _left(self, event: Input.Blurred) -> None:
        if event.input.id in SOURCE_FIELDS:
            self._session.read(asked=False)

    @on(Input.Submitted)
    def _entered(self, event: Input.Submitted) -> None:
        if event.input.id in SOURCE_FIELDS:
            self._session.read(asked=True)
        self.action_leave()

    def _complain(self, name: str, words: str) -> None:
        if name not in self._complaints:
            row = next(row for names, row in self._rows.items() if name in names)
            self._complaints[name] = Label(classes="mistake", markup=False)
            self.mount(self._complaints[name], after=row)
        self._complaints[name].update(printable(words))
        self._complaints[name].display = bool(words)
        self._labels[name].set_class(bool(words), "-wrong")

    def _write(self, field: Field, text: str) -> None:
        with field.prevent(Input.Changed):
            field.value, field.cursor_position = text, len(text)

    def _in_sight(self, names: tuple[str, ...], mistakes: dict[str, str]) -> bool:
        """A folded row shows itself while it is in use, wrong, or not at its default."""
        choices = self._session.choices
        if names[0] in SOURCE_FIELDS and names[0] not in KINDS[choices["kind"]]:
            return False
        return (
            self.unfolded
            or names not in FOLDED
            or (names == ("space",) and bool(choices["my_model"]))
            or any(choices[n] != DEFAULTS[n] or n in mistakes for n in names)
            or any(self.controls[n] is self.screen.focused for n in names)
        )

    def _draw_more(self, skin: Skin) -> Text:
        words = " Fewer fields" if self.unfolded else " More: own methods, per mode, the pack…"
        key = skin.style("price", bold=True)
        rest = solid(skin, "price") if self.more.has_focus else skin.style("muted")
        return Text.assemble(
            ("m", key + pressing("m")), (words, rest + pressing("m")), no_wrap=True
        )

    def _control(self, name: str) -> Options | Field:
        if name in OPTIONS:
            usual = members("all", name) if name in MANY else ()
            first = RUN_DEFAULTS[name] if usual else None
            return Options(OPTIONS[name], usual=usual, first=first, risky=[*LOOK_AHEAD], id=name)
        return Field(self._session.choices[name], SPECS[name].blank or RUN_DEFAULTS[name], id=name)

    def _cells(self, names: tuple[str, ...]) -> Iterator[Widget]:
        for place, name in enumerate(names):
            yield self._labels[name].set_class(place > 0, "-second", update=False)
            yield self.controls[name]
        if names == ("data",):
            yield Canvas(_browse, lambda: 0, id="browse")


def _browse(skin: Skin) -> Text:
    return Text.assemble((" browse", skin.style("price", bold=True) + pressing("o")))
