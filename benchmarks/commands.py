"""Whole commands and API calls."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import btcwolf
from benchmarks.measure import (
    BTCWOLF,
    EVERYTHING,
    PAPER_DATES,
    SERIES,
    Inputs,
    header,
    process,
    row,
    row_counts,
    seconds,
)
from btcwolf.jobs.methods import choose_systems
from btcwolf.paths import data_dir
from tests.support import candles

FEATURES = "def build(p):\n    return p.rolling(20).mean()\n"


def studies(inputs: Inputs) -> None:
    """The headline: the same study through btcwolf and through the stock libraries."""
    script = [inputs.baseline] if inputs.baseline else ["-m", "benchmarks.stock"]
    baseline = sys.executable, *script, inputs.file("btc-usd-yahoo"), *PAPER_DATES
    ours = *BTCWOLF, "run", *inputs.paper_flags, "--fresh"
    one = "--decomp", "vmd", "--model", "rgp"
    process(*ours, *EVERYTHING)  # compiles
    header("Work", "Stock libraries", "btcwolf", "Ratio", "On one core", "Ratio")
    for name, theirs, flags in (
        ("VMD + RGP", one, one),
        ("All 20 systems", (), EVERYTHING),
    ):
        stock = process(*baseline, *theirs)
        both = process(*ours, *flags, repeats=5)
        single = process("taskset", "-c", "0", *ours, *flags, repeats=5)
        gains = [f"{stock.seconds / cost.seconds:.1f}x" for cost in (both, single)]
        row(name, stock, both, gains[0], f"{single.seconds:.2f} s", gains[1])
    header("Start-up", "Cost")
    for flag in ("--version", "--help"):
        row(f"`{flag}`", process(*BTCWOLF, flag, repeats=9))
    empty = {"NUMBA_CACHE_DIR": str(data_dir() / "kernels")}
    row("All 20 systems, compiling every kernel", process(*ours, *EVERYTHING, env=empty))


def scaling(inputs: Inputs) -> None:
    close = btcwolf.load_prices(inputs.file("btc-usd-hourly"))
    files = [data_dir() / f"{rows}.csv" for rows in (1827, 18270)]
    for file in files:
        close.tail(int(file.stem)).to_csv(file)
    header("Hourly rows", "1,827", "18,270", "Ratio")
    for system in dict.fromkeys([*choose_systems("all", "rgp"), *choose_systems("vmd", "all")]):
        flags = "--decomp", system.decomp.name, "--model", system.model.name, "--fresh"
        short, long = (process(*BTCWOLF, "run", "--data", file, *flags) for file in files)
        row(system.label, short, long, f"{long.seconds / short.seconds:.1f}x")


def large_files(_: Inputs) -> None:
    made = candles(np.full(1_000_000, 1e-4))
    times = pd.date_range("2020-01-01", periods=len(made), freq="min", name="Date")
    prices = {name: getattr(made, name.lower()) for name in ("Open", "High", "Low", "Close")}
    bars, file = pd.DataFrame(prices, times).round(4), data_dir() / "minutes"
    german = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M"}
    header("A million minute bars", "`btcwolf data`")
    for name, write in {
        "CSV with ISO times": bars.to_csv,
        "CSV with German dates and numbers": partial(bars.to_csv, **german),
        "Parquet": bars.to_parquet,
        "JSON arrays": partial(bars.reset_index().to_json, orient="values", date_format="iso"),
    }.items():
        write(file)
        row(name, process(*BTCWOLF, "data", "--data", file, "--format", "json"))


def every_command(inputs: Inputs) -> None:
    code, report = data_dir() / "my.py", data_dir() / "report.html"
    code.write_text(FEATURES)
    sources = [inputs.paper_flags, *(("--data", inputs.file(name)) for name in SERIES)]
    header("Command", "1,827 rows", *row_counts(inputs))
    for words in (
        ("data",),
        ("decompose",),
        ("decompose", "--causal"),
        ("run", *EVERYTHING, "--fresh"),
        ("run", *EVERYTHING, "--compare", "--plot"),
        ("forecast", "--fresh"),
        ("track",),
        ("watch",),
        ("audit", "--fresh"),
        ("audit", "--features", f"{code}:build"),
        ("batch", "--seeds", "4", "--fresh"),
        ("batch", "--windows", "5", "--fresh"),
        ("batch", "--windows", "5", "--report", str(data_dir() / "study")),
    ):
        label = " ".join(Path(word).name for word in words)
        row(f"`{label}`", *(process(*BTCWOLF, *words, *source) for source in sources))
    exports = (process(*BTCWOLF, "runs", "export", number, "-o", report) for number in range(1, 5))
    row("`runs export`, HTML", *exports)
    row("`paper --fresh`", process(*BTCWOLF, "paper", *inputs.paper_flags, "--fresh"), "", "", "")


def every_function(inputs: Inputs) -> None:
    files = [inputs.file(name) for name in SERIES]
    closes = [btcwolf.load_prices(file)["Close"] for file in files]
    header("Call", *row_counts(inputs))
    row("`load_prices`", *(f"{seconds(partial(btcwolf.load_prices, f)):.3f} s" for f in files))
    for name, call in {
        "run": btcwolf.run,
        "forecast": btcwolf.forecast,
        "decompose": btcwolf.decompose,
        "audit": partial(btcwolf.audit, pd.Series.diff),
        "audit(forecaster=)": lambda close: btcwolf.audit(forecaster=pd.Series.shift, prices=close),
        "score": lambda close: btcwolf.score(close.shift().tail(len(close) // 5), close),
        "watch": lambda close: btcwolf.watch({"one": close}),
        "batch(windows=5)": lambda close: btcwolf.batch({"one": close}, windows=5),
        "CausalModes": btcwolf.CausalModes().fit_transform,
    }.items():
        row(f"`{name}`", *(f"{seconds(partial(call, close)):.3f} s" for close in closes))
