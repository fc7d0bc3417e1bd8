"""The unit of a batch: one system on one study, with everything that a distant worker needs."""

from dataclasses import dataclass, field
from functools import cache, lru_cache

from btcwolf.engine.backtest.events import Failed, Finished
from btcwolf.engine.backtest.study import Study
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.backtest.threads import attempt, one_blas_thread
from btcwolf.engine.methods import System
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers
from btcwolf.runs import Run
from btcwolf.store.identity import engine_versions, study_key


@dataclass(frozen=True)
class PortableStudy:
    """Those with the same key are equal, so that a worker keeps one study for them all."""

    key: str
    target: Target = field(compare=False)
    settings: Settings = field(compare=False)
    versions: dict[str, str] = field(compare=False)

    @classmethod
    def of(cls, run: Run) -> "PortableStudy":
        return cls(study_key(run), run.target, run.settings, engine_versions(run.settings.backend))


def perform(portable: PortableStudy, system: System) -> Finished | Failed:
    here = engine_versions(portable.settings.backend)
    if different := [name for name in here if here[name] != portable.versions.get(name)]:
        # Its numbers could differ, and would be saved as this engine's.
        return Failed(system, f"A worker has another version of {', '.join(different)}.")
    _limit_blas()
    return attempt(_study(portable), system, Workers(), lambda event: None)


_limit_blas = cache(one_blas_thread)  # for good: tasks overlap, so none may lift the limit


@lru_cache(maxsize=4)
def _study(portable: PortableStudy) -> Study:
    return Study(portable.target, portable.settings)
