"""The Watch pane, on files and on Yahoo's replayed replies."""

import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

from btcwolf.cli.app import app
from btcwolf.engine.backtest import targets
from btcwolf.jobs import watchlist
from btcwolf.prices.source import Source
from btcwolf.tui.app import WolfApp
from btcwolf.tui.panes.watch import board, pane
from tests.support import random_walk, write_csv
from tests.tui.driving import User, opened
from tests.yahoo_replay import OFFLINE, chart, replay, ticker

COIN = random_walk(300, seed=3)  # its last day is 2019-10-27


@pytest.fixture
def files():
    steps = {"mid.csv": 0.02, "[b]wild.csv": 0.09, "calm.csv": 0.004}
    for name, step in steps.items():
        write_csv(Path(name), random_walk(260, step=step))
    watchlist.save([Source(data=name) for name in ("gone.csv", *steps)])


@pytest.fixture
def yahoo(monkeypatch):
    """A saved ticker, whose cached prices lack three days."""
    yahoo = replay(monkeypatch, {"COIN": chart(COIN[:-3])}, "2019-10-25T06:00")
    ticker("COIN")
    watchlist.save([Source(ticker="COIN")])
    yahoo.set_clock("2019-10-28T06:00")
    yahoo.replies["COIN"], yahoo.urls[:] = chart(COIN), []
    return yahoo


def names(user):
    return [asset.name for asset in user.app.pane.rows.assets]


def line_of(text, name):
    return next(line for line in text.splitlines() if name in line)


async def test_it_opens_on_the_rows_of_the_command_and_sorts_them(files):
    printed = CliRunner().invoke(app, ["watch"]).stdout
    async with opened() as user:
        ours, theirs = (line_of(text, "calm.csv").split() for text in (user.screen, printed))
        assert ours[2:5] + ours[-5:-1] == theirs[1:4] + theirs[-4:]
        assert "gone.csv does not exist" in line_of(user.screen, "│▶")
        await user.click("VaR 99")
        assert names(user) == ["[b]wild.csv", "mid.csv", "calm.csv", "gone.csv"]
        await user.do("v")
        assert names(user) == ["calm.csv", "mid.csv", "[b]wild.csv", "gone.csv"]
        assert "gone.csv" in line_of(user.screen, "│▶")
        assert "[b]wild.csv" in user.screen
    async with opened({"data": "mid.csv"}) as user:
        assert user.app.current == "setup"


async def test_other_panes_follow_the_asset_and_nothing_is_worked_out_twice(files, monkeypatch):
    fits, fit = [], targets.expected_variance

    def counted(variance, bars, coming, scale, horizon):
        fits.append((bars.close[-1], horizon))
        return fit(variance, bars, coming, scale, horizon)

    monkeypatch.setattr(targets, "expected_variance", counted)
    async with opened(size=(200, 60)) as user:
        for name in ("mid.csv", "[b]wild.csv"):
            await user.do("8", "down")
            await user.do("enter", "right")
            assert user.app.pane.figures.risk.series.name == name
        for digit in "5316":
            await user.do(digit)
            assert "[b]wild.csv" in user.lines[1]
            assert "mid.csv" not in user.screen
        assert user.app.query_one("#data").value == str(Path("[b]wild.csv").absolute())
    assert len(fits) == len(set(fits)) > 6


async def test_adding_and_removing(monkeypatch):
    yahoo = replay(monkeypatch, {"COIN": chart(COIN)}, "2019-10-28T06:00")
    write_csv(Path("mine"), random_walk(260))
    async with opened() as user:
        await user.do("8", "a")
        assert "Add a file or a ticker" not in user.screen.replace("─ Add", "")
        await user.burst(*"coin", "enter", "a", *"mine", "enter", "a", *"typo.csv", "enter")
        assert "Not added." in line_of(user.screen, "│▶typo.csv")
        assert set(yahoo.requests) == {"COIN"}
        await user.do("a", *"NOSUCH", "enter")
        assert "Not added." in line_of(user.screen, "│▶NOSUCH")
        assert {*watchlist.by_name(watchlist.saved())} == {"COIN", "mine"}
        await user.do("d")
        await user.do("s", "home")
        await user.do("d", "n")
        assert len(watchlist.saved()) == 2
        await user.do("d", "y")
        assert names(user) == ["mine"]
    assert watchlist.saved() == [Source(data=str(Path("mine").absolute()))]


async def test_a_ticker_comes_from_the_cache_until_it_is_asked_for(yahoo):
    async with opened() as user:
        assert "!3d" in line_of(user.screen, "▶COIN")
        await user.do("enter")
        await user.sees("the last close is 3d old")
        await user.do(*"318")
        assert yahoo.urls == []
        await user.do("g")
        assert " 6h" in line_of(user.screen, "▶COIN")
        await user.do("5")
        await user.sees("Next day, 2019-10-28")


async def test_the_timer_fetches_until_it_is_switched_off(yahoo, monkeypatch):
    monkeypatch.setattr(pane, "TIMER_MINUTES", 0.002)
    yahoo.replies["COIN"] = OFFLINE
    async with opened() as user:
        await user.press("w")
        await user.until(lambda: user.app.pane.rows.selected.problem or yahoo.urls)
        assert user.app.pane.rows.selected.watched
        yahoo.replies["COIN"] = chart(COIN)
        await user.sees(" 6h")
        await user.do("w")
        yahoo.set_clock("2019-11-05T06:00")
        yahoo.urls.clear()
        await user.pilot.pause(0.3)
        assert yahoo.urls == []


async def test_rows_fill_one_by_one_and_early_keys_are_kept(files, monkeypatch):
    release, load = threading.Event(), board.load

    def slow(source, offline):
        if source.data.endswith("calm.csv"):
            release.wait(60)
        return load(source, offline=offline)

    monkeypatch.setattr(board, "load", slow)
    async with WolfApp().run_test() as pilot:
        user = User(pilot)
        await user.press("s", "v")
        await user.sees("↓Asset")
        await user.until(lambda: "%" in line_of(user.screen, " [b]wild.csv"))
        assert "Reading…" in line_of(user.screen, "calm.csv")
        release.set()
        await user.until(lambda: "%" in line_of(user.screen, "calm.csv"))


async def test_a_damaged_list_is_explained_and_left_alone():
    watchlist.save([])
    watchlist.list_path().write_text("{oops")
    write_csv(Path("a.csv"), random_walk(260))
    async with opened() as user:
        await user.sees("No watchlist")
        await user.do("a", *"a.csv", "enter")
        await user.sees("Not added. The watchlist")
    assert watchlist.list_path().read_text() == "{oops"
