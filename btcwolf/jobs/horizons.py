"""Several horizons for little more than the cost of one: only the shortest has a search."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from btcwolf.engine.backtest.combination import combine
from btcwolf.engine.backtest.prediction import Prediction
from btcwolf.engine.backtest.study import Study
from btcwolf.engine.backtest.threads import stream
from btcwolf.engine.settings import Settings
from btcwolf.errors import BtcwolfError, InputError, named
from btcwolf.jobs.execution import Execution
from btcwolf.runs import Run

MOST_HORIZONS = 12


def read_horizons(given: object) -> tuple[int, ...]:
    """From a number, a list or "1,7,30": in that order, and each once."""
    listed = np.array(given, object).ravel().tolist()
    parts = (part for each in listed for part in str(each).split(","))
    horizons = tuple(dict.fromkeys(Settings.of({"horizon": part}).horizon for part in parts))
    if not 1 <= len(horizons) <= MOST_HORIZONS:
        message = f"takes 1 to {MOST_HORIZONS} horizons, not {len(horizons)}."
        raise InputError(f"{named('horizon')} {message}", "horizon")
    return horizons


def issued(run: Run) -> Prediction:
    """The safe combination of a run's finished systems."""
    if not run.results:
        failed = next(iter(run.failures.values()))
        why = f"{failed.message}\n{failed.traceback}".strip()
        raise BtcwolfError(f"There is no forecast: {failed.system.label} failed. {why}")
    members = {system: run.results[system] for system in run.systems if system in run.results}
    centres, weights = combine(run.target, [each.forecasts for each in members.values()])
    return Prediction(run.target, centres, dict(zip(members, weights.tolist(), strict=True)))


def extended(
    run: Run, shortest: Prediction, planned: Run, execution: Execution
) -> tuple[Prediction, Run]:
    """At a longer horizon, which leaves the last close only at origins where the shortest does.

    Also gives `run`, with any system that fails here among its failures.
    """
    target, moved = planned.target, shortest.points != shortest.closes
    if not moved.any():
        return Prediction(target, target.naive, dict.fromkeys(shortest.weights, 0.0)), run
    longer = _walked(replace(planned, systems=tuple(shortest.weights)), run, execution)
    found = issued(longer)
    early = found.centres.points[: -len(moved)]
    centres = target.forecasts(np.append(early, np.where(moved, found.points, found.closes)))
    weights = {system: weight * bool(moved[-1]) for system, weight in found.weights.items()}
    failures = {**run.failures, **longer.failures}
    return Prediction(target, centres, weights), replace(run, failures=failures)


def _walked(planned: Run, searched: Run, execution: Execution) -> Run:
    """Where the price turns negative in the test, the saved search has seen part of that test."""
    tuned = {system: result.params for system, result in searched.results.items()}
    study = Study(planned.target, planned.settings, tuned if len(planned.target.parts) == 1 else {})
    with closing(stream(study, planned.systems, execution.jobs, execution.cancel)) as events:
        for event in events:
            planned = planned.after(event)
    return planned
