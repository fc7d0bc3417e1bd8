"""The Results table: its columns, its verdicts, and where it is scored."""

import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from btcwolf.cli.app import app
from btcwolf.engine.backtest.events import Finished
from btcwolf.tui.panes.results.ranking import Order, ranking_table, views
from btcwolf.tui.panes.results.standings import Standings
from tests.support import completed, daily, random_walk, small, stormy, write_csv
from tests.tui import fixed
from tests.tui.driving import opened


def headers(user):
    return user.lines[3].replace("↑", "").replace("│", "").split()


@pytest.mark.parametrize("reverse", [False, True])
def test_every_column_sorts_by_value_with_unfinished_systems_last(reverse):
    run = fixed.run()
    standings = Standings.of(replace(run, results=dict(list(run.results.items())[1:])))
    for view, headings in views(run).items():
        for at, heading in enumerate(headings):
            table = ranking_table(standings, Order(view, heading.name, reverse), live=True)
            naive, held, *rows, last = (row.cells for row in table.rows)
            assert (naive[0], held[0], last[0]) == ("Naive", "Buy and hold", run.systems[0].label)
            if not heading.left:
                values = [float(row[at].strip("<% ms")) for row in rows]
                assert values == sorted(values, reverse=reverse), heading.name


def test_verdicts_tell_foresight_from_noise_and_from_its_opposite():
    run = fixed.run()
    systems, foresights = run.systems[:3], (0.6, 0, -0.6)
    results = {s: fixed.result(s, 3, f) for s, f in zip(systems, foresights, strict=True)}
    standings = Standings.of(replace(run, systems=systems, results=results))
    assert [entry.verdict for entry in standings.entries] == ["beats naive", "ties naive", "worse"]


def test_look_ahead_is_not_ranked_among_baselines():
    run = fixed.run("whole")
    perfect = fixed.result(run.systems[0], 1, foresight=0.99).forecasts
    rows = ranking_table(Standings.of(replace(run, extras={"ar": perfect})), Order(), False).rows
    assert [row.cells[2] for row in rows[2:]] == ["look-ahead"] * 20 + ["beats naive"]


def test_volatility_is_judged_against_its_strongest_baseline():
    run = completed(stormy(400), "modwt", "linear", small(target="volatility"), save=False)
    table = ranking_table(Standings.of(run), Order(), live=False)
    assert [column.header for column in table.columns[:4]] == [
        "System",
        "↑x HAR",
        "Verdict",
        "Cover",
    ]
    baselines = [row.cells for row in table.rows if row.cells[-1] == "a baseline"]
    assert [cells[2] == "best baseline" for cells in baselines] == [True, False, False]


async def test_the_columns_that_matter_come_first_and_all_can_be_reached():
    async with opened() as user:
        user.session.open(run := fixed.run())
        await user.burst("4", "p")  # typed ahead of the scores
        assert "Holm p" in user.lines[3]
        await user.do("s", "s", "p")
        assert headers(user) == ["System", "x", "naive", "Verdict", "Cover", "Return", "Notes"]
        assert "by DM p" in user.lines[2]
        seen = ""
        for key in "ppnnn":
            await user.do(key)
            seen += user.lines[3]
        assert all(each.name in seen for view in views(run).values() for each in view)


async def test_keys_answer_while_a_growing_run_is_scored(monkeypatch):
    whole, allowed, score = fixed.run(), threading.Event(), Standings.of
    *early, late = whole.results.values()
    run = replace(whole, results={result.system: result for result in early})
    async with opened() as user:
        user.session.open(run)
        await user.do("4")
        monkeypatch.setattr(Standings, "of", lambda run: allowed.wait(30) and score(run))
        user.session.shown.run = run.after(Finished(late))
        await user.press("down", "down")
        chosen = user.app.pane.system
        assert chosen == run.ranking[2] and "So far" in user.screen
        allowed.set()
        await user.until(lambda: "So far" not in user.screen)
        assert user.app.pane.system == chosen


async def test_baselines_and_the_combination_open(small):
    async with opened(small) as user:
        await user.do("r", "4")
        for name in ("Combined", "Drift"):
            await user.do("slash", *name, "enter", "enter")
            assert name in user.lines[0] and "Cumulative squared error" in user.screen
            assert "Replay" not in user.screen
            await user.do("escape", "escape")


async def test_outside_forecasts_show_their_findings():
    bars = random_walk(400)
    noise = 1 + np.random.default_rng(0).normal(0, 0.003, 200)
    rows = zip(bars.times[200:], bars.close[199:-1] * noise, bars.close[200:] * noise, strict=True)
    Path("f.csv").write_text("date,[b]lstm,leaky\n" + "".join(f"{t},{a},{b}\n" for t, a, b in rows))
    write_csv(Path("p.csv"), bars)
    CliRunner().invoke(app, ["score", "--forecasts", "f.csv", "--data", "p.csv"])
    async with opened() as user:
        await user.do("7")
        await user.do("enter")
        await user.sees("can prove it.")
        await user.do("slash", *"lstm", "enter")
        assert "lagged copy" in next(line for line in user.lines if "▶[b]lstm" in line)
        await user.do("enter")
        await user.sees("with those that came.")
        assert "missed" not in user.screen  # it came without a band


async def test_another_view_keeps_the_cursor_on_the_best_system(small, tmp_path):
    rising = daily(random_walk(260).close * 1.02 ** np.arange(260))
    async with opened(small | {"data": str(write_csv(tmp_path / "up.csv", rising))}) as user:
        await user.do("r", "4")
        best, sheet = user.session.run.ranking[0], user.app.pane.sheet
        assert sheet.rows[0].system is None  # a baseline leads
        await user.do("p")
        assert sheet.current.system == best
