"""Time btcwolf beside its peers, and measure its accuracy and resilience."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import (
    accuracy,
    commands,
    intervals,
    kernels,
    own_methods,
    released,
    resilience,
    trader,
    tui,
    volatility,
)
from benchmarks.measure import Absent, Inputs

SECTIONS = {
    "studies": commands.studies,
    "released": released.main,
    "rolling": kernels.rolling_decompositions,
    "searches": kernels.searches,
    "scaling": commands.scaling,
    "files": commands.large_files,
    "commands": commands.every_command,
    "api": commands.every_function,
    "accuracy": accuracy.main,
    "issued": accuracy.issued,
    "intervals": intervals.main,
    "forecasts": intervals.costs,
    "volatility": volatility.main,
    "horizons": volatility.horizons,
    "targets": volatility.costs,
    "own": own_methods.main,
    "tui": tui.main,
    "panes": tui.every_pane,
    "luck": trader.luck,
    "watch": trader.watchlist,
    "store": resilience.main,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--series", type=Path, default="../shared/data/series", help="price files")
    parser.add_argument("--baseline", type=Path, help="a script to time in place of stock.py")
    parser.add_argument("--released", type=Path, help="a checkout of an earlier version")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()!r}")
    for name in args.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as home:
            os.environ["BTCWOLF_HOME"] = home
            try:
                SECTIONS[name](Inputs(args.series, args.baseline, args.released))
            except Absent as absent:
                print(f"\nThe rest of {name!r} is skipped: it needs {absent}.")


main()
