"""Many series, periods, systems and seeds, on any executor: local threads or a Dask cluster."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import NamedTuple

from btcwolf.engine.backtest.events import Failed
from btcwolf.engine.methods import System
from btcwolf.engine.settings import Settings
from btcwolf.errors import BtcwolfError, InputError, SourceError, named
from btcwolf.jobs.backtest import Recorder
from btcwolf.jobs.execution import Execution
from btcwolf.jobs.periods import periods
from btcwolf.jobs.portable import PortableStudy, perform
from btcwolf.prices.load import load
from btcwolf.prices.series import PriceSeries
from btcwolf.prices.source import Source
from btcwolf.runs import Run, read_fee

MOST_REPEATS = 1000  # of seeds, and of periods


@dataclass(frozen=True)
class Asset:
    """One series in a batch: for each test period, oldest first, a run for each seed."""

    source: Source
    file_hash: str | None
    periods: list[list[Run]]

    @property
    def series(self) -> PriceSeries:
        return self.periods[-1][0].series

    @property
    def runs(self) -> list[Run]:
        return [run for seeds in self.periods for run in seeds]

    @property
    def numbered(self) -> list[tuple[int, Run]]:
        """Each run after the number of its period."""
        return [(period, run) for period, seeds in enumerate(self.periods, 1) for run in seeds]


class Problem(NamedTuple):
    """A series that cannot be used."""

    name: str
    error: BtcwolfError


@dataclass(frozen=True)
class Batch:
    assets: list[Asset]
    problems: list[Problem]

    @property
    def runs(self) -> list[Run]:
        return [run for asset in self.assets for run in asset.runs]

    def with_runs(self, runs: Sequence[Run]) -> "Batch":
        """The same batch, from later states of its runs."""
        later = dict(zip(self.runs, runs, strict=True))
        assets = [
            replace(asset, periods=[[later[run] for run in seeds] for seeds in asset.periods])
            for asset in self.assets
        ]
        return replace(self, assets=assets)


def plan(
    sources: Sequence[Source],
    systems: Sequence[System],
    settings: Settings,
    fee: float | str,
    *,
    seeds: int = 1,
    windows: int = 1,
    read: Callable[[Source], PriceSeries] = load,
) -> Batch:
    for option, count in {"seeds": seeds, "windows": windows}.items():
        if not (isinstance(count, Integral) and 1 <= count <= MOST_REPEATS):
            raise InputError(f"{named(option)} takes 1 to {MOST_REPEATS}, not {count!r}.", option)
    fee = read_fee(fee)
    variants = [replace(settings, seed=settings.seed + offset) for offset in range(seeds)]
    batch = Batch([], [])
    for source in dict.fromkeys(sources):
        try:
            tests = [
                [Run.plan(series, systems, replace(sized, seed=v.seed), fee) for v in variants]
                for series, sized in periods(read(source), settings, windows)
            ]
            batch.assets.append(Asset(source, _file_hash(source), tests))
        except (InputError, SourceError) as error:
            batch.problems.append(Problem(source.data or source.ticker or "sample", error))
    tried = len(batch.runs) * len(systems)
    return batch.with_runs([replace(run, tried=tried) for run in batch.runs])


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


def _file_hash(source: Source) -> str | None:
    """Taken at once, as a file may change while the batch works. A pipe cannot be read twice."""
    if source.data in (None, "-") or not (path := Path(source.data).expanduser()).is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
