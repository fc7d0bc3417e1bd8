"""The Forecast pane: figures at once, a trade answered as it is typed, and the track record."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from btcwolf.cli.app import app
from btcwolf.jobs import track
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.forecast import forecast
from btcwolf.jobs.methods import choose_systems
from btcwolf.prices.source import Source
from btcwolf.store import listing
from tests import support
from tests.support import random_walk, write_csv
from tests.tui.driving import opened


async def test_figures_come_at_once_and_the_systems_only_when_asked(small):
    study = small | {"decomp": "modwt", "model": "knn"}
    trade = "--horizon 7 --stop -5% --take-profit 9% --capital 100k --risk 2% --format json"
    async with opened(study) as user:
        await user.do("5")
        assert all(words in user.screen for words in ("Next day", "Value at risk", "Covered"))
        await user.burst("right", "right", "s", *"-5%", "down", *"9%", "down", *"100k", "enter")
        assert "In 7 days" in user.screen
        assert (listing.summaries(), track.records()) == ([], [])
        await user.do("f")
        assert [record.horizon for record in track.records()] == [7]
        flags = [part for name, text in study.items() for part in (f"--{name}", text)]
        printed = CliRunner().invoke(app, ["forecast", *flags, *trade.split()]).stdout
        (told,) = json.loads(printed)["horizons"]
        for words in (
            f"touch {told['stop']['touch']:.1%}",
            f"long {told['position']['value']:,.0f}",
            f"99%: {told['var']['99']:.2f}%",
            f"stop {told['stop']['price']:,.3f}",
            "lose 2,000 at",
        ):
            assert words in user.screen
        assert user.app.pane.figures.risk.forecast == told["forecast"]
        await user.do("left")
        assert "around the last close" in user.screen
        await user.do("b")
        assert "Close above it" in user.screen


async def test_a_mistake_names_its_field_and_leaves_the_rest_answered(small):
    write_csv(Path("other.csv"), random_walk(260))
    async with opened(small | {"horizon": "5"}, (120, 36)) as user:
        await user.do("5", "s", *"-5%", "down", *"[/x]")
        assert "In 5 days" in user.screen
        assert "Take-profit takes a number" in user.screen
        assert "touch " in user.screen
        assert not any(hint in user.screen for hint in ("s Stop", "f lets", "u Score", "--"))
        await user.do("enter", "i", *"3%")
        assert user.app.pane.form.answers["capital"].sentence.startswith("Capital is needed")
        await user.do("enter", "h", *"99")
        assert "Horizon takes at most a tenth" in user.screen
        await user.do("enter", "1")
        await user.enter("data", "other.csv")
        typed = user.app.panes["forecast"].form.typed
        assert (typed["stop"], typed["take_profit"]) == ("-5%", "")


async def test_too_few_prices_are_explained():
    write_csv(Path("few.csv"), random_walk(40))
    async with opened({"data": "few.csv"}) as user:
        await user.do("5", "right")
        await user.sees("Too few prices")


@pytest.mark.parametrize("count", [5, 20])
async def test_many_sources_leave_the_track_record_its_rows(count, monkeypatch):
    path = write_csv(Path("a.csv"), random_walk(260))
    forecast(Source(data=str(path)), choose_systems("none", "linear"), support.small(), Execution())
    (record,) = track.records()
    monkeypatch.setattr(track, "records", lambda: [record] * count)
    async with opened() as user:
        await user.do("5")
        for size, keys in (((120, 36), ""), ((200, 60), ""), ((80, 24), "k")):
            await user.pilot.resize_terminal(*size)
            await user.do(*keys)
            assert "a.csv" in user.screen
            assert record.entries[0].saved.issued.date in user.screen
        await user.do("end")
        assert user.app.pane.record.sources.row == count - 1
