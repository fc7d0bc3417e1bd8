"""A rectangle of styled cells, and the renderable that paints one at the size it is given."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.segment import Segment
from rich.style import Style

from btcwolf.engine.arrays import Ints
from btcwolf.views.skin import Skin

Index: TypeAlias = int | slice | Ints

_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029], " ")


class Grid:
    """Cells are addressed by row, then column, from the top left."""

    def __init__(self, width: int, height: int, skin: Skin) -> None:
        self.width, self.height, self.skin = width, height, skin
        self.cells = np.empty((height, width), dtype=object)
        self.cells.fill(" ")
        self._inks = np.zeros((height, width), dtype=np.int32)
        self._tints = np.zeros((height, width), dtype=np.int32)
        self._styles = {Style.null(): 0}

    def copied(self) -> "Grid":
        """To draw over. Styles keep their numbers, so that copies can be compared."""
        twin = copy(self)
        twin.cells, twin._inks, twin._tints = (
            self.cells.copy(),
            self._inks.copy(),
            self._tints.copy(),
        )
        return twin

    def differences(self, twin: "Grid") -> Iterator[tuple[int, int, int]]:
        """The row, first column and length of each run of cells that differ from a copy's."""
        differs = (
            (self.cells != twin.cells) | (self._inks != twin._inks) | (self._tints != twin._tints)
        )
        edges = np.argwhere(np.diff(differs, prepend=False, append=False)).tolist()
        for (row, start), (_, end) in zip(edges[::2], edges[1::2], strict=True):
            yield row, start, end - start

    def clear(self, row: int, columns: int | None = None) -> None:
        self.put(row, slice(columns), " ", Style.null())

    def put(self, rows: Index, columns: Index, glyphs: str | list[str], style: Style) -> None:
        """Set cells to one glyph, or each to its own. Their background stays."""
        self.cells[rows, columns] = glyphs
        self.ink(rows, columns, style)

    def ink(self, rows: Index, columns: Index, style: Style) -> None:
        self._inks[rows, columns] = self._number(style)

    def tint(self, rows: Index, columns: Index, style: Style) -> None:
        self._tints[rows, columns] = self._number(style)

    def write(self, row: int, column: int, text: str, style: Style, room: int | None = None) -> int:
        """Write text as it is, cut short to fit, and return the column after it."""
        if not (0 <= row < self.height and 0 <= column < self.width):
            return column
        left = self.width - column
        text = self._fitted(text, left if room is None else min(room, left))
        size = cell_len(text)
        if size:
            # Wide and combining characters do not map to cells: the first cell holds them all.
            glyphs = list(text) if text.isascii() else [text] + [""] * (size - 1)
            self.put(row, slice(column, column + size), glyphs, style)
        return column + size

    def measure(self, text: str) -> int:
        """The cells that text takes when written."""
        return cell_len(self._printable(text))

    def segments(self) -> Iterator[Segment]:
        """One segment for each run of cells in the same style."""
        styles = list(self._styles)
        keys = self._tints * len(styles) + self._inks
        starts = np.ones(keys.shape, dtype=bool)
        starts[:, 1:] = keys[:, 1:] != keys[:, :-1]
        run_keys = keys[starts].tolist()
        merged = {k: styles[k // len(styles)] + styles[k % len(styles)] for k in set(run_keys)}
        cells = self.cells.ravel().tolist()
        edges = [*np.flatnonzero(starts).tolist(), len(cells)]
        for key, start, end in zip(run_keys, edges, edges[1:], strict=False):
            yield Segment("".join(cells[start:end]), merged[key])
            if end % self.width == 0:
                yield Segment.line()

    def _number(self, style: Style) -> int:
        return self._styles.setdefault(style, len(self._styles))

    def _printable(self, text: str) -> str:
        text = text.translate(_CONTROLS).strip("\u200d\ufe0f")  # these would fuse with a neighbour
        return text.encode("ascii", "replace").decode() if self.skin.ascii else text

    def _fitted(self, text: str, room: int) -> str:
        text = self._printable(text)
        if cell_len(text) <= room:
            return text
        return set_cell_size(text, room - 1) + self.skin.glyphs.ellipsis if room > 0 else ""


@dataclass(frozen=True)
class Chart:
    """Fills the width on offer, and the height too if one is set; otherwise has its own."""

    paint: Callable[[Grid], object]
    skin: Skin
    height: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        height = self.height if options.height is None else options.height
        if options.max_width > 0 and height > 0:
            grid = Grid(options.max_width, height, self.skin)
            with np.errstate(all="ignore"):  # NaN and infinity are ordinary input here
                self.paint(grid)
            yield from grid.segments()

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, options.max_width)
