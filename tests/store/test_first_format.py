"""`format-1.sqlite` was written by the first release. Never regenerate it: migrate it."""

import shutil
from pathlib import Path

import pytest

from btcwolf.engine.systems import System
from btcwolf.jobs.backtest import Work, backtest
from btcwolf.jobs.track import records
from btcwolf.store import runs
from btcwolf.store.database import store_path


@pytest.fixture(autouse=True)
def first_format(home):
    home.mkdir()
    shutil.copy(Path(__file__).with_name("format-1.sqlite"), store_path())


def test_a_finished_run_opens_whole():
    run = runs.load(1)
    assert (run.series.name, len(run.series.bars), run.settings.window) == ("walk.csv", 160, 64)
    assert [s.errors.rmse for s in run.board.standings] == pytest.approx([2.369385, 2.378900])
    assert run.board.standings[0].interval_score == pytest.approx(9.104704)
    result = run.results[System("vmd", "knn")]
    assert result.params == {"k": 45, "metric": "chebyshev"}
    assert result.next_forecast == pytest.approx(106.292468)
    assert [snapshot.positions.shape for snapshot in result.hunt] == [(4, 2)] * 3
    alpha = result.hunt[-1].leaders[0]
    assert list(map(lambda axis, place: axis.at(place), result.space, alpha)) == [45, "chebyshev"]


def test_an_unfinished_run_opens_and_resumes():
    assert {s.id: s.status for s in runs.summaries()} == {1: "done", 2: "unfinished"}
    run = runs.load(2)
    assert (run.settings.protocol, run.failures) == ("whole", {System("emd", "rt"): "A failure."})
    assert not backtest(run, Work()).missing


def test_the_track_record_opens():
    (record,) = records()
    assert (record.name, record.errors.mae, record.naive.mae) == ("BTC-USD (Yahoo)", 2.5, 3.5)
    assert record.coverage == {50: 0, 80: 0, 90: 100, 95: 100}
