"""Every pane at both sizes. `pytest tests/tui --snapshot-update` accepts a change."""

import pytest

from btcwolf.engine.methods import System
from btcwolf.jobs import watchlist
from btcwolf.prices import clock
from btcwolf.store import listing, runs
from btcwolf.tui import session
from btcwolf.tui.app import LABELS, WolfApp
from btcwolf.tui.panes import modes
from btcwolf.tui.panes.watch import board
from tests.tui import fixed
from tests.tui.driving import User

SMALL, LARGE = (80, 24), (200, 60)


@pytest.fixture
def picture(snap_compare, monkeypatch):
    monkeypatch.setattr(session, "load", lambda source, offline: fixed.SERIES)
    monkeypatch.setattr(board, "load", fixed.prices)
    monkeypatch.setattr(watchlist, "saved", lambda: fixed.WATCHED)
    monkeypatch.setattr(clock, "now", lambda: fixed.NOW)
    monkeypatch.setattr(modes, "decompose_series", lambda *_, **__: fixed.modes())
    monkeypatch.setattr(listing, "summaries", fixed.summaries)
    monkeypatch.setattr(runs, "load", lambda run_id: fixed.run())

    def compare(pane, size, *keys, protocol="causal", theme="dark", ascii=False):
        async def arrange(pilot):
            user, panes = User(pilot), pilot.app.panes
            await user.until(lambda: len(panes) > 1)
            user.session.open(fixed.run(protocol))
            panes["hunt"].replay(System.of_keys("emd", "svr"))
            panes["hunt"].playback.seek(3)
            panes["audit"].found = fixed.audit() if pane == "audit" else None
            await user.do(str(list(LABELS).index(pane) + 1), *keys)

        app = WolfApp({"theme": theme, "data": fixed.SERIES.name}, ascii=ascii)
        return snap_compare(app, terminal_size=size, run_before=arrange)

    return compare


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "200x60"])
@pytest.mark.parametrize("pane", LABELS)
def test_pane(picture, pane, size):
    assert picture(pane, size)


def test_a_look_ahead_system_in_the_light_theme(picture):
    assert picture("results", SMALL, "enter", protocol="whole", theme="light")


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "200x60"])
def test_a_system_under_the_crosshair(picture, size):
    assert picture("results", size, "enter", "plus", "comma", "comma", "comma")


def test_modes_under_the_crosshair_in_ascii_without_colour(picture, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert picture("modes", SMALL, "l", "comma", "comma", ascii=True)


def test_a_systems_trading(picture):
    assert picture("results", SMALL, "enter", "p")


@pytest.mark.parametrize(("size", "theme"), [(SMALL, "light"), (LARGE, "dark")], ids=["80", "200"])
def test_a_trade_on_the_cone(picture, size, theme):
    typed = "s", *"-3%", "down", *"5%", "down", *"100k", "enter"
    assert picture("forecast", size, "right", "right", *typed, theme=theme)


def test_ascii_without_colour(picture, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    assert picture("hunt", SMALL, ascii=True)
