"""The stores beside this file were written by the first release. Never regenerate: migrate."""

import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

from btcwolf.engine.methods import System
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.methods import choose_systems
from btcwolf.jobs.outcomes import settle
from btcwolf.jobs.track import records
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run
from btcwolf.store import listing, runs
from btcwolf.store.database import store_path, transaction
from tests.support import completed, daily, random_walk, small

PIPED = daily(random_walk(170).close.round(2))


def install(name):
    store_path().parent.mkdir(exist_ok=True)
    return Path(shutil.copy(Path(__file__).with_name(name), store_path())).read_bytes()


def add_numpy_2_0s_entry():
    """Its `savez` took `allow_pickle=False` for one more array."""
    with closing(sqlite3.connect(store_path())) as db, db:
        for table in ("prices", "results"):
            for row, archive in db.execute(f"SELECT rowid, arrays FROM {table}").fetchall():
                buffer = io.BytesIO(archive)
                with ZipFile(buffer, "a") as zipped, zipped.open("allow_pickle.npy", "w") as entry:
                    np.save(entry, False)
                db.execute(
                    f"UPDATE {table} SET arrays = ? WHERE rowid = ?", [buffer.getvalue(), row]
                )


def migrate():
    with transaction(write=True) as db:
        return sorted(map(tuple, db.execute("SELECT name, sql FROM sqlite_master")))


@pytest.fixture(params=[lambda: None, migrate, add_numpy_2_0s_entry])
def first_format(request):
    install("format-1.sqlite")
    request.param()


def test_a_finished_run_opens_whole(first_format):
    run = runs.load(1)
    assert (run.series.name, len(run.series.bars), run.settings.window) == ("walk.csv", 160, 64)
    assert [s.rmse for s in run.board.scores.values()] == pytest.approx([2.369385, 2.378900])
    assert run.board.scores[run.systems[0]].interval_score == pytest.approx(9.104704)
    result = run.results[System.of_keys("vmd", "knn")]
    assert result.params == {"k": 45, "metric": "chebyshev"}
    assert result.forecasts.points[-1] == pytest.approx(106.292468)
    assert [snapshot.positions.shape for snapshot in result.hunt] == [(4, 2)] * 3
    alpha = result.hunt[-1].leaders[0]
    assert list(map(lambda axis, place: axis.at(place), result.space, alpha)) == [45, "chebyshev"]


def test_an_unfinished_run_opens_and_resumes(first_format):
    assert {s.id: s.status for s in listing.summaries()} == {1: "done", 2: "unfinished"}
    run = runs.load(2)
    assert run.settings.protocol == "whole"
    assert run.failures[System.of_keys("emd", "rt")].message == "A failure."
    assert not backtest(run, Execution()).missing
    assert {s.id: s.status for s in listing.summaries()} == {1: "done", 2: "done"}


def test_the_track_record_opens(first_format):
    (record,) = records()
    assert (record.name, record.errors.mae, record.naive.mae) == ("BTC-USD (Yahoo)", 2.5, 3.5)
    assert record.coverage == {50: 0, 80: 0, 90: 100, 95: 100}


def test_reading_leaves_an_old_store_as_it_is():
    before = install("format-1-piped.sqlite")
    assert (len(listing.summaries()), runs.load(3).fee, len(records())) == (3, 0.5, 1)
    assert store_path().read_bytes() == before


def test_a_migrated_store_has_the_tables_of_a_new_one_and_reuses_no_number():
    new = [name for name, _ in migrate()]
    install("format-1-piped.sqlite")
    assert [name for name, _ in migrate()] == new
    assert completed(PIPED).id == 5


def test_the_same_command_resumes_an_old_run():
    install("format-1-piped.sqlite")
    series = PriceSeries("standard input", PIPED[:162])
    run = backtest(Run.plan(series, choose_systems("vmd", "knn,rt"), small(), 0.5), Execution())
    assert (run.id, runs.load(3).missing) == (3, [])


def test_an_old_forecast_is_scored_by_its_history():
    install("format-1-piped.sqlite")
    twin = random_walk(170, seed=5)
    twin.close[160] = PIPED.close[160]
    for bars, scored in ((twin, 1), (daily(PIPED.close / 2), 2)):
        settle(Source("-"), PriceSeries("standard input", bars))
        (record,) = records()
        assert [entry.saved.actual for entry in record.entries][:scored] == [*PIPED.close[160:162]][
            :scored
        ]
        assert record.count("scored") == scored
