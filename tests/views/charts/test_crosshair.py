import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from btcwolf.views.charts.crosshair import draw_crosshair
from btcwolf.views.charts.dates import bar_date
from btcwolf.views.charts.drawing import Band, Dots, Drawing, Line
from btcwolf.views.charts.grid import Grid
from btcwolf.views.charts.modes import Mode, ModeStack
from btcwolf.views.charts.timeline import Timeline
from tests.views.charts.test_charts import MONO, SKINS, days, find


def inspected(stack, bar, size, skin=MONO, log=False):
    grid = Grid(*size, skin)
    with np.errstate(all="ignore"):
        draw_crosshair(stack, stack.paint(grid, slice(None), log), bar)
    return "".join(part.text for part in grid.segments()).split("\n")[:-1]


@settings(max_examples=80)
@given(
    st.lists(st.floats() | st.floats(-2, 2), min_size=1, max_size=20),
    st.sampled_from(SKINS),
    st.tuples(st.integers(1, 100), st.integers(1, 45)),
    st.booleans(),
)
def test_any_data_can_be_read_at_any_size(values, skin, size, log):
    values, times = np.array(values), days(len(values))
    dots, band = Dots("币", values, values > 0, "x"), Band("b", values, values)
    drawing = Drawing("比特币", times, [Line("a", values)], band, dots=dots)
    later = drawing.during(times[1:])
    for stack in (Timeline([drawing, later]), ModeStack(times, [Mode("币", "c", values)] * 4)):
        lines = inspected(stack, 0, size, skin, log)
        assert [cell_len(line) for line in lines] == [size[0]] * size[1]
        assert "".join(lines).isascii() or not skin.ascii


def test_each_drawing_is_read_and_marked_at_the_same_date():
    rising = Drawing("Up", days(41), [Line("a", np.arange(41.0))])
    earlier = Drawing("Down", days(46) - np.timedelta64(5, "D"), [Line("b", -np.arange(46.0))])
    rows = inspected(Timeline([rising, earlier]), 20, (70, 30))
    assert rows[0].endswith("a 20.00") and rows[find(rows, "Down")[0][0]].endswith("b -25.00")
    (upper, column), (_, below) = find(rows, "◆")
    assert rows[upper].split()[0] == "20"
    assert column == below == rows[-1].index("21 Jan 2023") + 5


@pytest.mark.parametrize(
    ("step", "expected"),
    [("D", "2 Jan 2023"), ("h", "2 Jan 2023 00:00"), ("s", "2 Jan 2023 00:00:00")],
)
def test_the_date_is_as_fine_as_the_bars(step, expected):
    times = np.datetime64("2023-01-02") + np.arange(-3, 3) * np.timedelta64(1, step)
    assert bar_date(times, 3) == expected
