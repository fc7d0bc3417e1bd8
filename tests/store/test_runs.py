import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from btcwolf.engine.backtest.events import Finished
from btcwolf.engine.models import knn
from btcwolf.errors import InputError, StoreError
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.methods import choose_systems
from btcwolf.prices.series import PriceSeries
from btcwolf.runs import Run
from btcwolf.store import database, identity, listing, owner, recording, runs
from btcwolf.store.database import store_path, transaction
from btcwolf.views.export import EXPORTS
from btcwolf.views.records import predictions_csv, run_record, to_json
from tests.support import completed, daily, random_walk, small

BARS = random_walk(200)


def reused(bars=BARS, **options):
    """The models that did not have to be computed."""
    events = []
    completed(bars, listen=lambda run, event: events.append(event), **options)
    return {e.result.system.model.name for e in events if isinstance(e, Finished) and e.reused}


def execute(statement):
    with closing(sqlite3.connect(store_path())) as db, db:
        return db.execute(statement).fetchall()


def test_a_run_comes_back_whole():
    run = completed(BARS, "vmd,none", "all", name="[/x] '; DROP TABLE runs; \udcff")
    back = runs.load(run.id)
    assert to_json(run_record(back)) == to_json(run_record(run))
    assert predictions_csv(back) == predictions_csv(run)
    for system, result in run.results.items():
        assert back.results[system].space == result.space
        for ours, theirs in zip(result.hunt, back.results[system].hunt, strict=True):
            np.testing.assert_equal(vars(ours), vars(theirs))


def test_only_what_is_missing_is_computed_and_a_repeat_is_the_same_run():
    first = completed(BARS, model="rgp")
    assert reused(model="rgp,knn") == {"rgp"}
    assert reused(model="rgp,knn", fresh=True) == set()
    assert completed(BARS, model="rgp").id == first.id
    assert len(listing.summaries()) == 2


@pytest.mark.parametrize(
    "change",
    [{"seed": 1}, {"wolves": 5}, {"modes": 4}, {"test_size": 0.3}, {"protocol": "whole"}],
)
def test_other_settings_reuse_nothing(change):
    completed(BARS)
    assert not reused(settings=small(**change))


def test_other_prices_or_another_engine_reuse_nothing(monkeypatch):
    completed(BARS)
    assert not reused(daily(np.r_[BARS.close[:-1], 1.0]))
    assert not reused(replace(BARS, high=BARS.close * 1.01, low=BARS.close * 0.99))
    assert reused()
    monkeypatch.setattr(identity, "engine_versions", lambda backend: {"engine": "edited"})
    assert not reused()


def test_status_follows_the_work(monkeypatch):
    seen = []
    with monkeypatch.context() as broken:
        broken.setattr(knn, "prepare", lambda *_: 1 / 0)
        run = completed(BARS, model="rt,knn", listen=lambda *_: seen.extend(listing.summaries()))
    assert {summary.status for summary in seen} == {"running"}
    assert (listing.summaries()[0].status, runs.load(run.id).failures) == ("failed", run.failures)
    done = backtest(runs.load(run.id), Execution())
    (summary,) = listing.summaries()
    assert (summary.status, summary.finished) == ("done", 2)
    assert summary.best_ratio == done.ratio(done.ranking[0])


def test_deleting_keeps_what_other_runs_share_and_never_reuses_a_number():
    both, one = completed(BARS, model="rgp,knn"), completed(BARS, model="rgp")
    with pytest.raises(InputError, match="no saved run 99"):
        runs.delete([both.id, 99])
    assert len(listing.summaries()) == 2
    runs.delete([both.id])
    assert execute("SELECT model FROM results") == [("rgp",)]
    assert not runs.load(one.id).missing
    runs.delete([one.id])
    assert execute("SELECT count(*) FROM prices") == [(0,)]
    assert completed(BARS).id > one.id


def test_reading_creates_nothing(home):
    assert listing.summaries() == []
    with pytest.raises(InputError):
        runs.load(10**30)
    assert not home.exists()


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda: execute("PRAGMA user_version = 99"), "newer btcwolf"),
        (lambda: store_path().write_bytes(b"not a database" * 99), "damaged"),
        (lambda: store_path().write_bytes(store_path().read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_store_that_cannot_be_used_is_left_alone_and_the_result_still_comes(harm, words):
    completed(BARS)
    harm()
    before = store_path().read_bytes()
    run = completed(BARS, model="knn")
    assert run.results
    assert words in run.unsaved
    assert store_path().read_bytes() == before
    with pytest.raises(StoreError, match=words):
        listing.summaries()


def test_a_flipped_bit_is_noticed_and_the_result_computed_again():
    run = completed(BARS)
    data, (result,) = bytearray(store_path().read_bytes()), run.results.values()
    data[data.index(result.forecasts.points[:2].tobytes())] ^= 1
    store_path().write_bytes(data)
    with pytest.raises(StoreError, match=r"Run 1 is damaged .* the rest is unharmed"):
        runs.load(run.id)
    assert predictions_csv(completed(BARS)) == predictions_csv(run)
    assert predictions_csv(runs.load(run.id)) == predictions_csv(run)


@pytest.mark.parametrize(
    ("pragma", "words"), [("max_page_count = 1", "disk is full"), ("query_only = 1", "readonly")]
)
def test_a_full_or_read_only_disk_costs_no_earlier_run(monkeypatch, pragma, words):
    earlier, connect = completed(BARS), sqlite3.connect

    def limited(*args, **options):
        db = connect(*args, **options)
        db.execute(f"PRAGMA {pragma}")
        return db

    monkeypatch.setattr(database.sqlite3, "connect", limited)
    run = completed(BARS, model="all")
    assert len(run.results) == 5
    assert words in run.unsaved
    assert predictions_csv(runs.load(earlier.id)) == predictions_csv(earlier)


def test_a_home_that_cannot_be_made_still_gives_the_result(home):
    home.write_text("a file in the way")
    run = completed(BARS)
    assert run.results
    assert "cannot be used" in run.unsaved


def test_later_work_never_changes_a_saved_run(monkeypatch):
    first = completed(BARS, model="rgp,knn")
    execute("UPDATE runs SET started = '2020-01-01T00:00:00+00:00'")
    before, planned = listing.summaries(), replace(first, id=None)
    others = [replace(planned, fee=2.0), replace(planned, tried=40)]
    assert [backtest(run, Execution()).id for run in (*others, planned)] == [2, 3, 1]
    assert backtest(planned, Execution(fresh=True)).id == 1
    monkeypatch.setattr(identity, "engine_versions", lambda backend: {"engine": "upgraded"})
    assert backtest(planned, Execution()).id == 4
    assert to_json(run_record(runs.load(1))) == to_json(run_record(first))
    assert listing.summaries()[-1:] == before


@pytest.mark.parametrize("from_history", [False, True])
def test_resuming_after_an_upgrade_finishes_the_same_run(monkeypatch, from_history):
    with monkeypatch.context() as old:
        old.setattr(knn, "prepare", lambda *_: 1 / 0)
        old.setattr(identity, "engine_versions", lambda backend: {"engine": "old"})
        first = completed(BARS, model="rt,knn")
    done = backtest(runs.load(1), Execution()) if from_history else completed(BARS, model="rt,knn")
    assert [(s.id, s.status) for s in listing.summaries()] == [(1, "done")]
    assert done.results[done.systems[0]].seconds == first.results[done.systems[0]].seconds
    assert runs.load(1).versions["engine"].startswith("old and ")
    assert completed(BARS, model="rt,knn", fresh=True).id == 2


@pytest.mark.parametrize("fault", [ValueError, KeyError, TypeError, sqlite3.ProgrammingError])
def test_a_fault_of_ours_is_not_blamed_on_the_store(fault):
    completed(BARS)
    with pytest.raises(fault), database.transaction(write=True) as db:
        db.execute("DELETE FROM runs")
        raise fault
    assert len(listing.summaries()) == 1


@pytest.mark.parametrize("kind", EXPORTS)
def test_a_run_with_methods_that_this_version_lacks_is_shown(kind):
    completed(BARS, "vmd,none", "rgp,knn")
    for table in ("members", "results"):
        execute(f"UPDATE {table} SET decomp = 'lmd' WHERE decomp = 'vmd'")
        execute(f"UPDATE {table} SET model = 'lstm' WHERE model = 'rgp'")
    execute("UPDATE runs SET systems = replace(replace(systems, 'vmd', 'lmd'), 'rgp', 'lstm')")
    execute("UPDATE runs SET details = replace(replace(details, 'gwo', 'pso'), 'fast', 'gpu')")
    assert "lstm" in EXPORTS[kind].render(runs.load(1))


def test_another_hosts_run_is_running_until_it_falls_silent(monkeypatch):
    planned = Run.plan(PriceSeries("shared", random_walk(200)), choose_systems(), small())
    with monkeypatch.context() as there:
        there.setattr(owner.platform, "node", lambda: "another-host")
        recording.begin(planned, fresh=False)
    recording.end(replace(planned, id=1))  # the same pid here is another process
    assert listing.summaries()[0].status == "running"
    later = time.time() + owner.SILENCE + 1
    monkeypatch.setattr(owner.time, "time", lambda: later)
    assert listing.summaries()[0].status == "unfinished"


def test_the_journal_is_one_that_network_folders_can_keep():
    completed(random_walk(200))
    with transaction() as db:
        assert db.execute("PRAGMA journal_mode").fetchone()[0] == "delete"
