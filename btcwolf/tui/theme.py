"""The charts' palette as Textual themes, and the filter for terminals that have only ASCII."""

from rich.segment import Segment
from textual.color import Color
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.theme import Theme

from btcwolf.views.look import Look

ASCII_CLASS, COARSE_CLASS = "-ascii", "-coarse"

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
    ascii, coarse = app.has_class(ASCII_CLASS), app.has_class(COARSE_CLASS)
    return Look(app.current_theme.dark, ascii, not app.no_color, not coarse)


def theme_of(look: Look) -> Theme:
    surface, panel = ("#1c2030", "#272c40") if look.dark else ("#ebedf2", "#dde1ea")
    return Theme(
        name="dark" if look.dark else "light",
        dark=look.dark,
        primary=look.hex("price"),
        secondary=look.hex("forecast"),
        accent=look.hex("price"),
        success=look.hex("good"),
        warning=look.hex("warning"),
        error=look.hex("bad"),
        foreground=look.hex("ink"),
        background=look.hex("paper"),
        surface=look.neutral(surface),
        panel=look.neutral(panel),
        variables={"rule": look.hex("axis"), "muted": look.hex("muted")},
    )
