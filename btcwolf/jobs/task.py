"""The unit of a batch: one system on one study, with everything that a distant worker needs."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np

from btcwolf.engine.bars import Bars
from btcwolf.engine.crew import Crew
from btcwolf.engine.events import Failed, Finished
from btcwolf.engine.runner import attempt, one_blas_thread
from btcwolf.engine.settings import Settings
from btcwolf.engine.study import Study
from btcwolf.engine.systems import System
from btcwolf.store.identity import engine_versions, study_key
from btcwolf.store.run import Run


@dataclass(frozen=True)
class Task:
    """Tasks with the same key are equal, so that a worker keeps one study for them all."""

    key: str
    bars: Bars = field(compare=False)
    next_time: np.datetime64 = field(compare=False)
    settings: Settings = field(compare=False)
    test: int = field(compare=False)
    versions: dict[str, str] = field(compare=False)

    @classmethod
    def of(cls, run: Run) -> "Task":
        series, versions = run.series, engine_versions(run.settings.backend)
        return cls(
            study_key(run), series.bars, series.next_time(), run.settings, run.test, versions
        )


def perform(task: Task, system: System) -> Finished | Failed:
    here = engine_versions(task.settings.backend)
    if different := [name for name in here if here[name] != task.versions.get(name)]:
        # Its numbers could differ, and would be saved as this engine's.
        return Failed(system, f"A worker has another version of {', '.join(different)}.")
    _limit_blas()
    return attempt(_study(task), system, Crew())


_limit_blas = cache(one_blas_thread)  # for good: tasks overlap, so none may lift the limit


@lru_cache(maxsize=4)
def _study(task: Task) -> Study:
    return Study(task.bars, task.next_time, task.settings, task.test)
