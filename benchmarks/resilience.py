"""The store under kills, under writers at once, and when it is large."""

import json
import os
import random
import subprocess
import time
from dataclasses import replace

from benchmarks.measure import BTCWOLF, EVERYTHING, Inputs, header, process, row
from btcwolf.engine.backtest.events import Finished
from btcwolf.paths import data_dir
from btcwolf.store import listing, recording, runs
from btcwolf.store.database import transaction

KILLS, WRITERS, SAVED = 20, 8, 5000


def main(inputs: Inputs) -> None:
    command = [*BTCWOLF, "run", *inputs.paper_flags, *EVERYTHING, "--format", "json"]
    home, length = data_dir(), process(*command).seconds
    expected = _numbers(command)
    header("Store", "Result")
    row("A finished 20-system run, repeated", process(*command, repeats=5))
    _fill()
    for words in (("runs", "list"), ("runs", "list", "--format", "json")):
        row(f"`{' '.join(words)}`, {SAVED:,} runs", process(*BTCWOLF, *words, repeats=5))

    os.environ["BTCWOLF_HOME"] = str(home / "writers")
    for writer in [_start([*command, "--seed", str(seed)]) for seed in range(WRITERS)]:
        writer.wait()
    saved = sum(summary.finished for summary in listing.summaries()) * _intact()
    row(f"{WRITERS} writers at once", f"{saved} of {20 * WRITERS} results saved")

    chance, same = random.Random(0), 0
    for kill in range(KILLS):
        os.environ["BTCWOLF_HOME"] = str(home / f"kill{kill}")
        victim = _start(command)
        time.sleep(chance.uniform(0.1, 0.95) * length)
        victim.kill()
        same += victim.wait() < 0 and _intact() and _numbers(command) == expected
    row("`kill -9` at a random moment", f"{same} of {KILLS} resumed to the same numbers")


def _start(command: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _numbers(command: list[str]) -> list[dict[str, object]]:
    systems = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["systems"]
    return [system | {"seconds": None} for system in systems]


def _intact() -> bool:
    with transaction() as db:
        return db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def _fill() -> None:
    """One real result under many seeds, saved as any run is."""
    model = runs.load(1)
    system, result = next(iter(model.results.items()))
    for seed in range(1, SAVED):
        run = recording.begin(
            replace(model, systems=(system,), settings=replace(model.settings, seed=seed)),
            fresh=False,
        )
        recording.save(run, Finished(result))
        recording.end(run)
