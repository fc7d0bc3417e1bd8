"""Timing, and printing tables."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from btcwolf.engine.bars import Bars
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source

BTCWOLF = (str(Path(sys.executable).with_name("btcwolf")),)
EVERYTHING = ("--decomp", "all", "--model", "all")
SERIES = ("eth-usd", "sp500-gspc", "btc-usd-hourly")
EVERY_SERIES = ("btc-usd-yahoo", "doge-usd", "spy", "aapl", "wti-cl-f", *SERIES)
PAPER_START, PAPER_END = "2018-03-27", "2023-03-27"
PAPER_DATES = ("--start", PAPER_START, "--end", PAPER_END)

# A forked child starts with its parent's peak memory, so a small process does the measuring.
_PEAK = (
    "import os, subprocess, sys, time; t = time.perf_counter();"
    "p = subprocess.Popen(sys.argv[1:], stdout=-3); _, code, use = os.wait4(p.pid, 0);"
    "print(time.perf_counter() - t, use.ru_maxrss / 1024); sys.exit(code and 1)"
)


class Absent(Exception):
    """An optional input, without which a section stops."""


@dataclass(frozen=True)
class Inputs:
    folder: Path
    baseline: Path | None
    released: Path | None = None

    def file(self, name: str) -> str:
        """The bundled sample stands in for Yahoo's Bitcoin."""
        if (file := self.folder / f"{name}.csv").is_file():
            return str(file)
        if name == "btc-usd-yahoo":
            return str(files("btcwolf.prices.sample") / "btc-usd.csv")
        raise Absent(file)

    def series(self, name: str) -> PriceSeries:
        return load(Source(data=self.file(name)))

    def paper(self) -> PriceSeries:
        return load(Source(data=self.file("btc-usd-yahoo"), start=PAPER_START, end=PAPER_END))

    @property
    def paper_flags(self) -> tuple[str, ...]:
        return ("--data", self.file("btc-usd-yahoo"), *PAPER_DATES)


def windows(bars: Bars, rows: int = 1827, most: int = 4) -> list[Bars]:
    """The latest stretch and earlier ones, whose tests do not overlap. All have a logarithm."""
    stride = max(rows // 5 + 1, (len(bars) - rows) // most)
    found = [bars[end - rows : end] for end in range(len(bars), rows - 1, -stride)[:most]]
    return [window for window in found if window.close.min() > 0]


def row_counts(inputs: Inputs) -> list[str]:
    return [f"{len(inputs.series(name).bars):,} rows" for name in SERIES]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def process(*command: object, repeats: int = 1, env: dict[str, str] | None = None) -> Cost:
    """The median whole-process time, and the peak resident memory."""
    costs = []
    for _ in range(repeats):
        measurer = [sys.executable, "-c", _PEAK, *map(str, command)]
        done = subprocess.run(
            measurer, capture_output=True, text=True, env=os.environ | (env or {})
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stderr}")
        costs.append(Cost(*map(float, done.stdout.split())))
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    """The median time of a call."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row("---", *["--:"] * (len(names) - 1))
