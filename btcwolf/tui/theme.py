"""The charts' palette as Textual themes, and the filter for terminals that have only ASCII."""

from rich.segment import Segment
from textual.color import Color
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.theme import Theme

from btcwolf.views.look import Look

ASCII_CLASS = "-ascii"

_LIKENESSES = {
    "+": "╋╭╮╰╯┌┐└┘├┤┏┓┗┛",
    "-": "─╌○□▔▁▂▃",
    "|": "┊│▏▎▍▕▌▐▊",
    "#": "█▉▄▅▆▇▀┃",
    "=": "━",
    "*": "●■◆•",
    "<": "←◀",
    ">": "→▶",
    "^": "↑▲",
    "v": "↓▼",
    ".": "·",
    "~": "…",
    "A": "α",
    "B": "β",
    "D": "δ",
}
_TO_ASCII = str.maketrans(
    {glyph: plain for plain, glyphs in _LIKENESSES.items() for glyph in glyphs}
)


class AsciiOnly(LineFilter):
    """Replaces borders, bars and marks, cell for cell. Charts have ASCII forms of their own."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(_TO_ASCII), style) for text, style, _ in segments]


def look_of(node: DOMNode) -> Look:
    app = node.app
    return Look(app.current_theme.dark, app.has_class(ASCII_CLASS), not app.no_color)


def _theme(name: str, surface: str, panel: str) -> Theme:
    look = Look(dark=name == "dark")
    return Theme(
        name=name,
        dark=look.dark,
        primary=look.hex("price"),
        secondary=look.hex("forecast"),
        accent=look.hex("price"),
        success=look.hex("good"),
        warning=look.hex("warning"),
        error=look.hex("bad"),
        foreground=look.hex("ink"),
        background=look.hex("paper"),
        surface=surface,
        panel=panel,
        variables={"rule": look.hex("axis"), "muted": look.hex("muted")},
    )


THEMES = (_theme("dark", "#1c2030", "#272c40"), _theme("light", "#ebedf2", "#dde1ea"))
