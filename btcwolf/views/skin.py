"""The colours and glyphs of everything drawn, for each kind of terminal."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self, TypeAlias

from rich.color import Color, blend_rgb
from rich.console import Console
from rich.style import Style

Role: TypeAlias = Literal[
    "price", "forecast", "naive", "good", "bad", "warning", "muted", "axis",
    "alpha", "beta", "delta", "pack", "ink", "paper",
]  # fmt: skip

# On a dark background, then on a light one. Paper is the background that fading assumes.
PALETTE: dict[Role, tuple[str, str]] = {
    "price": ("#f7a43a", "#b35c00"),
    "forecast": ("#4cc9f0", "#0969b8"),
    "naive": ("#a9b1c3", "#596273"),
    "good": ("#4fd69c", "#0b7a4b"),
    "bad": ("#ff6b7a", "#c4263c"),
    "warning": ("#ffd166", "#8f6400"),
    "muted": ("#8b93a7", "#646c7c"),
    "axis": ("#4d556b", "#a6adba"),
    "alpha": ("#ffd23f", "#a86200"),
    "beta": ("#ff7ac6", "#c01c84"),
    "delta": ("#5ee6a8", "#087a52"),
    "pack": ("#6cb6ff", "#1f63c6"),
    "ink": ("#e6e9f0", "#1b1f2a"),
    "paper": ("#12141c", "#fafafa"),
}
MODE_COLOURS = (
    ("#4cc9f0", "#0969b8"),
    ("#5ee6a8", "#087a52"),
    ("#c3e064", "#5f7500"),
    ("#ff8fa3", "#c4264f"),
    ("#c49bff", "#7a3fd1"),
    ("#7c9cff", "#3a4fd0"),
)
COARSE_TINTS: dict[Role, tuple[str, str]] = {
    "good": ("#005f00", "#afffd7"),
    "bad": ("#5f0000", "#ffd7d7"),
}
# The ground under a pack, from poor to good. It rises out of the paper.
GROUND = (("#2b2356", "#ece6fa"), ("#234277", "#d3e0fa"), ("#14606e", "#b0e6e0"))


@dataclass(frozen=True)
class Glyphs:
    """One character each, except the runs, which have one for each step."""

    alpha: str
    beta: str
    delta: str
    wolf: str
    recent: str
    trail: str
    point: str
    across: str
    dashed: str
    upright: str
    dashed_upright: str
    corner: str
    left_tick: str
    bottom_tick: str
    up: str
    down: str
    right: str
    times: str
    ellipsis: str
    series: str  # a run: tells later lines from the first where colour cannot
    shades: str  # a run, from dense to faint


UNICODE = Glyphs(
    alpha="α", beta="β", delta="δ", wolf="●", recent="•", trail="·", point="◆",
    across="─", dashed="╌", upright="│", dashed_upright="╎",
    corner="└", left_tick="┤", bottom_tick="┬",
    up="↑", down="↓", right="→", times="×", ellipsis="…",
    series="•+×o", shades="█▓▒░",
)  # fmt: skip
ASCII = Glyphs(
    alpha="A", beta="B", delta="D", wolf="o", recent=".", trail=".", point="@",
    across="-", dashed="-", upright="|", dashed_upright="|",
    corner="+", left_tick="+", bottom_tick="+",
    up="^", down="v", right=">", times="x", ellipsis="~",
    series="*o+x", shades="#=:.",
)  # fmt: skip


@dataclass(frozen=True)
class Skin:
    dark: bool = True
    ascii: bool = False
    colour: bool = True
    fine: bool = True  # 24-bit colour; among 256, a faint colour turns garish or vanishes

    @classmethod
    def of(cls, console: Console, dark: bool = True) -> Self:
        """What a console can show, given its encoding, NO_COLOR, and whether it is a pipe."""
        colour = console.color_system is not None and not console.no_color
        return cls(
            dark,
            console.options.ascii_only,
            colour,
            not colour or console.color_system == "truecolor",
        )

    @property
    def plain(self) -> bool:
        """Whether glyphs must do the work of fine, coloured marks."""
        return self.ascii or not self.colour

    @property
    def glyphs(self) -> Glyphs:
        return ASCII if self.ascii else UNICODE

    def hex(self, role: Role) -> str:
        shade = PALETTE[role][not self.dark]
        return self.neutral(shade) if role in ("paper", "ink") else shade

    def neutral(self, shade: str) -> str:
        """A faint colour, or a grey as light where the terminal cannot show it."""
        return shade if self.fine else _grey(shade)

    def style(self, role: Role, bold: bool = False) -> Style:
        return self._style(self.hex(role), None, bold)

    def mode_style(self, mode: int) -> Style:
        """The colour of a mode, counted from 0. The run repeats."""
        return self._style(MODE_COLOURS[mode % len(MODE_COLOURS)][not self.dark], None, False)

    def faded(self, role: Role, strength: float) -> Style:
        """A role's colour, sinking into the background as strength goes from 1 to 0."""
        return self._style(self._fade(role, strength), None, False)

    def tint(self, role: Role, strength: float) -> Style:
        """The same faded colour, as a background."""
        if not self.fine and role in COARSE_TINTS:
            return self._style(None, COARSE_TINTS[role][not self.dark], False)
        return self._style(None, self._fade(role, strength), False)

    def _fade(self, role: Role, strength: float) -> str:
        shade = _blend(self.hex("paper"), self.hex(role), strength)
        return shade if strength >= 0.75 else self.neutral(shade)

    def ground(self, height: float) -> Style:
        """A background, for heights from 0 to 1."""
        if not self.fine:
            return self.tint("pack", 0.4 * height)
        stops = [self.hex("paper"), *(pair[not self.dark] for pair in GROUND)]
        step = min(int(height * len(GROUND)), len(GROUND) - 1)
        return self._style(
            None, _blend(stops[step], stops[step + 1], height * len(GROUND) - step), False
        )

    def _style(self, colour: str | None, background: str | None, bold: bool) -> Style:
        return _style(colour, background, bold) if self.colour else _style(None, None, bold)


@lru_cache(maxsize=1024)
def _style(colour: str | None, background: str | None, bold: bool) -> Style:
    return Style(color=colour, bgcolor=background, bold=bold or None)


@lru_cache(maxsize=1024)
def _blend(start: str, end: str, share: float) -> str:
    return blend_rgb(
        Color.parse(start).get_truecolor(), Color.parse(end).get_truecolor(), share
    ).hex


@lru_cache(maxsize=1024)
def _grey(shade: str) -> str:
    red, green, blue = Color.parse(shade).get_truecolor()
    return "#" + f"{round(0.3 * red + 0.59 * green + 0.11 * blue):02x}" * 3
