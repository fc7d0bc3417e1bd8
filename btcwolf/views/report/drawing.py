"""What all figures share: their style, their file formats, and users' names kept as text."""

import io
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import matplotlib as mpl
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from btcwolf.views.report.escaping import spelled_out

STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.xmargin": 0,
    "lines.linewidth": 1,
    "legend.frameon": False,
    "date.converter": "concise",
    "figure.constrained_layout.use": True,
    "svg.hashsalt": "btcwolf",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "text.usetex": False,  # whatever the user's matplotlibrc says
}


@dataclass(frozen=True)
class Picture:
    """Drawn only when its file is asked for. No date goes in, so a repeat gives the same bytes."""

    caption: str
    draw: Callable[[], Figure]

    def svg(self) -> bytes:
        return self._saved("svg", "Date")

    def pdf(self) -> bytes:
        return self._saved("pdf", "CreationDate")

    def _saved(self, format: str, date: str) -> bytes:
        buffer = io.BytesIO()
        with mpl.rc_context(STYLE):  # type: ignore[arg-type]
            self.draw().savefig(buffer, format=format, dpi=200, metadata={date: None})
        return buffer.getvalue()


def name_ticks(axis: Axis, names: Sequence[str], width: int) -> int:
    """Names are never read as mathematics. Returns how many lines the longest takes."""
    glyphs = get_font(findfont(FontProperties())).get_charmap()
    drawable = (spelled_out(name, lambda character: ord(character) in glyphs) for name in names)
    wrapped = [textwrap.wrap(name, width) for name in drawable]
    axis.set_ticks(range(len(names)), ["\n".join(lines) for lines in wrapped], parse_math=False)
    return max(map(len, wrapped))
