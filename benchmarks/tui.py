"""The app's manners, through a pseudo-terminal.

Every run is of all 20 systems on the sample, with nothing reused. Both the app's run and the
headless one are timed from having the prices to having the results.
"""

import os
import signal
import subprocess
import sys
from collections import defaultdict
from functools import partial
from itertools import cycle
from statistics import mean, median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.measure import SERIES, Inputs, header, row, row_counts
from benchmarks.terminal import Terminal
from btcwolf.jobs import watchlist
from btcwolf.prices.load import load
from btcwolf.prices.source import Source

SIZES = ((80, 24), (200, 60))
REPEATS = 3
IDLE_SECONDS = 3
KEY_GAP = 0.15
# Each key, with words that only its answer draws.
KEYS = (
    ("4", "Naive"),
    ("v", "↓x naive"),
    ("v", "↑x naive"),
    ("1", "Protocol"),
    ("3", "knowable"),
    ("5", "Take-profit"),
    ("6", "Start the audit"),
    ("7", "aved run"),
    ("2", "Leaders"),
)
TOUR = (
    ("Modes", "3", "mode 5"),
    ("Hunt, until the run is done", "r", "Done:"),
    ("Results", "4", "Moves, %"),
    ("Results, one system", "\r", "Cumulative"),
    ("Back to its hunt", "h", "Leaders"),
    ("Forecast", "5", "Value at risk"),
    ("Forecast, another horizon", "\x1b[C", "In 3 "),
    ("Forecast, a stop", "s-5%", "touch "),
    ("Forecast, refined", "\rf", "The record of"),
    ("Audit", "6a", "without the future"),
    ("History", "7", "saved runs"),
)
FROM_WATCH = "Watch, from launch", "Watch to Forecast"
HEADLESS = """
import gc, os, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(10_000, 100)
sys.setswitchinterval(0.0005)
import scipy.fft, btcwolf.engine.compiled  # the app has loaded these while its form was read
from btcwolf.engine.settings import Settings
from btcwolf.jobs.methods import choose_systems
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.runs import Run
run = Run.plan(load(Source()), choose_systems("all", "all"), Settings())
from btcwolf.jobs.backtest import backtest
from btcwolf.jobs.execution import Execution
began = time.perf_counter()
backtest(run, Execution(fresh=True))
print(time.perf_counter() - began)
"""

BARE = """
from textual.app import App
from textual.widgets import Label
class Bare(App):
    def compose(self):
        yield Label("Close")
Bare().run()
"""

Samples = dict[str, list[float]]


def headless() -> float:
    return float(subprocess.check_output([sys.executable, "-c", HEADLESS]))


def opened(size: tuple[int, int], samples: Samples) -> Terminal:
    app = Terminal(["--fresh"], size)
    samples["First paint, with the chart (s)"].append(app.wait_for("Close"))
    app.listen(1.0)
    return app


def first_chart(file: str, size: tuple[int, int], samples: Samples) -> None:
    legend = f"━━ {load(Source(data=file)).column}"
    with Terminal(size=size, program=("-c", BARE)) as app:
        samples["A bare Textual app's start (s)"].append(app.wait_for("Close"))
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, BTCWOLF_HOME=home),
        Terminal(["--data", file], size) as app,
    ):
        samples["First chart from a file (s)"].append(app.wait_for(legend))


def watch_a_run(size: tuple[int, int], samples: Samples) -> None:
    alone = headless()
    with opened(size, samples) as app:
        app.press("r")
        watched = app.wait_for("Done:")
        samples["Run, headless (s)"].append(alone)
        samples["Run, watched (s)"].append(watched)
        samples["Run, watched over headless (%)"].append(100 * (watched / alone - 1))
        while app.listen(1.0):  # the last hunt plays to its end
            pass
        cpu = app.cpu_seconds()
        samples["Idle output (bytes)"].append(app.listen(IDLE_SECONDS))
        samples["Idle CPU (% of a core)"].append(100 * (app.cpu_seconds() - cpu) / IDLE_SECONDS)


def type_during_a_run(size: tuple[int, int], samples: Samples) -> None:
    with opened(size, samples) as app:
        app.press("r")
        samples["Key during a run (ms)"].append(1000 * app.wait_for("Leaders"))
        for key, answer in cycle(KEYS):
            app.listen(KEY_GAP)
            if app.shows("Done:"):
                return
            app.press(key)
            samples["Key during a run (ms)"].append(1000 * app.wait_for(answer))


def interrupt_runs(size: tuple[int, int], samples: Samples) -> None:
    for ending in ("Quit", "SIGTERM", "SIGHUP"):
        with opened(size, samples) as app:
            app.press("r")
            app.listen(1.0)
            if ending == "Quit":
                app.press("x")
                samples["Cancel (s)"].append(app.wait_for("Stopped"))
                app.press("r")
                app.listen(0.5)
                app.press("q")
            else:
                if ending == "SIGHUP":
                    app.disconnect()
                app.process.send_signal(signal.Signals[ending])
            samples[f"{ending}, until no process is left (s)"].append(app.wait_for_exit())


def from_watch(file: str) -> tuple[float, float]:
    """The asset is opened as soon as its row is there."""
    with TemporaryDirectory() as home, patch.dict(os.environ, BTCWOLF_HOME=home):
        watchlist.save([Source(data=file)])
        with Terminal([], SIZES[-1]) as app:
            listed = app.wait_for("value at risk")
            app.press("\r")
            return listed, app.wait_for("Value at risk")


def every_pane(inputs: Inputs) -> None:
    """One system, at the larger size, on series of several lengths."""
    columns = []
    for name in SERIES:
        options = ["--data", inputs.file(name), "--decomp", "vmd", "--model", "rgp", "--fresh"]
        with Terminal(options, SIZES[-1]) as app:
            columns.append([app.wait_for("Close")])
            for _, keys, answer in TOUR:
                app.listen(0.7)
                app.press(keys)
                columns[-1].append(app.wait_for(answer))
        columns[-1] += from_watch(inputs.file(name))
    steps = "Set-up, from launch", *(step for step, *_ in TOUR), *FROM_WATCH
    header("Pane", *row_counts(inputs))
    for step, *times in zip(steps, *columns, strict=True):
        row(step, *(f"{seconds:.2f} s" for seconds in times))


def main(inputs: Inputs) -> None:
    headless()  # compiles the kernels if need be
    columns: list[Samples] = [defaultdict(list) for _ in SIZES]
    for size, samples in zip(SIZES, columns, strict=True):
        for measure in (
            partial(first_chart, inputs.file("btc-usd-yahoo")),
            watch_a_run,
            type_during_a_run,
            interrupt_runs,
        ) * REPEATS:
            measure(size, samples)
    for samples in columns:
        delays = samples["Key during a run (ms)"]
        samples["Keys answered within 50 ms (%)"].append(100 * mean(each <= 50 for each in delays))
    header("The app: median (worst)", *(f"{width}x{height}" for width, height in SIZES))
    for name in columns[0]:
        row(name, *(f"{median(each[name]):.2f} ({max(each[name]):.2f})" for each in columns))
