import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from btcwolf.engine.events import Finished
from btcwolf.engine.models import knn
from btcwolf.errors import InputError, StoreError
from btcwolf.jobs.backtest import Work, backtest
from btcwolf.store import database, identity, runs
from btcwolf.store.database import store_path
from btcwolf.views.records import predictions_csv, run_record, to_json
from tests.support import completed, daily, random_walk, small

BARS = random_walk(200)


def reused(bars=BARS, **options):
    """The models that did not have to be computed."""
    events = []
    completed(bars, listen=lambda run, event: events.append(event), **options)
    return {e.result.system.model for e in events if isinstance(e, Finished) and e.reused}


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
    assert len(runs.summaries()) == 2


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
        run = completed(BARS, model="rt,knn", listen=lambda *_: seen.extend(runs.summaries()))
    assert {summary.status for summary in seen} == {"running"}
    assert (runs.summaries()[0].status, runs.load(run.id).failures) == ("failed", run.failures)
    done = backtest(runs.load(run.id), Work())
    (summary,) = runs.summaries()
    assert (summary.status, summary.finished) == ("done", 2)
    assert summary.best_ratio == done.ranking[0].rmse_ratio


def test_deleting_keeps_what_other_runs_share_and_never_reuses_a_number():
    both, one = completed(BARS, model="rgp,knn"), completed(BARS, model="rgp")
    with pytest.raises(InputError, match="no saved run 99"):
        runs.delete([both.id, 99])
    assert len(runs.summaries()) == 2
    runs.delete([both.id])
    assert execute("SELECT model FROM results") == [("rgp",)]
    assert not runs.load(one.id).missing
    runs.delete([one.id])
    assert execute("SELECT count(*) FROM prices") == [(0,)]
    assert completed(BARS).id > one.id


def test_reading_creates_nothing(home):
    assert runs.summaries() == []
    with pytest.raises(InputError):
        runs.load(10**30)
    assert not home.exists()


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (lambda: execute("PRAGMA user_version = 2"), "newer btcwolf"),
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
        runs.summaries()


def test_a_flipped_bit_is_noticed_and_the_result_computed_again():
    run = completed(BARS)
    data, (result,) = bytearray(store_path().read_bytes()), run.results.values()
    data[data.index(result.forecast[:2].tobytes())] ^= 1
    store_path().write_bytes(data)
    with pytest.raises(StoreError, match="damaged"):
        runs.load(run.id)
    assert predictions_csv(completed(BARS)) == predictions_csv(run)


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
