import io
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from textual.app import App
from textual.widgets import Static

from btcwolf.views.charts.cone import Cone
from btcwolf.views.charts.convergence import convergence_chart
from btcwolf.views.charts.dates import seconds
from btcwolf.views.charts.drawing import Band, Dots, Drawing, Level, Line
from btcwolf.views.charts.fan import Mark, fan_chart
from btcwolf.views.charts.heat import heat_map
from btcwolf.views.charts.modes import Mode, ModeStack
from btcwolf.views.charts.pack import PackAxis, pack_chart
from btcwolf.views.charts.timeline import time_chart
from btcwolf.views.skin import Skin
from tests.support import random_walk

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SKINS = [Skin(*flags) for flags in product([True, False], repeat=3)]
MONO = Skin(colour=False)
WALK = random_walk(400)
AXIS = PackAxis("depth", [(0, "1"), (0.5, "10"), (1, "100")])


def segments(chart, width, height=None):
    """What the chart itself yields, before Rich pads or crops it."""
    console = Console(file=io.StringIO())
    options = console.options.update(width=width, height=height)
    return list(Segment.split_lines(chart.__rich_console__(console, options)))


def drawn(chart, width, height=None):
    return ["".join(part.text for part in line) for line in segments(chart, width, height)]


def find(lines, text):
    return [(row, line.index(text)) for row, line in enumerate(lines) if text in line]


def days(count):
    return np.datetime64("2023-01-01") + np.arange(count)


def every_chart(values, skin, text="title"):
    values, times = np.asarray(values, float), days(len(values))
    a, b, c = np.resize(values, 3).tolist()
    lines = [Line(text, values), Line("back", values[::-1], "forecast")]
    band, level = Band(text, values, values[::-1]), Level(text, a)
    axis, pack = PackAxis(text, [(0, text), (0.5, "1"), (1, text)]), np.stack([values] * 2, axis=1)
    rows, table = len(values) % 15, np.resize(values, (2, 3))
    ahead = seconds(days(len(values) + 2)[-2:])
    cone = Cone(ahead, np.array([a, a]), {50: np.array([[a, a], [a, b]]), 95: [[a, b], [a, c]]})
    return [
        time_chart(Drawing(text, times, lines[:1]), skin),
        time_chart(Drawing(text, times, lines, band, level, log=True), skin),
        time_chart(
            Drawing("", times, lines[:1], band, dots=Dots(text, values, values > a, text)), skin
        ),
        convergence_chart(values, values[::-1], skin, title=text),
        pack_chart(np.array([pack, pack]), pack[:3], axis, axis, skin),
        ModeStack(times, [Mode(text, text, values)] * (rows + 1)).chart(skin),
        fan_chart(times, values, cone, skin, marks=[Mark(text, c, "bad")]),
        heat_map([text, "b"], [text, "b", "c"], table, skin, title=text, selected=(0, 0)),
    ]


def check_fit(values, skin, text, width, height):
    for chart in every_chart(values, skin, text):
        lines = drawn(chart, width, height)
        assert [cell_len(line) for line in lines] == [width] * height
        assert not re.search(r"[\x00-\x1f]", "".join(lines))
        assert "".join(lines).isascii() or not skin.ascii


@settings(max_examples=150)
@given(
    st.lists(st.floats() | st.floats(0, 2), max_size=30),
    st.sampled_from(SKINS),
    st.text("ab [/]比特币e\u0301\n\x1b🐺", max_size=30),
    st.integers(1, 120),
    st.integers(1, 45),
)
def test_any_data_fills_any_size_exactly(values, skin, text, width, height):
    check_fit(values, skin, text, width, height)


@pytest.mark.parametrize("values", [[], [5], [0] * 9, [7] * 9, [np.nan] * 9, WALK.close[:22] / 100])
def test_awkward_data_fills_the_smallest_sizes(values):
    for width, height in [*product([1, 2, 5, 9], [1, 2, 3, 5]), (60, 1), (1, 20), (60, 20)]:
        check_fit(values, Skin(), "比特币", width, height)


def test_without_colour_nothing_is_coloured():
    for chart in every_chart(WALK.close[:22] / 100, MONO):
        styles = [part.style for line in segments(chart, 80, 24) for part in line]
        assert not any(style.color or style.bgcolor for style in styles)


def test_only_bands_and_heat_paint_a_background():
    painted = [
        any(part.style.bgcolor for line in segments(chart, 80, 24) for part in line)
        for chart in every_chart(WALK.close[:22] / 100, Skin())
    ]
    assert painted == [False, True, True, False, False, False, True, True]


def test_titles_stay_text_and_the_height_argument_is_the_fallback():
    chart = time_chart(
        Drawing("[/x.csv] 币", WALK.times, [Line("[b]", WALK.close)]), Skin(), height=9
    )
    console = Console(file=io.StringIO(), width=60)
    console.print(chart)
    lines = console.file.getvalue().splitlines()
    assert len(lines) == 9
    assert lines[0].startswith("[/x.csv] 币") and lines[0].endswith("[b]")


async def test_a_chart_fills_a_textual_widget():
    class Host(App):
        CSS = "Static { height: 1fr; }"

        def compose(self):
            yield Static(
                time_chart(Drawing("[/x.csv]", WALK.times, [Line("", WALK.close)]), Skin())
            )

    async with Host().run_test(size=(70, 30)) as pilot:
        widget = pilot.app.query_one(Static)
        assert widget.render_line(0).text.startswith("[/x.csv]")
        assert "2020" in widget.render_line(29).text


def test_threads_draw_what_one_thread_draws():
    chart = time_chart(Drawing("", WALK.times, [Line("close", WALK.close)]), Skin())
    widths = range(40, 72)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda width: drawn(chart, width), widths))
    assert together == [drawn(chart, width) for width in widths]


def test_lines_sit_at_their_labels_and_differ_by_glyph_without_colour():
    lines = [Line("a", np.full(9, 20.0)), Line("b", np.full(9, 10.0))]
    rows = drawn(time_chart(Drawing("", days(9), lines, level=Level("", 0)), MONO), 40, 16)
    by_label = {label.strip(): set(rest) for label, _, rest in (r.partition("┤") for r in rows)}
    assert all("⠁" <= glyph <= "⣿" for glyph in by_label["20"])
    assert by_label["10"] == {"•"}
    assert by_label["0"] == {"╌", " "}


def test_a_replay_keeps_its_axes_and_stops_at_the_iteration():
    best, median = np.linspace(1.02, 0.99, 21), np.linspace(1.1, 1.0, 21)
    early, late = (drawn(convergence_chart(best, median, MONO, upto=n), 60, 16) for n in (5, 20))
    assert [row[:6] for row in early[1:]] == [row[:6] for row in late[1:]]
    assert early[-2:] == late[-2:]
    assert "best 1.0125" in early[0] and "best 0.9900" in late[0]
    assert set("".join(row[25:] for row in early[1:-2])) == {" ", "╌"}


def test_wild_errors_are_arrows_and_do_not_flatten_the_rest():
    median = np.r_[np.inf, 900, np.linspace(1.05, 1.01, 18)]
    rows = drawn(convergence_chart(np.full(20, 0.99), median, Skin()), 60, 16)
    assert rows[1].count("↑") == 2
    assert find(rows, "1.04 ┤")


def test_naive_shows_through_a_tie_and_tiny_errors_get_a_log_axis():
    tie = drawn(convergence_chart(np.ones(9), np.linspace(1.3, 1.1, 9), Skin()), 60, 16)
    assert "╌" in "".join(tie[1:])
    tiny = np.geomspace(1, 1e-6, 9)
    assert find(drawn(convergence_chart(tiny, tiny * 10, Skin()), 60, 20), "0.000001 ┤")


@pytest.mark.parametrize("spot", [(0, 0), (1, 1), (0.5, 0.5), (1, 0)])
@pytest.mark.parametrize("size", [(40, 12), (12, 1), (3, 2)])
def test_leaders_in_one_cell_all_show(spot, size):
    leaders = np.array([spot] * 3, float)
    rows = drawn(pack_chart(leaders[None], leaders, AXIS, AXIS, MONO), *size)
    body = "".join(rows[1:] if size[1] > 2 else rows)
    assert [body.count(glyph) for glyph in "αβδ"] == [1, 1, 1]


def test_a_wolf_stands_at_its_ticks_and_leaves_a_track():
    history = np.array([[[0.0, 1.0]], [[0.5, 0.5]]])
    rows = drawn(pack_chart(history, np.empty((0, 2)), AXIS, AXIS, MONO), 50, 15)
    row, column = find(rows, "●")[-1]
    assert rows[row].startswith(" 10 ┤") and rows[-2][column] == "┬"
    assert find(rows, "100 ┤•")


@pytest.mark.parametrize(("count", "size"), [(7, (78, 17)), (14, (78, 17)), (7, (200, 55))])
def test_every_mode_has_its_label_caption_and_line(count, size):
    labels = [f"Mode {n:02}" for n in range(count)]
    captions = [f"{n:02}.5 days, 12.50%" for n in range(count)]
    chart = ModeStack(WALK.times, list(map(Mode, labels, captions, [WALK.close] * count))).chart(
        Skin()
    )
    rows = drawn(chart, *size)
    assert "2020" in rows[-1]
    assert all(find(rows, caption) for caption in captions)
    tops = [find(rows, label)[0][0] for label in labels]
    for top, end in zip(tops, [*tops[1:], -2], strict=True):
        assert re.search(r"\d ┤", "".join(rows[top:end]))
        assert re.search("[⠁-⣿]", "".join(rows[top:end]))


def test_modes_that_do_not_fit_are_counted():
    chart = ModeStack(WALK.times, [Mode("mode", "", WALK.close)] * 9).chart(Skin())
    rows = drawn(chart, 50, 5)
    assert len(find(rows, "mode")) == 4 and rows[-1].startswith("and 5 more")


def cone_rows(ahead, marks=()):
    closes = np.r_[np.linspace(5, 95, 150), np.full(70, 100.0)]
    widths = np.linspace(0, 1, ahead + 1) ** 0.5
    bounds = {n: (100 - size * widths, 100 + size * widths) for n, size in ((50, 2), (90, 6))}
    cone = Cone(seconds(days(220 + ahead)[219:]), 100 + 0 * widths, bounds)
    return drawn(fan_chart(days(220), closes, cone, MONO, marks=marks), 78, 20)


@pytest.mark.parametrize(("ahead", "share"), [(1, 1 / 8), (30, 1 / 3)])
def test_the_cone_is_as_wide_as_its_days(ahead, share):
    (row,) = (row for row in cone_rows(ahead) if "◆" in row)
    plot = re.search("[┤│](.*) ◆", row)[1]
    assert len(re.findall("[█░]", plot)) == pytest.approx(share * len(plot), abs=1.5)


def test_the_cones_labels_and_marks_stand_at_their_prices():
    rows = cone_rows(7, [Mark("stop", 96.0, "bad"), Mark("far", 1e6, "good")])
    ticks = [(float(row.split()[0]), i) for i, row in enumerate(rows) if "┤" in row]
    line = np.polyfit(*zip(*ticks, strict=True), 1)
    drawn_at = {106: "106.00 90%", 102: "102.00 50%", 100: "◆ 100.00", 94: "94.00 90%", 96: "╌ ╌"}
    for price, text in drawn_at.items():
        assert find(rows, text)[0][0] == pytest.approx(np.polyval(line, price), abs=0.51)
    assert "╌╌ stop 96.00" in rows[0] and "↑↑ far 1,000,000.00" in rows[0]


def test_heat_diverges_around_naive():
    values = np.array([[0.9, 0.999, 1.2], [np.nan, np.inf, 1.0]])
    chart = heat_map(["EMD", "VMD"], ["RGP", "SVR", "kNN"], values, Skin(), selected=(1, 2))
    styles = {part.text: part.style for line in segments(chart, 50) for part in line}
    good, slight, bad = (styles[text].bgcolor.triplet for text in ("0.9000", "0.9990", "1.2000"))
    assert good.green > slight.green > slight.red and bad.red > bad.green
    assert styles["0.9000"].bold and not styles["0.9990"].bold and styles["1.0000"].reverse
    plain = drawn(heat_map(["EMD", "VMD"], ["RGP", "SVR", "kNN"], values, MONO), 50)
    assert [row.split() for row in plain[1:]] == [
        ["RGP", "SVR", "kNN"],
        ["EMD", "0.9000↓", "0.9990↓", "1.2000↑"],
        ["VMD", "···", "failed", "1.0000"],
    ]
