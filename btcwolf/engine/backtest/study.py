"""A study: one target and one set of settings, on which any system can be run."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import Lock

import numpy as np

from btcwolf.engine.backtest.combination import trusted
from btcwolf.engine.backtest.events import Event, PackMoved, Progressed, Stage
from btcwolf.engine.backtest.features import Design, design
from btcwolf.engine.backtest.results import SystemResult
from btcwolf.engine.backtest.split import Split
from btcwolf.engine.backtest.targets import Target
from btcwolf.engine.backtest.walk import walk_forward
from btcwolf.engine.forecasts import Forecasts
from btcwolf.engine.methods import Method, System
from btcwolf.engine.search.spaces import Params
from btcwolf.engine.search.tuner import Tuner
from btcwolf.engine.settings import Settings
from btcwolf.engine.workers import Workers

Report = Callable[[Event], None]

STAGE_SHARES: dict[Stage, tuple[float, float]] = {
    "decomposing": (0.0, 0.1),
    "hunting": (0.1, 0.8),
    "testing": (0.8, 1.0),
}


class Study:
    """Safe to use from several threads. Each decomposition's features are computed once.

    Systems in `tuned` take those hyperparameters, and have no search.
    """

    def __init__(
        self, target: Target, settings: Settings, tuned: Mapping[System, Params] | None = None
    ) -> None:
        self.target, self.settings, self._tuned = target, settings, tuned or {}
        self._locks: defaultdict[Method, Lock] = defaultdict(Lock)
        self._designs: dict[tuple[Target, Method], Design] = {}

    def run(
        self, system: System, workers: Workers, report: Report = lambda e: None
    ) -> SystemResult:
        began = time.perf_counter()
        parts = (self.target,) if self.settings.look_ahead else self.target.parts
        results = [self._run(part, system, workers, report) for part in parts]
        forecasts = self.target.joined([result.forecasts for result in results])
        return replace(results[-1], forecasts=forecasts, seconds=time.perf_counter() - began)

    def _run(
        self, target: Target, system: System, workers: Workers, report: Report
    ) -> SystemResult:
        def at(stage: Stage) -> Workers:
            start, stop = STAGE_SHARES[stage]

            def progress(done: float) -> None:
                report(Progressed(system, stage, start + done * (stop - start)))

            return replace(workers, progress=progress)

        settings, split = self.settings, Split.of(target, self.settings)
        rows = self._design(target, split, system.decomp, at("decomposing"))
        tuner, hunt = Tuner(rows, system.model, split, settings), []
        for snapshot in () if system in self._tuned else tuner.search(workers):
            hunt.append(snapshot)
            report(PackMoved(system, snapshot))
            at("hunting").progress(len(hunt) / (settings.iterations + 1))
        params = tuner.params(hunt[-1].leaders[0]) if hunt else self._tuned[system]
        tested = walk_forward(rows, system.model, params, settings, at("testing"))
        points = rows.forecast(np.concatenate([tuner.validation(params), tested]))
        if not np.isfinite(points).all():
            raise ArithmeticError(f"no finite forecast with {params}")
        forecasts = Forecasts(split.validation + np.arange(len(points)), target.horizon, points)
        if target.trust < 1 and not rows.levels:
            forecasts = trusted(target, points, target.trust)[0]
        if not settings.look_ahead:
            forecasts = target.with_band(forecasts)
        return SystemResult(system, params, forecasts, tuner.space, tuple(hunt), 0.0)

    def _design(self, target: Target, split: Split, decomp: Method, workers: Workers) -> Design:
        with workers.holding(self._locks[decomp]):
            if (target, decomp) not in self._designs:
                workers.progress(0)
                found = design(target, split.first, decomp, self.settings, workers)
                self._designs[target, decomp] = found
            return self._designs[target, decomp]
