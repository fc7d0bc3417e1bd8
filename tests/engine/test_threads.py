import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from btcwolf.engine.backtest.events import Finished, PackMoved, Progressed
from btcwolf.engine.methods import System
from btcwolf.engine.models import knn
from btcwolf.engine.settings import PROTOCOLS
from btcwolf.engine.workers import Workers, once
from btcwolf.errors import Cancelled
from btcwolf.jobs.backtest import under_protocols
from btcwolf.jobs.execution import Execution
from tests.support import completed, cycles, small

BARS = cycles(300)


def test_the_numbers_depend_on_the_seed_but_not_on_jobs_or_company():
    one, three = (completed(BARS, "all", "all", save=False, jobs=jobs) for jobs in (1, 3))
    for system, result in one.results.items():
        np.testing.assert_array_equal(
            result.forecasts.points, three.results[system].forecasts.points
        )
    system = System.of_keys("emd", "ffnn")
    alone, reseeded = (completed(BARS, *system.names, small(seed=s), save=False) for s in (0, 1))
    np.testing.assert_array_equal(
        alone.results[system].forecasts.points, one.results[system].forecasts.points
    )
    assert (reseeded.results[system].forecasts.points != one.results[system].forecasts.points).any()


def test_events_arrive_on_the_calling_thread_and_tell_the_whole_hunt():
    heard = []
    completed(BARS, save=False, listen=lambda run, e: heard.append((e, threading.get_ident())))
    events, threads = zip(*heard, strict=True)
    assert set(threads) == {threading.get_ident()}
    assert isinstance(events[-1], Finished)
    assert tuple(e.snapshot for e in events if isinstance(e, PackMoved)) == events[-1].result.hunt
    done = [event.done for event in events if isinstance(event, Progressed)]
    assert done == sorted(done)
    assert done[-1] == pytest.approx(1)


def test_one_failing_system_is_reported_and_the_others_finish(monkeypatch):
    monkeypatch.setattr(knn, "prepare", lambda *_: 1 / 0)
    run = completed(BARS, model="knn,rt", save=False)
    failed = run.failures[System.of_keys("vmd", "knn")]
    assert failed.message == "ZeroDivisionError: division by zero"
    assert "lambda *_: 1 / 0" in failed.traceback
    assert list(run.results) == [System.of_keys("vmd", "rt")]


def test_cancelling_stops_the_call_and_then_every_worker():
    cancel, before = threading.Event(), set(threading.enumerate())

    def listen(run, event):
        if isinstance(event, PackMoved):
            cancel.set()

    with pytest.raises(Cancelled):
        endless = small(wolves=200, iterations=500)
        completed(cycles(2000), "all", "svr", endless, save=False, listen=listen, cancel=cancel)
    for worker in set(threading.enumerate()) - before:
        worker.join(30)
        assert not worker.is_alive()


def test_threads_that_want_the_same_result_work_it_out_once():
    calls = []

    @once
    def doubled(number):
        calls.append(number)
        time.sleep(0.01)
        return 2 * number

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(doubled, [1, 1, 2, 1])) == [2, 2, 4, 2]
    assert sorted(calls) == [1, 2]


def test_protocols_that_share_a_target_give_what_they_give_alone():
    shared = under_protocols(completed(BARS, save=False), PROTOCOLS, Execution(save=False))
    for protocol, run in shared.items():
        alone = completed(BARS, settings=small(protocol=protocol), save=False)
        assert run.ratio(*run.systems) == alone.ratio(*alone.systems)
        np.testing.assert_array_equal(run.extras["ar"].points, alone.extras["ar"].points)


@pytest.mark.parametrize("cores", [1, 2, 3])
def test_a_map_keeps_its_order_and_uses_just_the_cores_that_are_spare(cores):
    workers, all_there, threads = Workers.on(cores), threading.Barrier(cores), set()

    def squared(number):
        threads.add(threading.get_ident())
        all_there.wait(30)
        return number**2

    for _ in range(2):  # the second finds the cores given back
        threads.clear()
        assert workers.map(squared, range(12)) == [number**2 for number in range(12)]
        assert len(threads) == cores


def test_a_helpers_failure_is_the_maps():
    caller, both = threading.get_ident(), threading.Barrier(2)

    def fails_elsewhere(_):
        both.wait(30)
        return 1 / (threading.get_ident() == caller)

    with pytest.raises(ZeroDivisionError):
        Workers.on(2).map(fails_elsewhere, range(2))


def test_a_thread_that_waits_for_a_lock_lends_its_core():
    workers, lock = Workers(), threading.Lock()

    def wait():
        with workers.holding(lock):
            return workers.spare.acquire(blocking=False)

    with ThreadPoolExecutor(1) as pool:
        with workers.holding(lock):
            still_spare = pool.submit(wait)
            assert workers.spare.acquire(timeout=30)
            workers.spare.release()
        assert not still_spare.result()


def test_no_step_is_taken_while_the_work_is_paused(monkeypatch):
    go, asked, real, fits = threading.Event(), threading.Semaphore(0), knn.prepare, []

    def pause():
        asked.release()
        go.wait(30)

    monkeypatch.setattr(knn, "prepare", lambda *rows: fits.append(go.is_set()) or real(*rows))
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(completed, BARS, model="knn", save=False, jobs=1, pause=pause)
        assert asked.acquire(timeout=30) and asked.acquire(timeout=30)  # the leader and the caller
        go.set()
        assert run.result().results
    assert fits and all(fits)
