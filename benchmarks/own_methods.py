"""What testing a method of one's own costs: plug-ins, per-mode models, CEEMDAN and `score`."""

import time

from sklearn.linear_model import Ridge
from sklearn.svm import SVR

import btcwolf
from benchmarks.measure import BTCWOLF, Inputs, header, process, row
from btcwolf.paths import data_dir


def main(inputs: Inputs) -> None:
    files = [inputs.file("eth-usd"), inputs.file("btc-usd-hourly")]
    header("Plug-in, on one core", "Rows", "Its own calls", "The system", "Ours, added")
    for kind, space in ((Ridge, {"alpha": (1e-3, 1e3)}), (SVR, {"C": (0.01, 1.0)})):
        for prices in map(btcwolf.load_prices, files):
            spent: list[float] = []
            result = btcwolf.run(prices, "none", _timed(kind, spent), space=space, jobs=1)
            own, whole = sum(spent), result.scores.seconds[1]
            row(
                kind.__name__,
                f"{len(prices):,}",
                f"{own:.2f} s",
                f"{whole:.2f} s",
                f"{whole / own - 1:.0%}",
            )
    header("Whole process", "1,827 rows", "32,659 rows")
    sources, written = [inputs.paper_flags, ("--data", files[1])], data_dir() / "forecasts.csv"
    for flags in (("--per-mode",), ("--decomp", "ssa"), ("--decomp", "ceemdan")):
        costs = (process(*BTCWOLF, "run", *source, *flags, "--fresh") for source in sources)
        row(f"`run {' '.join(flags)}`", *costs)
    costs = []
    for source in sources:
        process(
            *BTCWOLF,
            "run",
            *source,
            "--decomp",
            "all",
            "--model",
            "linear",
            "--predictions",
            written,
        )
        costs.append(process(*BTCWOLF, "score", *source, "--forecasts", written))
    row("`score`, four forecasters", *costs)


def _timed(kind: type, spent: list[float]) -> type:
    def timing(name: str) -> object:
        def call(*args: object) -> object:
            began = time.perf_counter()
            result = getattr(kind, name)(*args)
            spent.append(time.perf_counter() - began)
            return result

        return call

    return type(kind.__name__, (kind,), {name: timing(name) for name in ("fit", "predict")})
