"""Whole processes against those of an earlier version."""

import os
import sys
from pathlib import Path
from statistics import median_low

from benchmarks.kernels import search_times
from benchmarks.measure import EVERYTHING, Absent, Cost, Inputs, header, process, row
from btcwolf.engine.methods import MODELS
from btcwolf.paths import data_dir
from tests.support import cycles

HERE = Path(__file__).resolve().parents[1]
BRIEF = ("--wolves", "4", "--iterations", "1")


def main(inputs: Inputs) -> None:
    if not inputs.released or not (inputs.released / "btcwolf").is_dir():
        raise Absent("--released PATH, a checkout of the earlier version")
    long = ("--data", inputs.file("eth-usd"))
    works = {
        "20 systems on about 3,000 days": ("run", *long, *EVERYTHING),
        "20 systems on the paper's window": ("run", *inputs.paper_flags, *EVERYTHING),
        "`paper`": ("paper", "--data", inputs.file("btc-usd-yahoo")),
        "`audit` on about 3,000 days": ("audit", *long),
    }
    for checkout in (inputs.released, HERE):
        _cost(checkout, "paper", *BRIEF)  # compiles
    header("Work", "Before", "Now", "Ratio")
    for name, command in works.items():
        _compare(name, _cost(inputs.released, *command), _cost(HERE, *command, repeats=3))

    header("Work", "Against", "Now", "Ratio")
    _, theirs, ours = search_times(cycles(1827), MODELS["rgp"])
    times = f"{theirs:.2f} s", f"{ours:.2f} s"
    row("RGP's search on cycles, against scikit-learn", *times, f"{theirs / ours:.1f}x")
    # In turns, as the machine's speed drifts by more than this ratio's margin.
    turns = [[_cost(HERE, "run", *long, *EVERYTHING, cores=n) for n in (1, 2)] for _ in range(9)]
    one, two = map(median_low, zip(*turns, strict=True))
    _compare("Two cores against one, 20 systems on 3,000 days", one, two)


def _cost(checkout: Path, *command: str, repeats: int = 1, cores: int = 2) -> Cost:
    """Each version has its own store. -P keeps the working folder off Python's path."""
    home = data_dir() / ("now" if checkout == HERE else "before")
    env = {"PYTHONPATH": str(checkout), "BTCWOLF_HOME": str(home)}
    pinned = "taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    program = sys.executable, "-P", "-m", "btcwolf"
    return process(*pinned, *program, *command, "--fresh", repeats=repeats, env=env)


def _compare(name: str, slow: Cost, fast: Cost) -> None:
    row(name, slow, fast, f"{slow.seconds / fast.seconds:.2f}x")
