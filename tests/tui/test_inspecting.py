"""Zoom, pan and the crosshair, in Modes and in the detail view."""

import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from btcwolf.tui.panes import modes
from btcwolf.tui.zoom import Zoom
from tests.support import cycles
from tests.tui import fixed
from tests.tui.driving import opened


def date(time):
    return f"{time.astype('datetime64[D]').item():%d %b %Y}".lstrip("0")


async def mouse(user, kind, x, button=0):
    user.app.post_message(kind(None, x, 8, 0, 0, button, False, False, False, x, 8))
    await user.pilot.pause()


@given(st.integers(1, 5000), st.lists(st.tuples(st.floats(0.1, 9), st.floats(0, 1)), max_size=6))
def test_zooming_keeps_its_bar_in_sight_and_stays_within_the_series(total, moves):
    zoom = Zoom.of(total)
    for factor, share in moves:
        about = zoom.start + round(share * (zoom.count - 1))
        zoom = zoom.scaled(factor, about)
        assert 0 <= zoom.start <= about <= zoom.last < total
        assert zoom.count >= min(total, 16)


async def test_the_crosshair_reads_a_systems_own_numbers():
    run, close, times = fixed.run(), fixed.SERIES.bars.close, fixed.SERIES.bars.times
    async with opened() as user:
        user.session.open(run)
        await user.do("4", "enter", "home", "right_square_bracket")
        for system in run.ranking[:2]:
            low, high = (
                100 * (end[1] / close[run.test] - 1) for end in run.results[system].forecasts.band
            )
            assert f"{low:.2f} to {high:.2f}" in user.screen
            assert date(times[run.test + 1]) in user.screen
            await user.do("down")
        await user.do("up", "plus", "plus", "end", "p")
        scores = run.board.scores[run.ranking[1]]
        assert f"long or flat {100 + scores.strategy_return:.2f}" in user.screen
        assert date(times[-1]) in user.screen and user.app.screen.chart.zoom.count == 31
        await user.do("l", "v")
        assert "Equity, from 100 (log)" in user.screen and "Drawdown, %" not in user.screen
        await user.do("question_mark")
        await user.sees("Keys in the detail view")


async def test_the_mouse_points_zooms_and_drags(small):
    bars = cycles(260)
    async with opened(small) as user:
        await user.do("3")
        chart, plain = user.app.pane.chart, user.screen
        await mouse(user, events.MouseMove, 50)
        bar = chart.bar
        assert {line.index("◆") for line in user.lines if "◆" in line} == {50}
        assert date(bars.times[bar]) in user.screen and f"{bars.close[bar]:.2f}" in user.lines[4]
        await user.do("i")
        assert user.screen == plain

        await mouse(user, events.MouseScrollUp, 50)
        await mouse(user, events.MouseMove, 50)
        assert chart.zoom.count == 162 and chart.bar == pytest.approx(bar, abs=1)
        await mouse(user, events.MouseDown, 50, button=1)
        await mouse(user, events.MouseMove, 55, button=1)
        assert {line.index("◆") for line in user.lines if "◆" in line} == {55}

        await user.do("end", "left_square_bracket", "k")  # knowable modes begin later
        assert date(bars.times[-2]) in user.screen


async def test_a_slow_decomposition_says_so_and_is_not_started_for_every_key(small, monkeypatch):
    allowed, started, decompose = threading.Event(), [], modes.decompose_series

    def slow(series, decomp, settings, **more):
        started.append((decomp.name, settings.modes))
        allowed.wait(30 * (decomp.name == "ceemdan"))
        return decompose(series, modes.DECOMPOSITIONS["modwt"], settings, **more)

    monkeypatch.setattr(modes, "decompose_series", slow)
    async with opened(small) as user:
        await user.do("3")
        await user.press("d")
        await user.until(lambda: len(started) == 2)
        await user.press("up", "up", "up", "end")
        await user.sees("Working on CEEMDAN of 260 bars… The chart is still VMD.")
        await user.sees(date(cycles(260).times[-1]))
        allowed.set()
        await user.sees("mode 6")
        await user.do("down", "down", "down")
        await user.sees("CEEMDAN with hindsight")
    assert started[:3] == [("vmd", 3), ("ceemdan", 3), ("ceemdan", 6)]


async def test_modes_offers_the_users_own_decomposition_on_one_line(small):
    Path("own.py").write_text("def halves_of_it(x, modes):\n    return [x / 2, x / 2]\n")
    async with opened(small | {"decomp": "vmd,own.py:halves_of_it"}) as user:
        await user.do("3")
        await user.click("→")
        assert "own.halves_of_it" in user.lines[2] and user.lines[3].startswith("╭")
        assert user.screen.count("50.00%") == 2  # of the energy
        await user.do("d")
        await user.sees("MODWT with hindsight")
