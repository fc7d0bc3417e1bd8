"""Verdicts on the tests' honest and leaky pipelines: `python -m benchmarks.audits [FILE ...]`."""

import sys
import time
import warnings

import btcwolf
from tests import pipelines

BARS = 1800


def main() -> None:
    warnings.simplefilter("ignore")
    leaky = {name: f for name, (f, _) in (pipelines.LEAKY | pipelines.LEAKY_ON_BARS).items()}
    everything = pipelines.HONEST | pipelines.HONEST_ON_BARS | leaky
    for file in sys.argv[1:] or [None]:
        bars = btcwolf.load_prices(file).iloc[-BARS:]
        wrong, calls, start = [], [], time.process_time()
        for name, forecaster in everything.items():
            frame = name in pipelines.HONEST_ON_BARS | pipelines.LEAKY_ON_BARS
            prices = bars if frame else bars["Close"]
            report = btcwolf.audit(forecaster=forecaster, prices=prices, frame=frame)
            calls.append(report.calls)
            if report.leaks != (name in leaky) or not report.deterministic:
                wrong.append(name)
        print(
            f"{file or 'sample'}: {len(everything) - len(wrong)} of {len(everything)} right, "
            f"{min(calls)} to {max(calls)} calls, {time.process_time() - start:.1f} s of CPU",
            *wrong,
        )


if __name__ == "__main__":
    main()
