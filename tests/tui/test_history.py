"""Saved runs: reopening, resuming, following and deleting them."""

from btcwolf.engine.backtest.events import Finished
from btcwolf.jobs.backtest import Recorder, backtest
from btcwolf.jobs.execution import Execution
from btcwolf.prices.load import load
from btcwolf.runs import Run
from btcwolf.store import listing
from btcwolf.store.database import store_path
from btcwolf.tui.choices import plan_of, source_of
from btcwolf.tui.memory import opening_choices
from tests.tui.driving import opened


def computed(given):
    choices = opening_choices(given)
    plan = plan_of(choices)
    return backtest(
        Run.plan(load(source_of(choices)), plan.systems, plan.settings), Execution(save=False)
    )


async def test_reopen_resume_and_delete(small):
    run = computed(small)
    with Recorder(run, Execution()) as recorder:
        recorder.record(Finished(run.results[run.systems[0]]))
    async with opened() as user:
        await user.do("7")
        await user.do("h")
        await user.sees("Unfinished at 1 of 4")
        await user.sees("move 3 of 3")
        await user.do("7")
        await user.do("u")
        await user.sees("Done: 4 systems, 1 reused")
        assert repr(user.session.run.board.scores) == repr(run.board.scores)

        await user.do("7")
        await user.do("d", "n")
        assert len(listing.summaries()) == 1
        await user.do("d", "y")
        await user.sees("No saved runs")
    assert listing.summaries() == []


async def test_a_run_that_is_saved_from_outside_is_followed(small):
    run = computed(small)
    first, *rest = map(Finished, run.results.values())
    async with opened() as user:
        with Recorder(run, Execution()) as outsider:
            await user.do("7")
            await user.sees("running")
            await user.press("d", "enter")
            await user.sees("Following")
            outsider.record(first)
            await user.sees("So far:")
            assert len(user.session.run.results) == 1
            for event in rest:
                outsider.record(event)
        await user.sees("Done: 4 systems")


async def test_a_damaged_store_still_shows_the_results(small):
    store_path().parent.mkdir(parents=True)
    store_path().write_bytes(b"not a database" * 100)
    async with opened(small) as user:
        await user.do("r", "4")
        await user.sees("not saved")
        assert len(user.app.pane.standings.run.results) == len(user.session.run.results) == 4
        await user.do("7")
        await user.sees("The saved runs cannot be read")


async def test_two_marked_runs_show_what_differs(small):
    async with opened(small) as user:
        await user.do("r", "1")
        await user.enter("wolves", "5")
        await user.do("r", "7")
        await user.do("space", "down", "space")
        await user.sees("Changes from run 1 to run 2")
        assert ["Wolves", "4", "5"] in [line.strip("│").split() for line in user.lines]
        await user.do("escape")
        assert "Changes from" not in user.screen
