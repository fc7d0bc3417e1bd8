"""The charts' palette as Textual themes, and the filter for terminals that have only ASCII."""

from rich.segment import Segment
from textual.color import Color
from textual.dom import DOMNode
from textual.filter import LineFilter
from textual.theme import Theme

from btcwolf.views.skin import Skin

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


def skin_of(node: DOMNode) -> Skin:
    app = node.app
    ascii, coarse = app.has_class(ASCII_CLASS), app.has_class(COARSE_CLASS)
    return Skin(app.current_theme.dark, ascii, not app.no_color, not coarse)


def theme_of(skin: Skin) -> Theme:
    surface, panel = ("#1c2030", "#272c40") if skin.dark else ("#ebedf2", "#dde1ea")
    return Theme(
        name="dark" if skin.dark else "light",
        dark=skin.dark,
        primary=skin.hex("price"),
        secondary=skin.hex("forecast"),
        accent=skin.hex("price"),
        success=skin.hex("good"),
        warning=skin.hex("warning"),
        error=skin.hex("bad"),
        foreground=skin.hex("ink"),
        background=skin.hex("paper"),
        surface=skin.neutral(surface),
        panel=skin.neutral(panel),
        variables={"rule": skin.hex("axis"), "muted": skin.hex("muted")},
    )
