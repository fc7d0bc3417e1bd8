"""Whole journeys through the app, on the real engine."""

import csv
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from btcwolf.cli.app import app
from btcwolf.engine.methods import System
from btcwolf.store import listing
from tests.support import cycles, random_walk, write_csv
from tests.tui.driving import opened
from tests.yahoo_replay import OFFLINE, chart, ending_yesterday, replay

BASELINES = "drift", "ar", "seasonal"
ENDLESS = {"wolves": "200", "iterations": "500"}


def column(user, header):
    table = user.app.pane.sheet.table
    at = [each.header.strip("↑↓") for each in table.columns].index(header)
    return [row.cells[at] for row in table.rows if " + " in row.cells[0]]


async def test_a_run_gives_the_numbers_of_the_command_that_it_shows(small, tmp_path, monkeypatch):
    async with opened(small) as user:
        await user.do("c")
        command = shlex.split(user.app.clipboard)
        await user.do("r")
        await user.sees("Done: 4 systems")
        ours = {system: s.rmse for system, s in user.session.run.board.scores.items()}
    monkeypatch.setenv("BTCWOLF_HOME", str(tmp_path / "elsewhere"))
    printed = subprocess.check_output([sys.executable, "-m", *command, "--format", "json"])
    theirs = {
        System.of_keys(s["decomp"], s["model"]): s["rmse"] for s in json.loads(printed)["systems"]
    }
    assert len(ours) == 4
    assert ours == theirs


async def test_cancel_restart_reuse_and_fresh(small):
    async with opened(small | ENDLESS) as user:
        await user.press("r")
        await user.sees("(α)")
        await user.do("x")
        await user.sees("Stopped at")
        await user.press("1")
        await user.enter("wolves", "4")
        await user.enter("iterations", "3")
        await user.do("r")
        await user.sees("Done: 4 systems in")
        await user.do("r")
        await user.sees("4 reused")
        await user.do("R")
        await user.sees("Done: 4 systems in")
    assert [summary.status for summary in listing.summaries()] == ["done", "unfinished"]


async def test_replay_pause_step_and_axes(small):
    async with opened(small) as user:
        await user.do("r")
        await user.click("MODWT + kNN")
        playback = user.app.pane.playback
        assert playback.system == System.of_keys("modwt", "knn")
        await user.until(lambda: not playback.playing)
        await user.sees("move 3 of 3")
        tuned = user.session.run.results[playback.system].params
        alpha = next(line for line in user.lines if line.startswith("│ α"))
        assert alpha.split()[3:5] == [str(tuned["k"]), tuned["metric"]]

        await user.press("left", "left")
        await user.sees("move 1 of 3")
        assert "→ k" in user.screen
        await user.press("a")
        await user.sees("→ metric")
        await user.press("space")
        await user.sees("move 3 of 3")
        await user.click(" → ━", across=3)
        await user.sees("move 0 of 3")


async def test_sort_filter_open_and_copy(small):
    async with opened(small) as user:
        await user.do("4", "r")
        by_rmse = [system.label for system in user.session.run.ranking]
        assert column(user, "System") == by_rmse
        await user.press("v")
        assert column(user, "System") == by_rmse[::-1]
        await user.click("System")
        assert column(user, "System") == sorted(by_rmse, key=str.lower)
        await user.click("System")
        assert column(user, "System") == sorted(by_rmse, key=str.lower, reverse=True)
        await user.click("More columns")
        await user.sees("Direction")

        await user.press("slash", *"knn", "enter")
        assert column(user, "System") == ["MODWT + kNN", "EWT + kNN"]
        assert "Naive" in user.screen
        await user.press("down", "enter")
        await user.sees("Cumulative squared error")
        await user.do("h")
        assert user.app.pane.playback.system == System.of_keys("ewt", "knn")

        await user.press("4", "escape", "c")
        assert len(column(user, "System")) == 4
        assert len(list(csv.DictReader(user.app.clipboard.splitlines()))) == 6 + len(BASELINES)


async def test_exports_never_replace_a_file(small):
    Path("mine.csv").write_text("precious")
    async with opened(small) as user:
        await user.do("r", "4")
        await user.press("e", "enter", "e", "enter", "e", "down", "enter")
        await user.press("e", *"mine.csv", "enter")
        await user.sees("mine.csv exists")
        await user.press("ctrl+u", *"no/x", "enter")
        await user.sees("Cannot write no/x")
    assert Path("mine.csv").read_text() == "precious"
    assert Path("btcwolf-run-1.csv").read_text() == Path("btcwolf-run-1-2.csv").read_text()
    rows = list(csv.DictReader(Path("btcwolf-run-1.csv").read_text().splitlines()))
    systems = json.loads(Path("btcwolf-run-1.json").read_text())["systems"]
    assert [float(row["rmse"]) for row in rows[1:5]] == [system["rmse"] for system in systems]


async def test_the_app_exports_what_the_command_does(small):
    names = "report.html", "a.md", "a.TEX", "a.json", "a.csv"
    async with opened(small) as user:
        await user.do("r", "4")
        await user.burst("e", *"a.docx", "enter")
        await user.sees("Cannot export as '.docx'")
        await user.press("escape")
        for name in names:
            await user.burst("e", *name, "enter")
            await user.sees(f"Saved {name}")
    for name in names:
        CliRunner().invoke(app, ["runs", "export", "1", "-o", f"command-{name}"])
        assert Path(name).read_text() == Path(f"command-{name}").read_text()


async def test_every_pane_names_the_asset_that_it_shows(small):
    write_csv(Path("other.csv"), random_walk(260))
    async with opened(small | {"decomp": "modwt", "model": "knn"}) as user:
        await user.do("r")
        await user.do("6", "a")
        await user.do("5", "f")
        await user.sees("The record of MODWT + kNN")
        await user.press("1")
        await user.enter("data", "other.csv")
        await user.do("5")
        assert "The record of" not in user.screen
        await user.do("f")
        await user.sees("The record of MODWT + kNN")
        for digit, name in zip("1234567", "ocococo", strict=True):
            await user.do(digit)
            shown, hidden = ("other.csv", "cycles.csv")[:: 1 if name == "o" else -1]
            assert shown in user.lines[1], user.screen
            assert digit == "7" or hidden not in user.screen, user.screen
        await user.do("end")
        assert "Run 1 · causal · cycles.csv" in user.lines[1]


async def test_a_bad_file_is_explained_and_the_picker_mends_it(small):
    Path("[b]ad.csv").write_text("<html>Too many requests</html>")
    Path("[red]").mkdir()
    write_csv(Path("[red]/[BTC-USD].csv"), cycles(260))
    async with opened(small | {"data": "[b]ad.csv"}, (120, 36)) as user:
        await user.do("r")
        assert user.session.run is None
        assert user.app.focused.id == "data"
        field = next(y for y, line in enumerate(user.lines) if "File " in line)
        assert "[b]ad.csv" in user.lines[field + 1]

        await user.click("browse")
        await user.sees("[red]/")
        await user.do("enter", "enter")
        await user.sees("260 days, 0 dropped")
        await user.do("r", "7")
        await user.sees("causal · [BTC-USD].csv")
        await user.sees("Prices  [BTC-USD].csv: 260 days")


@pytest.mark.parametrize(
    ("field", "text", "words"),
    [
        ("wolves", "2", "Wolves takes"),
        ("seed", "[/x]", "Seed takes"),
        ("start", "March", "From needs"),
        ("window", "4096", "Too few prices"),
    ],
)
async def test_a_mistake_shows_under_its_field(field, text, words):
    async with opened() as user:
        await user.enter(field, text)
        await user.do("r")
        await user.sees(words)
        assert user.session.run is None
        assert words in user.lines[user.app.focused.region.y + 1]
        await user.enter(field, "")
        assert words not in user.screen


async def test_look_ahead_is_marked_in_every_pane_and_cannot_forecast(small):
    async with opened(small) as user:
        await user.click("whole")
        await user.do("r")
        for digit in "1234567":
            await user.do(digit)
            assert "LOOK-AHEAD" in user.lines[1]
        await user.press("4")
        assert all(name.endswith("*") for name in column(user, "System"))
        await user.do("5", "f")
        await user.sees("needs prices from the future")


async def test_live_prices_wait_to_be_asked_for(small, monkeypatch):
    yahoo = replay(monkeypatch, {"BTC-USD": OFFLINE})
    del small["data"]
    async with opened(small) as user:
        await user.do("l")
        assert user.app.pane.mistakes.keys() == {"ticker"}
    yahoo.replies["BTC-USD"], yahoo.requests[:] = chart(ending_yesterday(cycles(260))), []

    async with opened(size=(120, 36)) as user:
        await user.sees("BTC-USD is not fetched yet")
        await user.do(*"357")
        assert yahoo.requests == []
        await user.do("5", "f")
        made = user.app.pane.figures.made
        await user.do("p", *str(round(made.first.intervals[90][1], 3)))
        await user.sees(": 5.0%;")
        await user.sees("pending")


async def test_modes_switch_zoom_and_pan(small):
    async with opened(small) as user:
        await user.do("3", "d", "up")
        pane = user.app.pane
        request, modes = pane.found
        assert (request.decomp.name, modes.rows.shape) == ("ceemdan", (5, 260))
        await user.sees("CEEMDAN with hindsight")
        await user.click("knowable")
        assert pane.found[1].first == 63
        whole = user.screen
        await user.do("plus", "plus")
        assert pane.chart.zoom.bars == slice(120, 197)
        await user.do("left")
        assert pane.chart.zoom.bars == slice(105, 182)
        assert user.screen != whole
        await user.do("0")
        assert user.screen == whole


async def test_the_audit_shows_three_protocols_and_the_proof(small):
    async with opened(small | {"decomp": "modwt"}) as user:
        await user.do("6", "a")
        line = next(line for line in user.lines if "MODWT + RGP" in line)
        causal, whole, same_day = (float(word) for word in line.split() if word[0].isdigit())
        assert same_day < whole < causal
        await user.press("v")
        await user.sees("The same on a random walk")
        await user.click("Proof")
        await user.sees("nothing")
        await user.do("a", "v")
        await user.sees("RMSE x naive on cycles.csv")


async def test_any_size_is_survived_and_ascii_holds_throughout(small):
    async with opened(small, ascii=True) as user:
        await user.do("r")
        await user.do("5", "f")
        await user.do("8", "a", "enter")
        for digit in "12345687":
            await user.do(digit)
            for size in ((3, 2), (41, 9), (170, 55), (80, 24)):
                await user.pilot.resize_terminal(*size)
                assert user.screen.isascii()
        for key in ("question_mark", "ctrl+p", "d"):
            await user.press(key)
            assert user.screen.isascii()
            await user.press("escape")
        await user.sees("1 saved run")


async def test_the_palette_and_the_mouse_reach_what_keys_do(small):
    async with opened(small) as user:
        await user.click("EWT")
        await user.click("Press r to run 2 systems")
        await user.click("Results")
        await user.click("Help")
        await user.sees("Keys in Results")
        await user.press("escape", "ctrl+p", *"theme")
        await user.until(lambda: "dark and light" in user.screen and "ASCII" not in user.screen)
        await user.do("enter")
        await user.until(lambda: not user.app.current_theme.dark)
    async with opened() as user:
        assert not user.app.current_theme.dark
        await user.sees("Press r to run 2 systems")
        await user.sees("cycles.csv")


async def test_a_failing_system_is_shown_and_the_rest_finish(small, monkeypatch):
    def broken(*_):
        raise ArithmeticError("[/overflow]")

    monkeypatch.setattr("btcwolf.engine.models.knn.prepare", broken)
    async with opened(small) as user:
        await user.do("r", "4")
        await user.sees("2 failed")
        assert column(user, "x naive")[2:] == ["failed", "failed"]
        await user.do("end", "h")
        await user.sees("ArithmeticError: [/overflow]")


async def test_volatility_with_a_model_of_one_axis(small):
    async with opened(small | {"model": "linear"}) as user:
        await user.click("volatility")
        await user.enter("horizon", "5")
        await user.do("r")
        await user.sees("error, by rank")
        await user.do("a", "4")
        await user.sees("log-HAR")
        assert "volatility over 5 days" in user.screen
        await user.press("down", "enter")
        await user.sees("Cumulative QLIKE")


async def test_a_plugin_hunts_live_and_is_not_remembered(small):
    ridge = "sklearn.linear_model:Ridge"
    async with opened(small | {"decomp": "vmd", "model": ridge, "per_mode": "yes"}) as user:
        await user.do("r")
        await user.sees("No hunt")
        await user.press("1")
        await user.enter("space", "alpha=0.1:100 fit_intercept=true,false")
        await user.do("c", "r")
        await user.sees("↑ fit_intercept")
        assert (
            "--space alpha=0.1:100 --space fit_intercept=true,false --per-mode"
            in user.app.clipboard
        )
    async with opened() as user:
        assert user.session.choices["model"] == "all"
