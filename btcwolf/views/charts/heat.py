"""A table of errors over naive, shaded green below 1 and red above."""

from collections.abc import Sequence

import numpy as np
from rich.style import Style

from btcwolf.engine.arrays import Floats
from btcwolf.views import numbers
from btcwolf.views.charts.grid import Chart, Grid
from btcwolf.views.charts.legend import Key, draw_legend
from btcwolf.views.skin import Skin

LEAST_REACH = 0.05  # full colour takes at least this gap from naive, so near ties stay pale
STRONGEST = 0.5


def heat_map(
    row_names: Sequence[str],
    column_names: Sequence[str],
    values: Floats,
    skin: Skin,
    *,
    title: str = "",
    selected: tuple[int, int] | None = None,
    benchmark: str = "naive",
) -> Chart:
    """`values` is (rows, columns). NaN is pending and infinity failed. The lowest is in bold."""
    rows, columns = len(row_names), len(column_names)

    def paint(grid: Grid) -> None:
        keys = _keys(skin, f"below {benchmark}")
        top = draw_legend(grid, title, keys) if grid.height > rows + 1 else 0
        if not rows or not columns:
            grid.write(top, 0, "no data", skin.style("muted"))
            return
        left = min(max(map(grid.measure, row_names)) + 1, grid.width // 4)
        across = _cut(left, grid.width, columns, gap_from=7)
        if grid.height - top > 1:
            for name, cells in zip(column_names, across, strict=True):
                _centre(grid, top, cells, name, skin.style("ink", bold=True))
            top += 1
        down = _cut(top, grid.height, rows, gap_from=4)
        for name, lines in zip(row_names, down, strict=True):
            grid.write(_middle(lines), 0, name, skin.style("ink", bold=True), left - 1)
        for (row, column), strength in np.ndenumerate(_strengths(values)):
            value = float(values[row, column])
            lines, cells = down[row], across[column]
            _shade(grid, lines, cells, value, float(strength))
            lowest = bool(np.isfinite(value)) and not (values < value).any()
            style = skin.style("ink", lowest) + Style(reverse=(row, column) == selected or None)
            text = _figure(value, cells.stop - cells.start, skin)
            _centre(grid, _middle(lines), cells, text, style)

    return Chart(paint, skin, rows + 2)


def _keys(skin: Skin, below: str) -> list[Key]:
    if not skin.colour:
        plain = skin.style("ink")
        return [Key(skin.glyphs.down, below, plain), Key(skin.glyphs.up, "above", plain)]
    return [
        Key("  ", below, skin.tint("good", STRONGEST)),
        Key("  ", "above", skin.tint("bad", STRONGEST)),
    ]


def _cut(start: int, end: int, count: int, gap_from: int) -> list[slice]:
    """Equal parts, with a gap between them if they are large enough to spare one."""
    step = (end - start + 1) // count
    gap = step >= gap_from
    if not gap:
        step = max((end - start) // count, 1)
    return [slice(at, at + step - gap) for at in range(start, start + count * step, step)]


def _middle(lines: slice) -> int:
    return int(lines.start + lines.stop - 1) // 2


def _strengths(values: Floats) -> Floats:
    gaps = np.abs(np.log(np.clip(values, 0.25, 4)))
    reach = gaps[np.isfinite(values)].max(initial=LEAST_REACH)
    return np.asarray(np.sqrt(gaps / reach), dtype=np.float64)


def _shade(grid: Grid, lines: slice, cells: slice, value: float, strength: float) -> None:
    skin = grid.skin
    if not np.isfinite(value) or round(value, 4) == 1:
        grid.tint(lines, cells, skin.tint("axis", 0.25))
    else:
        share = 0.1 + (STRONGEST - 0.1) * strength
        grid.tint(lines, cells, skin.tint("good" if value < 1 else "bad", share))


def _figure(value: float, room: int, skin: Skin) -> str:
    """The most digits that fit. Without colour, an arrow gives the side of naive."""
    if np.isnan(value):
        return skin.glyphs.trail * min(3, room)
    if np.isinf(value):
        return "failed"
    side = skin.glyphs.down if value < 1 else skin.glyphs.up
    arrow = "" if skin.colour or round(value, 4) == 1 else side
    forms = [numbers.ratio(value), *(f"{value:.{decimals}f}" for decimals in (4, 3, 2, 1))]
    return next((form + arrow for form in forms if len(form + arrow) <= room), arrow)


def _centre(grid: Grid, row: int, cells: slice, text: str, style: Style) -> None:
    room = cells.stop - cells.start
    column = cells.start + max(0, (room - grid.measure(text)) // 2)
    grid.write(row, column, text, style, room)
