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


def draw_legend(grid: Grid, title: str, keys: Sequence[Key]) -> int:
    """Write the top line if there is room and anything to say. Returns the lines used.

    The title gives way first, then keys from the last one back.
    """
    if grid.height < 3 or not (title or keys):
        return 0
    sizes = [grid.measure(key.sample) + 1 + grid.measure(key.name) + GAP for key in keys]
    while len(sizes) > 1 and sum(sizes) - GAP > grid.width:
        sizes.pop()
    room = grid.width - sum(sizes)
    if room >= min(LEAST_TITLE, grid.measure(title)):
        grid.write(0, 0, title, grid.skin.style("ink", bold=True), room)
    column = max(0, room + GAP)
    for key in keys[: len(sizes)]:
        column = grid.write(0, column, key.sample, key.style) + 1
        column = grid.write(0, column, key.name, grid.skin.style("muted")) + GAP
    return 1
