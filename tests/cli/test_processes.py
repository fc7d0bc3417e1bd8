"""What only real processes show: signals, shared stores, clusters, imports."""

import json
import os
import pty
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest

from btcwolf.store import listing
from btcwolf.store.database import transaction

BTCWOLF = [sys.executable, "-m", "btcwolf"]
EVERYTHING = "--decomp", "all", "--model", "all"


@contextmanager
def started(*command):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([str(part) for part in command], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def finished():
    return sum(summary.finished for summary in listing.summaries())


def numbers(run):
    return [
        (system["rmse"], system["params"], system["interval_score"]) for system in run["systems"]
    ]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_resumes_to_the_same_numbers(cli, study, sent, code):
    args = "run", *study, *EVERYTHING, "--wolves", 12, "--iterations", 8
    with started(*BTCWOLF, *args, "--jobs", 1) as process:
        wait_for(finished)
        process.send_signal(sent)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == code
    (summary,) = listing.summaries()
    assert summary.status == "unfinished"
    resumed = cli(*args, "--format", "json")
    assert f"Reused {summary.finished} saved" in resumed.stderr
    assert numbers(json.loads(resumed.stdout)) == numbers(cli.json(*args, "--fresh"))


def test_eight_writers_at_once_lose_nothing(study):
    command = *BTCWOLF, "run", *study, "--decomp", "modwt,ewt,none", "--model", "knn"
    with ExitStack() as stack:
        writers = [stack.enter_context(started(*command, "--seed", seed)) for seed in range(8)]
        assert ["Not saved" in writer.communicate()[1] for writer in writers] == [False] * 8
    assert [(s.status, s.finished) for s in listing.summaries()] == [("done", 3)] * 8
    with transaction() as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def test_a_cluster_gives_the_local_numbers_even_if_its_last_worker_is_killed(
    cli, study, home, tmp_path
):
    from distributed import Client

    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address = f"tcp://127.0.0.1:{port}"
    private = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    worker = *dask, "worker", address, *private, "--no-nanny", "--nthreads", 1
    mine = tmp_path / "mine.py"  # in a folder that the workers cannot import from
    mine.write_text("def halves(values, modes):\n    return [values / 2]")
    args = (
        "batch",
        *study,
        "--decomp",
        f"{mine}:halves,modwt,ewt,emd",
        "--model",
        "all",
        "--seeds",
        3,
    )
    with (
        started(*dask, "scheduler", "--port", port, *private),
        started("env", f"BTCWOLF_HOME={home}-remote", *worker) as victim,
    ):
        with Client(address, timeout=60) as client:
            client.wait_for_workers(1, timeout=60)
        with started(*BTCWOLF, *args, "--scheduler", address, "--format", "json") as batch:
            wait_for(lambda: finished() >= 10)
            victim.kill()
            assert finished() < 60
            assert any("Waiting for one" in line for line in batch.stderr)
            with started("env", f"BTCWOLF_HOME={home}-remote", *worker):
                output, errors = batch.communicate(timeout=120)
    assert batch.returncode == 0, errors
    assert not home.with_name("home-remote").exists()
    local = cli.json(*args, "--fresh")["runs"]
    assert list(map(numbers, json.loads(output)["runs"])) == list(map(numbers, local))


def test_an_unreachable_scheduler_is_named(cli, study, monkeypatch):
    monkeypatch.setattr("btcwolf.jobs.executors.CONNECT_SECONDS", 0.3)
    address = f"127.0.0.1:{free_port()}"
    assert address in cli("batch", *study, "--scheduler", address, code=3).stderr


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "btcwolf", "run", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Examples" in result.stdout
    assert not {"numpy", "textual"} & {line.split()[-1] for line in result.stderr.splitlines()}


def test_kernels_are_compiled_once_and_again_if_their_cache_is_damaged(prices, tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    command = [*BTCWOLF, "decompose", "--data", prices]

    def compiles():
        return (
            b"Compiling" in subprocess.run(command, env=env, capture_output=True, check=True).stderr
        )

    assert compiles()
    for index in (tmp_path / "kernels").rglob("*.nbi"):
        index.write_bytes(b"")
    assert [compiles(), compiles()] == [True, False]


def test_shell_completion():
    words = {"_BTCWOLF_COMPLETE": "complete_bash", "COMP_WORDS": "btcwolf run --wo"}
    env = os.environ | words | {"COMP_CWORD": "2"}
    assert subprocess.check_output(BTCWOLF, env=env, text=True).split() == ["--wolves"]


def test_a_terminal_gets_progress_bars_and_the_pipe_only_data(study):
    ours, theirs = pty.openpty()
    command = [*BTCWOLF, "run", *map(str, study), "--format", "json"]
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=env) as process:
        os.close(theirs)
        shown = b""
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
        assert json.load(process.stdout)["systems"]
    assert b"1 of 1 system" in shown
