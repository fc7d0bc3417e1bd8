"""The line above a chart: its title on the left, and what each mark means on the right."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style

from btcwolf.views.charts.grid import Grid

GAP = 2
LEAST_TITLE = 8


class Key(NamedTuple):
    sample: str
    name: str
    style: Style
    value: str = ""  # under a crosshair


def draw_legend(grid: Grid, title: str, keys: Sequence[Key], row: int = 0) -> int:
    """Write the line if there is room and anything to say. Returns the lines used.

    The title gives way first, then keys from the last one back.
    """
    if grid.height < 3 or not (title or keys):
        return 0
    sizes = [_size(grid, key) + GAP for key in keys]
    while len(sizes) > 1 and sum(sizes) - GAP > grid.width:
        sizes.pop()
    room = grid.width - sum(sizes)
    if room >= min(LEAST_TITLE, grid.measure(title)):
        grid.write(row, 0, title, grid.skin.style("ink", bold=True), room)
    column = max(0, room + GAP)
    for key in keys[: len(sizes)]:
        column = grid.write(row, column, key.sample, key.style)
        if key.name:
            column = grid.write(row, column + 1, key.name, grid.skin.style("muted"))
        if key.value:
            column = grid.write(row, column + 1, key.value, grid.skin.style("ink", bold=True))
        column += GAP
    return 1


def _size(grid: Grid, key: Key) -> int:
    return grid.measure(key.sample) + sum(1 + grid.measure(t) for t in (key.name, key.value) if t)
