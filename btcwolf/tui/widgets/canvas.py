"""A widget that draws a Rich renderable, and sends the terminal only the lines that changed."""

from collections.abc import Callable, Iterable, Sequence
from weakref import WeakKeyDictionary

from rich.console import RenderableType
from rich.style import Style
from textual.content import Content
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from btcwolf.tui.theme import skin_of
from btcwolf.views.skin import Skin
from btcwolf.views.table import printable

Draw = Callable[[Skin], RenderableType]


class Canvas(Widget):
    """`inputs` names what a costly drawing depends on, so that it is redone only when they do."""

    ALLOW_SELECT = False

    def __init__(
        self,
        draw: Draw = lambda skin: "",
        inputs: Callable[[], object] = object,
        *,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self._draw, self._inputs = draw, inputs
        self.room = 0  # the width being drawn for; asking for `size` could start a layout
        self._drawn_from: object = None
        self._drawn_for: object = None
        self._lines: list[Strip] = []

    @property
    def text(self) -> str:
        return "\n".join(line.text.rstrip() for line in self._lines)

    @property
    def base(self) -> Style:
        """The widget's colours. Unlike `rich_style`, they are not worked out on each call."""
        return self.visual_style.rich_style

    def paint(self, width: int, height: int | None, skin: Skin) -> list[Strip]:
        console = self.app.console
        options = console.options.update(width=width, height=height, highlight=False, markup=False)
        lines = console.render_lines(self._draw(skin), options, style=self.base)
        return [Strip(line, width) for line in lines]

    def watch_has_focus(self, _: bool) -> None:
        """No style depends on it, so none is worked out again."""

    def redraw(self) -> None:
        inputs = self._inputs()
        if inputs == self._drawn_from:
            return
        self._drawn_from, self._drawn_for = inputs, None
        if not self.size.width:
            self.refresh(layout=self.styles.is_auto_height)
            return
        before, after = self._lines, self._fit(*self.size)
        if len(before) != len(after):
            self.refresh(layout=self.styles.is_auto_height)
        elif regions := list(self.changes(before, after)):
            self.refresh(*regions)

    def changes(self, before: list[Strip], after: list[Strip]) -> Iterable[Region]:
        lines = enumerate(zip(before, after, strict=True))
        return (Region(0, y, self.size.width, 1) for y, (old, new) in lines if old != new)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._fit(width, 0))

    def get_line_filters(self) -> Sequence[LineFilter]:
        """It has no ANSI colours to convert."""
        return [f for f in super().get_line_filters() if not isinstance(f, ANSIToTruecolor)]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._fit(*self.size)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y < len(self._lines):
            return self._lines[y]
        return Strip.blank(self.size.width, self.base)

    def _fit(self, width: int, height: int) -> list[Strip]:
        rows, skin = None if self.styles.is_auto_height else height, skin_of(self)
        wanted = width, rows, skin, self.base, self.has_focus
        if wanted != self._drawn_for:
            self._drawn_for, self.room = wanted, width
            self._lines = self.paint(width, rows, skin) if width and rows != 0 else []
        return self._lines


def entitle(widget: Widget, title: str, subtitle: str | Content = "") -> None:
    """Label a border with text that is never read as markup. Only a change causes a repaint."""
    below = Content(printable(subtitle)) if isinstance(subtitle, str) else subtitle
    labels = Content(printable(title)), below
    if labels != _LABELS.get(widget):
        widget.border_title, widget.border_subtitle = _LABELS[widget] = labels


_LABELS: WeakKeyDictionary[Widget, tuple[Content, Content]] = WeakKeyDictionary()
