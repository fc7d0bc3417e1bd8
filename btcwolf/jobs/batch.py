"""Many series, systems and seeds, on any executor: local threads or a Dask cluster."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from btcwolf.engine.backtest.events import Failed
from btcwolf.engine.methods import System
from btcwolf.engine.settings import Settings
from btcwolf.errors import BtcwolfError, InputError, SourceError
from btcwolf.jobs.backtest import Recorder
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.portable import PortableStudy, perform
from btcwolf.prices.load import load
from btcwolf.prices.source import Source
from btcwolf.runs import Run

MAX_SEEDS = 1000


@dataclass(frozen=True)
class Placing:
    """One system across a batch. Ratios are RMSE over naive's."""

    system: System
    runs: int
    mean_rank: float
    mean_ratio: float
    worst_ratio: float
    seed_spread: float  # standard deviation over seeds, averaged over series; NaN for one seed
    wins: int  # runs in which it beats naive, corrected for everything that the batch tried


def plan(
    sources: Sequence[Source], systems: Sequence[System], settings: Settings, seeds: int, fee: str
) -> tuple[list[Run], list[tuple[str, BtcwolfError]]]:
    """A run for each series and seed, and by name the series that cannot be used."""
    if not 1 <= seeds <= MAX_SEEDS:
        raise InputError(f"--seeds takes 1 to {MAX_SEEDS}, not {seeds}.", "seeds")
    variants = [replace(settings, seed=settings.seed + offset) for offset in range(seeds)]
    runs: list[Run] = []
    problems: list[tuple[str, BtcwolfError]] = []
    for source in dict.fromkeys(sources):
        try:
            series = load(source)
            runs += [Run.plan(series, systems, variant, fee) for variant in variants]
        except (InputError, SourceError) as error:
            problems.append((source.data or source.ticker or "sample", error))
    return [replace(run, tried=len(runs) * len(systems)) for run in runs], problems


def carry_out(runs: Sequence[Run], executor: Executor, execution: Execution) -> list[Run]:
    """Only this process touches the store, so workers need no shared disk."""
    with ExitStack() as stack:
        recorders = [stack.enter_context(Recorder(run, execution)) for run in runs]
        pending = {}
        for recorder in recorders:
            portable = PortableStudy.of(recorder.run)
            for system in recorder.run.missing:
                pending[executor.submit(perform, portable, system)] = recorder, system
        for future in as_completed(pending):
            recorder, system = pending[future]
            error = future.exception()  # the executor's own, such as workers dying repeatedly
            failure = Failed(system, f"{type(error).__name__}: {error}")
            recorder.record(failure if error else future.result())
        for recorder in recorders:
            recorder.combine()
    return [recorder.run for recorder in recorders]


def placings(runs: Sequence[Run]) -> list[Placing]:
    """Best mean rank first."""
    found: dict[System, list[tuple[Run, int]]] = defaultdict(list)
    for run in runs:
        for rank, system in enumerate(run.ranking, 1):
            found[system].append((run, rank))
    placed = [_placing(system, entries) for system, entries in found.items()]
    return sorted(placed, key=lambda placing: (placing.mean_rank, placing.mean_ratio))


def _placing(system: System, entries: list[tuple[Run, int]]) -> Placing:
    by_series = defaultdict(list)
    for run, _ in entries:
        by_series[run.series].append(run.ratio(system))
    ratios = [run.ratio(system) for run, _ in entries]
    spreads = [np.std(seeds, ddof=1) for seeds in by_series.values() if len(seeds) > 1]
    return Placing(
        system=system,
        runs=len(entries),
        mean_rank=float(np.mean([rank for _, rank in entries])),
        mean_ratio=float(np.mean(ratios)),
        worst_ratio=float(np.max(ratios)),
        seed_spread=float(np.mean(spreads)) if spreads else float("nan"),
        wins=sum(system in run.winners for run, _ in entries),
    )
